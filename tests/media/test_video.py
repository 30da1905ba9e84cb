import cv2
import numpy as np
import pytest
from media_files import jpeg, save_pages, save_tiled_heic, save_video, set_display_matrix, slide

from gaze_reader.errors import GazeReaderError
from gaze_reader.media.video import video_frames
from gaze_reader.pixels import grey

SLIDES = [slide(text) for text in ("Mind the gap", "Platform nine", "Way out")]
NOISE = list(np.random.default_rng(0).integers(0, 256, (10, 64, 64), np.uint8))


def which(picture):
    errors = [cv2.absdiff(grey(picture), page).mean() for page in SLIDES]
    assert min(errors) < 3
    return int(np.argmin(errors))


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.avi", "a.gif", "a.png", "a.webp"])
def test_a_slide_comes_at_its_own_time_and_again_while_it_stays(tmp_path, name):
    if name in ("a.mkv", "a.mp4", "a.avi"):
        path = save_video(tmp_path / name, SLIDES, seconds=3)
    else:
        path = save_pages(tmp_path / name, SLIDES, duration=3000)
    frames = list(video_frames(path))
    shown = [which(frame.image) for frame in frames]
    assert shown == [0] * 11 + [1] * 11 + [2] == [which(frame.preview()) for frame in frames]
    assert [frames[shown.index(number)].time for number in range(3)] == pytest.approx([0, 3, 6])
    assert all(np.diff([frame.time for frame in frames]) > 0)
    assert frames[0].image is frames[10].image and frames[0].preview().ndim == 2


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.h264", "libx264")])
def test_frames_at_an_even_rate_come_once_each(tmp_path, name, codec):
    frames = list(video_frames(save_video(tmp_path / name, SLIDES * 3, 0.04, codec)))
    assert [which(frame.image) for frame in frames] == [0, 1, 2] * 3
    assert [frame.time for frame in frames] == pytest.approx(np.arange(9) * 0.04)


def test_time_goes_on_through_files_that_were_joined(tmp_path):
    part = save_video(tmp_path / "a.ts", SLIDES * 2, 0.04, "mpeg2video").read_bytes()
    (tmp_path / "a.ts").write_bytes(part * 2)
    times, _ = taken(tmp_path / "a.ts", lambda frame: frame.time)
    assert len(times) >= 11 and all(np.diff(times) > 0) and times[-1] < 0.5


@pytest.mark.parametrize("between", [b"", b"\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n"])
def test_raw_mjpeg_is_a_video_whatever_its_name(tmp_path, between):
    (tmp_path / "a.jpg").write_bytes(between.join(map(jpeg, SLIDES)))
    assert [which(frame.image) for frame in video_frames(tmp_path / "a.jpg")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("matrix", "stored"),
    [
        ((0, 1, -1, 0), lambda page: np.rot90(page)),
        ((0, -1, 1, 0), lambda page: np.rot90(page, -1)),
        ((-1, 0, 0, -1), lambda page: np.rot90(page, 2)),
        ((-1, 0, 0, 1), np.fliplr),
    ],
)
def test_a_phones_video_is_turned_upright(tmp_path, matrix, stored):
    path = save_video(tmp_path / "a.mp4", [stored(page) for page in SLIDES])
    set_display_matrix(path, *matrix)
    assert [(which(f.image), which(f.preview())) for f in video_frames(path)] == [
        (number, number) for number in range(3)
    ]


def test_a_title_in_an_old_encoding_does_no_harm(tmp_path):
    path = save_video(tmp_path / "a.avi", SLIDES, 0.04)
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    assert [which(frame.image) for frame in video_frames(path)] == [0, 1, 2]


def test_a_large_frames_preview_is_small(tmp_path):
    (frame,) = video_frames(save_video(tmp_path / "a.mp4", [slide("Way out", (1920, 1080))]))
    assert frame.preview().shape == (360, 640) and frame.image.shape == (1080, 1920, 3)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.flv"])
def test_sound_that_outlasts_the_pictures_is_no_damage(tmp_path, name):
    path = save_video(tmp_path / name, SLIDES, codec="libx264", sound_seconds=4)
    assert [which(frame.image) for frame in video_frames(path)] == [0, 1, 2]


def taken(path, what=lambda frame: frame.image):
    results = []
    try:
        results.extend(what(frame) for frame in video_frames(path))
    except GazeReaderError as error:
        assert path.name in str(error)
        return results, str(error)
    return results, ""


WRITERS = {
    "avi": lambda path: save_video(path, NOISE, 0.12, "mjpeg"),
    "mkv": lambda path: save_video(path, NOISE, 0.12),
    "mp4": lambda path: save_video(path, NOISE, 0.12, options={"movflags": "faststart"}),
    "mjpeg": lambda path: path.write_bytes(b"".join(map(jpeg, NOISE))),
    "gif": lambda path: save_pages(path, NOISE),
    "png": lambda path: save_pages(path, NOISE),
    "tif": lambda path: save_pages(path, NOISE),
    "lzw.tif": lambda path: save_pages(path, NOISE, compression="tiff_lzw"),
    "webp": lambda path: save_pages(path, NOISE),
    "pdf": lambda path: save_pages(path, NOISE),
    "jpg": lambda path: path.write_bytes(jpeg(NOISE[0])),
    "heic": lambda path: save_tiled_heic(path, np.tile(NOISE[0], (2, 2))),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_cut_anywhere_is_said_to_be_so_after_what_it_holds(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"a.{suffix}")
    data, (whole, fault) = path.read_bytes(), taken(path)
    assert not fault
    for share in np.linspace(0.013, 0.97, 23):
        path.write_bytes(data[: int(share * len(data))])
        pictures, fault = taken(path)
        assert "damaged" in fault, share
        # The others cannot be opened without their ends.
        if share > 0.5 and suffix not in ("webp", "pdf", "jpg", "heic"):
            assert len(pictures) >= len(whole) // 4 and np.array_equal(pictures[0], whole[0])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_with_wrong_bytes_gives_pictures_or_an_error_that_names_it(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"a.{suffix}")
    data, random = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(0)
    for reach in [200, 1000, data.size] * 5:
        changed = data.copy()
        changed[random.integers(0, min(reach, data.size), 3)] = random.integers(0, 256, 3)
        path.write_bytes(changed.tobytes())
        assert any(taken(path))


def test_decoding_goes_on_past_damage_in_the_middle(tmp_path):
    path = save_video(tmp_path / "a.avi", SLIDES, 0.04, "mjpeg")
    data = bytearray(path.read_bytes())
    second = data.index(b"\xff\xd8\xff", data.index(b"\xff\xd9"))
    data[second : second + 1000] = bytes(1000)
    path.write_bytes(data)
    shown, fault = taken(path, lambda frame: which(frame.image))
    assert shown == [0, 2] and "cannot be decoded" in fault


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "is empty"), (b"Plain words.\n" * 500, "is not an image")]
)
def test_what_is_no_picture_is_refused(tmp_path, content, cause):
    (tmp_path / "notes.txt").write_bytes(content)
    assert cause in taken(tmp_path / "notes.txt")[1]
