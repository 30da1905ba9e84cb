"""Video files as streams of frames."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame

# FFmpeg plays a text file as a terminal would show it.
_TEXT_AS_VIDEO = int.from_bytes(b"ansi", "little")


def video_frames(path: Path) -> Iterator[Frame]:
    """The frames of a video, timed from 0. Each one's pixels are good only until the next."""
    capture = cv2.VideoCapture(str(path))
    last: Image = np.zeros((1, 1), np.uint8)

    def pixels() -> Image:
        nonlocal last
        decoded, image = capture.retrieve()
        last = image if decoded else last
        return last

    try:
        if not capture.grab() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_AS_VIDEO:
            raise GazeReaderError(f"{path} is not an image or a video that can be decoded")
        rate, index = capture.get(cv2.CAP_PROP_FPS), 0
        rate = rate if rate > 0 else 30.0
        # Most frames are never looked at, and so are never converted; but the last one will be.
        nearly_last = capture.get(cv2.CAP_PROP_FRAME_COUNT) - 3
        while True:
            yield Frame(pixels() if index >= nearly_last else pixels, index / rate)
            index += 1
            if not capture.grab():
                return
    finally:
        capture.release()
