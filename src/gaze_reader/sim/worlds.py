"""What hangs in front of the simulated head: a flat picture that may change with time."""

import logging
from pathlib import Path
from typing import Protocol

import cv2

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.media.image_files import is_still_image, load_images
from gaze_reader.media.video import video_frames
from gaze_reader.sim.page import PASSAGE, render_page
from gaze_reader.sim.settings import SimSettings
from gaze_reader.text_files import read_text

_REOPEN_SECONDS = 1.0
_MOST_TEXT_BYTES = 2**20


class World(Protocol):
    def picture(self, time: float) -> Image:
        """The picture at `time`. Raises GazeReaderError while there is none; ask again later."""


class Still:
    """A picture that stays until `image` is replaced."""

    def __init__(self, image: Image) -> None:
        self.image = image

    def picture(self, time: float) -> Image:
        return self.image


class Video:
    """A video file that plays at its own times and then holds its last frame."""

    def __init__(self, path: Path) -> None:
        self._frames = video_frames(path)
        self._shown = next(self._frames)
        self._coming: Frame | None = self._shown
        self._start: float | None = None

    def picture(self, time: float) -> Image:
        if self._start is None:
            self._start = time
        while self._coming and self._coming.time <= time - self._start + 1e-6:
            self._shown = self._coming
            try:
                self._coming = next(self._frames, None)
            except GazeReaderError as error:
                self._coming = None
                logging.getLogger(__name__).warning("%s; its last frame stays", error)
        return self._shown.image


class Webcam:
    """A live camera, which is opened again whenever it comes back."""

    def __init__(self, device: Path, width: int = 640, height: int = 480) -> None:
        self._device, self._size = device, (width, height)
        self._capture: cv2.VideoCapture | None = None
        self._tried: float | None = None
        self._fault = ""

    def picture(self, time: float) -> Image:
        if self._capture is None:
            if self._tried is not None and 0 <= time - self._tried < _REOPEN_SECONDS:
                raise GazeReaderError(self._fault)
            self._tried, self._capture = time, self._open()
        found, image = self._capture.read()
        if found:
            return image
        self._capture.release()
        self._capture, self._fault = None, self._diagnosis()
        raise GazeReaderError(self._fault)

    def _open(self) -> cv2.VideoCapture:
        if not self._device.exists():
            return cv2.VideoCapture()
        capture = cv2.VideoCapture(str(self._device))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        return capture

    def _diagnosis(self) -> str:
        try:
            self._device.open("rb").close()
        except FileNotFoundError:
            others = ", ".join(map(str, sorted(self._device.parent.glob("video*")))) or "none"
            return f"webcam {self._device} is missing or unplugged; video devices found: {others}"
        except PermissionError:
            return f"no permission to open webcam {self._device}; join the group 'video'"
        except OSError as error:
            return f"cannot open webcam {self._device}: {error.strerror}"
        return f"webcam {self._device} gives no images; another program may be using it"


def open_world(settings: SimSettings) -> tuple[World, float]:
    """The world that `settings` name, and its width in views (0: as large as fits the view)."""
    source, path = settings.source, Path(settings.source).expanduser()
    if source.isdecimal() or path.parts[:2] == ("/", "dev"):
        device = Path(f"/dev/video{source}") if source.isdecimal() else path
        return Webcam(device, settings.width, settings.height), settings.span
    if source and not path.is_file():
        raise GazeReaderError(f"source {source} is not a file or a webcam's number")
    if not source or path.suffix.lower() == ".txt":
        text = read_text(path, _MOST_TEXT_BYTES) if source else settings.text or PASSAGE
        page = render_page(text, size=48)
        legible_span = page.shape[1] / 48 * 28 / 640
        return Still(page), settings.span or legible_span
    return (Still(next(load_images(path))) if is_still_image(path) else Video(path)), settings.span
