"""What kind of file this is, by its content, and the limit and errors that all kinds share."""

import mmap
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Literal

from PIL import Image as Pillow
from PIL import UnidentifiedImageError

from gaze_reader.errors import GazeReaderError
from gaze_reader.media.truncation import missing_bytes

Kind = Literal["image", "pdf", "animation", "mjpeg", "video"]

MAX_PIXELS = 64_000_000
JPEG_START, JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")
# Between the frames of an MJPEG there may be padding, or the headers of an HTTP stream.
_MOST_BYTES_BETWEEN_FRAMES = 1024
_MOST_HEADER_BYTES = 2**18


def kind_of(path: Path) -> Kind:
    """Whatever Pillow does not know is left for FFmpeg to try."""
    head = _head(path)
    if not head:
        raise GazeReaderError(f"{path} is empty")
    try:
        with open_picture(path) as picture:
            if picture.format == "MPEG":
                return "video"
            if picture.format == "JPEG" and _another_jpeg_follows(path, picture):
                return "mjpeg"
            is_animated = picture.format in _ANIMATED_FORMATS and _is_animated(picture)
            return "animation" if is_animated else "image"
    except UnidentifiedImageError:
        if b"%PDF-" in head:
            return "pdf"
        # FFmpeg would show one tile of a HEIF that libheif finds damaged.
        if _is_heif(head):
            raise damaged(path, "its HEIF boxes cannot be read") from None
        return "video"


def open_picture(path: Path) -> Pillow.Image:
    if _is_heif(_head(path)):
        from pi_heif import register_heif_opener

        register_heif_opener()
    try:
        return Pillow.open(path)
    except Pillow.DecompressionBombError:
        raise too_large(path) from None
    except UnidentifiedImageError:
        raise
    except Exception as error:  # Each of Pillow's formats has errors of its own.
        raise damaged(path, error) from error


def too_large(path: Path) -> GazeReaderError:
    return GazeReaderError(f"{path} has more than {MAX_PIXELS // 10**6} megapixels; scale it down")


def damaged(path: Path, cause: object) -> GazeReaderError:
    return GazeReaderError(f"{path} is damaged or cut short: {str(cause).strip()}")


def check_length(path: Path) -> None:
    if missing := missing_bytes(path):
        raise damaged(path, f"its last {missing:,} bytes are missing")


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(1024)
    except OSError as error:
        raise GazeReaderError(f"cannot read {path}: {error.strerror}") from None


def _is_heif(head: bytes) -> bool:
    return head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS


def _is_animated(picture: Pillow.Image) -> bool:
    try:
        return bool(getattr(picture, "is_animated", False))
    except Exception:  # A GIF's second frame is sought to find out, so there is one.
        return True


def _another_jpeg_follows(path: Path, picture: Pillow.Image) -> bool:
    """A phone also appends pictures, such as depth maps, but smaller or listed in its data."""
    if {"mp", "xmp"} & picture.info.keys():
        return False
    scan_start = picture.fp.tell()  # type: ignore[attr-defined]
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = data.find(JPEG_END, scan_start)
        start = data.find(JPEG_START, end, end + _MOST_BYTES_BETWEEN_FRAMES) if end > 0 else -1
        header = data[start : start + _MOST_HEADER_BYTES] if start > 0 else b""
    with suppress(OSError, Pillow.DecompressionBombError), Pillow.open(BytesIO(header)) as second:
        return second.size == picture.size
    return False
