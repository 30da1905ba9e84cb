"""Files as people have them, from their names to their words."""

import io
import json
import os
import threading

import numpy as np
import pytest
from media_files import jpeg, save_pages, save_tiled_heic, save_video, slide
from PIL import Image

from gaze_reader.cli.main import main
from gaze_reader.media import sources
from gaze_reader.sim.page import INK, PAPER

TEXTS = ["Mind the gap", "Platform nine", "Closed today"]
SLIDES = [slide(text) for text in TEXTS]


def read(capsys, *arguments):
    status = main(["read", *map(str, arguments)])
    printed, errors = capsys.readouterr()
    return status, printed.splitlines(), errors


def light_and_dark(path):
    opacity = (PAPER - np.vstack(SLIDES).astype(float)) * 255 / (PAPER - INK)
    tones = np.vstack([np.full_like(SLIDES[0], tone) for tone in (255, 0, 255)])
    Image.fromarray(np.dstack([tones, opacity.astype(np.uint8)])).save(path)


WRITERS = {
    "tiled.heic": lambda path: save_tiled_heic(path, np.vstack(SLIDES)),
    "scan.pdf": lambda path: save_pages(path, SLIDES, resolution=150),
    "slides.mkv": lambda path: save_video(path, SLIDES, seconds=3),
    "slides.webp": lambda path: save_pages(path, SLIDES, duration=2000),
    "raw.mjpeg": lambda path: path.write_bytes(b"".join(15 * jpeg(page) for page in SLIDES)),
    "clear.png": light_and_dark,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_is_read_whole(tmp_path, capsys, name):
    WRITERS[name](tmp_path / name)
    assert read(capsys, tmp_path / name) == (0, TEXTS, "")


def test_a_video_that_was_cut_short_is_read_to_its_last_frame_before_the_error(tmp_path, capsys):
    path = save_video(tmp_path / "a.mkv", SLIDES, seconds=3, codec="mjpeg")
    path.write_bytes(path.read_bytes()[:-1000])
    status, lines, errors = read(capsys, path, "--annotate", tmp_path)
    assert (status, lines) == (2, TEXTS[:2]) and "a.mkv is damaged or cut short" in errors
    assert (tmp_path / "a.read.mp4").exists()


def test_a_folder_is_read_in_the_order_of_its_numbers_and_the_same_a_second_time(tmp_path, capsys):
    (tmp_path / "more").mkdir()
    names = ["page 2.PNG", "page 10.jpg", "more/last.png"]
    for name, page in zip(names, SLIDES, strict=True):
        Image.fromarray(page).save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("no picture")
    (tmp_path / "._page 2.PNG").write_text("left by macOS")
    expected = [
        line
        for name, text in zip(names, TEXTS, strict=True)
        for line in (f"==> {tmp_path / name} <==", text)
    ]
    for _ in range(2):
        status, lines, errors = read(capsys, tmp_path, "--annotate", tmp_path / "seen")
        assert (status, lines) == (0, expected) and "passed over" in errors and "notes" in errors


def test_an_empty_folder_a_missing_file_and_a_device_are_named(tmp_path, capsys):
    status, _, errors = read(capsys, tmp_path, tmp_path / "gone.png", os.devnull)
    assert status == 2
    assert all(cause in errors for cause in ("holds no", "gone.png: No such", "is a device"))


def test_standard_input_and_pipes(tmp_path, capsys, monkeypatch):
    def pipe_in(data):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))

    pipe_in(save_video(tmp_path / "a.mp4", SLIDES, seconds=3).read_bytes())
    assert read(capsys, "-") == (0, TEXTS, "")
    os.mkfifo(fifo := tmp_path / "fifo")
    threading.Thread(target=fifo.write_bytes, args=[jpeg(SLIDES[0])], daemon=True).start()
    pipe_in(b"")
    status, lines, errors = read(capsys, fifo, "-")
    assert (status, lines[1]) == (2, TEXTS[0]) and "standard input is empty" in errors
    monkeypatch.setattr(sources, "MOST_PIPED_BYTES", 100)
    pipe_in(bytes(101))
    assert "gives more than" in read(capsys, "-")[2]


def test_any_name_is_only_a_name(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stem = os.fsdecode(b"12:30 caf\xe9 %03d \x1b[31m\xc2\x9b")
    names = [f"{stem}{suffix}" for suffix in (".mp4", ".pdf", ".png")]
    save_video(names[0], SLIDES[:1])
    for name in names[1:]:
        Image.fromarray(SLIDES[0]).save(name, resolution=150, title="")
    status, lines, errors = read(capsys, *names, "--json", "--annotate", f"{stem} seen")
    assert (status, errors) == (0, "") and "".join(lines).isprintable()
    assert [json.loads(line)["source"] for line in lines[::3]] == names
    assert len(list((tmp_path / f"{stem} seen").iterdir())) == 3
    _, lines, errors = read(capsys, names[2], stem)
    assert "".join([*lines, errors.strip()]).isprintable() and r"\u001b[31m" in errors
