"""Still images on disk, as people save them: turned by a phone, transparent, or 16 bits deep."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.storage import atomic_write

MAX_PIXELS = 64_000_000
BAND_ROWS = 256
ORIENTATION_TAG = 0x0112


def is_still_image(path: Path) -> bool:
    try:
        with _open(path) as picture:
            return picture.format not in ("GIF", "MPEG") or getattr(picture, "n_frames", 2) == 1
    except UnidentifiedImageError:
        return False


def load_images(path: Path) -> Iterator[Image]:
    """The picture in a file, or each page of a TIFF."""
    with closing(_open(path)) as picture:
        pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        for page in range(pages):
            picture.seek(page)
            if picture.width * picture.height > MAX_PIXELS:
                raise _too_large(path)
            try:
                pixels = _pixels(_upright(picture))
            except (OSError, SyntaxError) as error:
                raise GazeReaderError(f"{path} is damaged: {error}") from error
            if page == pages - 1:
                picture.close()  # Pillow's copy is larger than ours, and reading takes a while.
            yield pixels


def save_image(path: Path, image: Image) -> None:
    if not cv2.haveImageWriter(str(path)):
        raise GazeReaderError(f"cannot save a picture as {path}: end its name in .png or .jpg")
    with atomic_write(path) as file:
        file.write(cv2.imencode(path.suffix, image)[1].tobytes())


def _open(path: Path) -> Pillow.Image:
    try:
        return Pillow.open(path)
    except Pillow.DecompressionBombError:
        raise _too_large(path) from None


def _too_large(path: Path) -> GazeReaderError:
    return GazeReaderError(f"{path} has more than {MAX_PIXELS // 10**6} megapixels; scale it down")


def _upright(picture: Pillow.Image) -> Pillow.Image:
    """Pillow would copy a picture that needs no turning."""
    is_turned = picture.getexif().get(ORIENTATION_TAG, 1) != 1
    return (ImageOps.exif_transpose(picture) or picture) if is_turned else picture


def _pixels(picture: Pillow.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        deep = np.asarray(picture, np.float32)
        return cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-9))
    if "A" in picture.getbands() or "transparency" in picture.info:
        picture = picture.convert("RGBA")
        light, opacity = np.asarray(picture.convert("LA")).T
        # Whatever is drawn must stand out from the paper that goes behind it.
        is_light = opacity.any() and np.average(light, weights=opacity) > 200
        paper = Pillow.new("RGBA", picture.size, "black" if is_light else "white")
        picture = Pillow.alpha_composite(paper, picture)
    # Band by band, since each step makes a copy.
    pixels = np.empty((picture.height, picture.width, 3), np.uint8)
    for top in range(0, picture.height, BAND_ROWS):
        band = picture.crop((0, top, picture.width, min(top + BAND_ROWS, picture.height)))
        cv2.cvtColor(np.asarray(band.convert("RGB")), cv2.COLOR_RGB2BGR, pixels[top:][:BAND_ROWS])
    return pixels
