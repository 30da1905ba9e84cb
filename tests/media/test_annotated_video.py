import resource
from contextlib import closing, contextmanager

import numpy as np
import pytest

from gaze_reader.errors import GazeReaderError
from gaze_reader.media.annotated_video import AnnotatedVideo
from gaze_reader.media.video import video_frames

NOISE = np.random.default_rng(0).integers(0, 256, (15, 121, 161, 3), np.uint8)


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def fill(video):
    for index, picture in enumerate(NOISE):
        video.add(picture[: 121 - index], index / 5)


@pytest.mark.parametrize("name", ["at 12:30.mp4", "a.avi", "a.mkv"])
def test_it_keeps_the_pictures_times_whatever_their_sizes(tmp_path, name):
    with closing(AnnotatedVideo(tmp_path / name)) as video:
        fill(video)
    assert list(video_frames(tmp_path / name))[-1].time == pytest.approx(2.8, abs=0.1)


@pytest.mark.parametrize("share", [0, 0.5, 0.9999])
def test_a_full_disk_is_an_error_at_the_end_and_leaves_the_old_video(tmp_path, share):
    path = tmp_path / "seen.mp4"
    with closing(AnnotatedVideo(path)) as video:
        fill(video)
    old, video = path.read_bytes(), AnnotatedVideo(path)
    with room_for(int(share * len(old))):
        fill(video)
        with pytest.raises(GazeReaderError, match="seen.mp4: File too large"):
            video.close()
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == old


@pytest.mark.parametrize("name", ["seen.txt", "missing/seen.mp4"])
def test_a_name_that_cannot_be_written_is_refused_before_reading(tmp_path, name):
    with pytest.raises(GazeReaderError, match="cannot write"):
        AnnotatedVideo(tmp_path / name)
