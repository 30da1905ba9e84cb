import cv2
import numpy as np
import pytest
from streams import write_video

from gaze_reader.errors import GazeReaderError
from gaze_reader.sim.page import render_page
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.worlds import Webcam, open_world


def world_of(path):
    return open_world(SimSettings(source=str(path)))[0]


def greys(path):
    return write_video(path, (np.full((48, 64, 3), 20 * n, np.uint8) for n in range(10)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_text_file_gives_the_page_of_its_text(tmp_path, encoding):
    (tmp_path / "page.txt").write_bytes("perché\r\nno".encode(encoding))
    expected = open_world(SimSettings(text="perché\nno"))[0].picture(0)
    assert np.array_equal(world_of(tmp_path / "page.txt").picture(0), expected)


def test_an_image_is_shown_as_it_is(tmp_path):
    image = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    cv2.imwrite(str(tmp_path / "noise.png"), image)
    assert np.array_equal(world_of(tmp_path / "noise.png").picture(0), image)


def test_a_video_plays_at_its_own_rate_and_holds_its_last_frame(tmp_path):
    world = world_of(greys(tmp_path / "greys.avi"))
    levels = [world.picture(time).mean() for time in (100, 100.1, 200)]
    assert levels == pytest.approx([0, 60, 180], abs=4)


def test_a_missing_webcam_is_named_and_used_once_it_returns(tmp_path):
    webcam = Webcam(tmp_path / "video0.avi")
    with pytest.raises(GazeReaderError, match="video0.avi is missing or unplugged"):
        webcam.picture(0.0)
    greys(tmp_path / "video0.avi")
    assert webcam.picture(1.5).shape == (48, 64, 3)


def test_a_webcam_that_gives_nothing_may_be_busy(tmp_path):
    (tmp_path / "video0").touch()
    with pytest.raises(GazeReaderError, match="another program may be using it"):
        Webcam(tmp_path / "video0").picture(0.0)


def test_a_source_that_is_no_picture_is_refused(tmp_path):
    with pytest.raises(GazeReaderError, match="notes.pdf is not a file"):
        world_of(tmp_path / "notes.pdf")
    (tmp_path / "notes.pdf").write_text("%PDF")
    with pytest.raises(GazeReaderError, match="notes.pdf"):
        world_of(tmp_path / "notes.pdf")


def test_a_book_is_too_long_for_one_page():
    with pytest.raises(GazeReaderError, match="5000 lines"):
        render_page("line\n" * 5000)
