"""A video of what the reader saw, with its words and its gaze drawn in."""

from pathlib import Path

import cv2

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError

RATE = 15
LONGEST_PAUSE = 1.0


class AnnotatedVideo:
    """Keeps to the times of the pictures that it is given. Use it with `contextlib.closing`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer: cv2.VideoWriter | None = None
        self._size = (0, 0)
        self._next_time = 0.0

    def add(self, picture: Image, time: float) -> None:
        if self._writer is None:
            self._size, self._next_time = (picture.shape[1], picture.shape[0]), time
            codec = int.from_bytes(b"mp4v", "little")
            self._writer = cv2.VideoWriter(str(self._path), codec, RATE, self._size)
        if not self._writer.isOpened():
            raise GazeReaderError(f"cannot write the video {self._path}; end its name in .mp4")
        if abs(time - self._next_time) > LONGEST_PAUSE:
            self._next_time = time
        while self._next_time <= time:
            self._writer.write(cv2.resize(picture, self._size))
            self._next_time += 1 / RATE

    def close(self) -> None:
        if self._writer:
            self._writer.release()
