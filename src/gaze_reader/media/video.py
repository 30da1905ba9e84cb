"""Videos and animations as streams of frames."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from gaze_reader.arrays import Image
from gaze_reader.geometry.frames import Frame
from gaze_reader.media.formats import kind_of, open_picture
from gaze_reader.media.image_files import load_images, loaded_frames, pixels_of
from gaze_reader.pixels import grey

REPEAT_SECONDS, MOST_REPEATS = 0.1, 10
PAGE_SECONDS = 2.0
# Browsers show an animation's frame for 100 ms if it asks for 10 ms or less.
_HASTY_MS, _USUAL_MS = 10, 100


def video_frames(path: Path) -> Iterator[Frame]:
    """The frames of a file at its own times, from 0. Damage is raised after the last of them.

    A file has one frame for a picture that stays, where a camera would give many. So such a frame
    comes again, with the same pixels, ten times in its first second.
    """
    shown: Frame | None = None
    for frame in _stored_frames(path):
        if shown:
            yield from _repeats(shown, frame.time)
        yield (shown := frame)


def _repeats(frame: Frame, until: float) -> Iterator[Frame]:
    repeats = min(int((until - frame.time) / REPEAT_SECONDS - 0.5), MOST_REPEATS)
    for count in range(1, repeats + 1):
        yield Frame(lambda: frame.image, frame.time + count * REPEAT_SECONDS, preview=frame.preview)


def _stored_frames(path: Path) -> Iterator[Frame]:
    kind = kind_of(path)
    if kind == "animation":
        return _animation_frames(path)
    if kind in ("image", "pdf"):
        pages = enumerate(load_images(path))
        return (_frame(page.view, index * PAGE_SECONDS) for index, page in pages)
    from gaze_reader.media.ffmpeg import decoded_frames

    return decoded_frames(path, "mjpeg" if kind == "mjpeg" else None)


def _animation_frames(path: Path) -> Iterator[Frame]:
    milliseconds = 0.0
    with closing(open_picture(path)) as animation:
        for picture in loaded_frames(path, animation):
            yield _frame(partial(pixels_of, picture.copy()), milliseconds / 1000)
            duration = picture.info.get("duration") or 0
            milliseconds += duration if duration > _HASTY_MS else _USUAL_MS


def _frame(pixels: Callable[[], Image], time: float) -> Frame:
    image = cache(pixels)
    return Frame(image, time, preview=lambda: grey(image()))
