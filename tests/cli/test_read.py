import json

import cv2
import numpy as np
import pytest
from PIL import Image

from gaze_reader.cli.main import main
from gaze_reader.sim.page import render_page

PAGE = render_page("Mind the gap")


def records(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_each_file_is_a_fresh_scene_and_a_bad_one_loses_no_other(tmp_path, capsys):
    good, bad = str(tmp_path / "sign.png"), tmp_path / "cut.png"
    cv2.imwrite(good, PAGE)
    bad.write_bytes((tmp_path / "sign.png").read_bytes()[:300])
    assert main(["read", good, str(bad), good, "--json"]) == 2
    output = capsys.readouterr()
    words = [json.loads(line) for line in output.out.splitlines()]
    assert [(w["text"], w["line"], w["source"]) for w in words] == 2 * [
        (text, 0, good) for text in ("Mind", "the", "gap")
    ]
    fields = "text confidence box line fixations predicted novel block stamp source"
    assert set(words[0]) == set(fields.split())
    assert "cut.png is damaged" in output.err


def test_images_read_the_same_however_they_were_saved(tmp_path, capsys):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    Image.fromarray(np.rot90(PAGE)).save(tmp_path / "phone.JPG", exif=sideways)
    Image.fromarray(PAGE.astype(np.uint16) * 16).save(tmp_path / "deep.png")
    Image.fromarray(PAGE).convert("CMYK").save(tmp_path / "print.tif")
    Image.fromarray(PAGE).save(tmp_path / "still.gif")
    for ink in (0, 255):
        layers = np.dstack([np.full_like(PAGE, ink), 240 - PAGE])
        Image.fromarray(layers).save(tmp_path / f"clear {ink}.png")
    assert main(["read", *map(str, tmp_path.iterdir()), "--json"]) == 0
    assert [word["text"] for word in records(capsys)] == 6 * ["Mind", "the", "gap"]


def test_each_page_of_a_tiff_is_read_down_to_its_foot(tmp_path, capsys):
    tall = np.pad(render_page("Second page"), ((450, 0), (0, 0)), "edge")
    others = [Image.fromarray(tall)]
    Image.fromarray(PAGE).save(tmp_path / "scan.tif", save_all=True, append_images=others)
    assert main(["read", str(tmp_path / "scan.tif"), "--json"]) == 0
    assert [word["text"] for word in records(capsys)] == "Mind the gap Second page".split()


def test_blocks_stand_apart_and_an_id_names_one_block_in_a_whole_file(tmp_path, capsys):
    scan = str(tmp_path / "scan.tif")
    others = [Image.fromarray(render_page("Second page\nof the scan"))]
    Image.fromarray(PAGE).save(scan, save_all=True, append_images=others)
    assert main(["read", scan, "--blocks"]) == 0
    assert capsys.readouterr().out == "Mind the gap\n\nSecond page\nof the scan\n\n"
    main(["read", scan, "--blocks", "--json"])
    assert [(b["id"], b["state"], b["source"]) for b in records(capsys)] == [
        (0, "read", scan),
        (1, "read", scan),
    ]
    main(["read", scan, "--json"])
    assert [word["block"] for word in records(capsys)] == 3 * [0] + 5 * [1]


def test_a_block_that_the_edge_cuts_is_marked_and_lacks_the_cut_word(tmp_path, capsys):
    page = render_page("Mind the platform")
    last_ink = np.flatnonzero(page.min(axis=0) < 128)[-1]
    cv2.imwrite(str(tmp_path / "cut.png"), page[:, : last_ink - 30])
    assert main(["read", str(tmp_path / "cut.png"), "--blocks"]) == 0
    assert capsys.readouterr().out == "[unreadable]\nMind the\n\n"


def test_a_video_gives_each_word_once_and_both_kinds_of_file_are_annotated(tmp_path, capsys):
    frame = cv2.cvtColor(cv2.resize(PAGE, (320, 160)), cv2.COLOR_GRAY2BGR)
    video = cv2.VideoWriter(
        str(tmp_path / "a.avi"), int.from_bytes(b"MJPG", "little"), 30, (320, 160)
    )
    for _ in range(20):
        video.write(frame)
    video.release()
    cv2.imwrite(str(tmp_path / "b.png"), frame)
    files = [str(tmp_path / name) for name in ("a.avi", "b.png")]
    assert main(["read", *files, "--json", "--annotate", str(tmp_path / "out")]) == 0
    assert [word["text"] for word in records(capsys)] == 2 * ["Mind", "the", "gap"]
    assert cv2.VideoCapture(str(tmp_path / "out/a.read.mp4")).read()[1].shape == frame.shape
    assert (cv2.imread(str(tmp_path / "out/b.read.png")) != frame).any()


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "64 megapixels"),
        (["--language", "ru"], "Latin"),
        (["--fovea", "-1"], "fovea is -1"),
        (["--planner", "map"], "needs a model"),
        (["--ocr-models", "."], "*det*.onnx"),
    ],
)
def test_errors_name_their_cause(tmp_path, capsys, options, cause):
    Image.new("1", (9000, 8000)).save(tmp_path / "huge.png")
    assert main(["read", str(tmp_path / "huge.png"), *options]) == 2
    assert cause in capsys.readouterr().err
