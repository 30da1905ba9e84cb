"""A video of what the reader saw, with its words and its gaze drawn in."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import av

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.storage import atomic_path

RATE = 15
LONGEST_PAUSE = 1.0
SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".avi")
# MPEG-4's quantiser, from 2 to 31. It is kept fine enough for small print.
_QUALITY = {"qmin": "3", "qmax": "3"}


class AnnotatedVideo:
    """Keeps to the times of the pictures that it is given. Use it with `contextlib.closing`.

    The file appears whole or not at all. A full disk is raised by `close`, so reading goes on.
    """

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in SUFFIXES or not path.parent.is_dir():
            raise GazeReaderError(
                f"cannot write the video {path}; end its name in .mp4, in a folder that exists"
            )
        self._path = path
        self._file = ExitStack()
        self._stream: Any = None
        self._next_time = 0.0
        self._failure = ""

    def add(self, picture: Image, time: float) -> None:
        if self._failure:
            return
        with self._noting_failure():
            if self._stream is None:
                self._stream, self._next_time = self._open(*picture.shape[:2]), time
            if abs(time - self._next_time) > LONGEST_PAUSE:
                self._next_time = time
            while self._next_time <= time:
                frame = av.VideoFrame.from_ndarray(
                    picture, "bgr24" if picture.ndim == 3 else "gray"
                )
                self._stream.container.mux(self._stream.encode(frame))
                self._next_time += 1 / RATE

    def close(self) -> None:
        if self._stream is not None and not self._failure:
            with self._noting_failure():
                self._stream.container.mux(self._stream.encode(None))
                self._file.close()
        self._stream = None
        if self._failure:
            raise GazeReaderError(f"cannot write the video {self._path}: {self._failure}")

    def _open(self, height: int, width: int) -> Any:
        partial = self._file.enter_context(atomic_path(self._path))
        container = self._file.enter_context(av.open(f"file:{partial}", "w"))
        stream = container.add_stream("mpeg4", RATE, _QUALITY)
        encoder = stream.codec_context
        encoder.width, encoder.height = width + width % 2, height + height % 2
        encoder.thread_count = 1
        return stream

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError) as error:
            self._failure = error.strerror or str(error)
            with suppress(av.FFmpegError, OSError), self._file:
                raise
