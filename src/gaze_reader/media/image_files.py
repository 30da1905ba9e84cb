"""Pictures on disk, as people save them: turned by a phone, transparent, deep, or in pages."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageFile, ImageOps

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.media.bit_depth import full_range
from gaze_reader.media.formats import (
    MAX_PIXELS,
    check_length,
    damaged,
    kind_of,
    open_picture,
    too_large,
)
from gaze_reader.media.transparency import flattened
from gaze_reader.storage import atomic_write

BAND_ROWS = 256
ORIENTATION_TAG = 0x0112
# The further pictures of other formats are layers, previews, or another eye's view.
_PAGED_FORMATS = ("TIFF", "HEIF")


def is_still_image(path: Path) -> bool:
    """Whether the file is for `load_images`, and not for `video_frames`."""
    return kind_of(path) in ("image", "pdf")


def load_images(path: Path) -> Iterator[Image]:
    """The picture in a file, or each of its pages. Damage is raised after what is left of them."""
    if kind_of(path) == "pdf":
        from gaze_reader.media.pdf import pdf_pages

        yield from pdf_pages(path)
        return
    with closing(open_picture(path)) as picture:
        is_paged = picture.format in _PAGED_FORMATS
        for page in loaded_frames(path, picture, only_first=not is_paged):
            pixels = pixels_of(page)
            if not is_paged:
                page.close()  # Pillow's copy is larger than ours, and reading takes a while.
            yield pixels


def loaded_frames(
    path: Path, picture: Pillow.Image, only_first: bool = False
) -> Iterator[Pillow.Image]:
    """The pages or frames of an open picture, each good until the next is taken."""
    fault: Exception | None = None
    try:
        for index in [picture.tell()] if only_first else _seek_each(picture):
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large(path)
            try:
                picture.load()
                picture.getexif()
            except Exception as error:  # Each of Pillow's formats has errors of its own.
                fault = fault or error
                if index == 0 and (remains := _remains(path)):
                    yield remains
                # A page stands alone, but an animation's frame is drawn over the last.
                if picture.format not in _PAGED_FORMATS:
                    break
            else:
                yield picture
    except GazeReaderError:
        raise
    except Exception as error:
        fault = fault or error
    if fault:
        raise damaged(path, fault) from fault
    check_length(path)


def _seek_each(picture: Pillow.Image) -> Iterator[int]:
    """Counting the frames first would fail on a damaged file, and lose the sound ones."""
    for index in count():
        try:
            picture.seek(index)
        except EOFError:
            if index < getattr(picture, "n_frames", 1):
                raise
            return
        yield index


def pixels_of(picture: Pillow.Image) -> Image:
    """Upright and opaque, in 8-bit grey or BGR."""
    # Pillow would copy a picture that needs no turning.
    if picture.getexif().get(ORIENTATION_TAG, 1) != 1:
        picture = ImageOps.exif_transpose(picture) or picture
    if picture.mode.startswith(("I", "F")):
        return full_range(np.asarray(picture))
    if picture.mode != "LAB" and ("A" in picture.getbands() or "transparency" in picture.info):
        return flattened(np.asarray(picture.convert("RGBA")))
    # Band by band, since each step makes a copy.
    pixels = np.empty((picture.height, picture.width, 3), np.uint8)
    for top in range(0, picture.height, BAND_ROWS):
        band = picture.crop((0, top, picture.width, min(top + BAND_ROWS, picture.height)))
        cv2.cvtColor(np.asarray(band.convert("RGB")), cv2.COLOR_RGB2BGR, pixels[top:][:BAND_ROWS])
    return pixels


def save_image(path: Path, image: Image) -> None:
    if not (path.suffix.isascii() and cv2.haveImageWriter(f"picture{path.suffix}")):
        raise GazeReaderError(f"cannot save a picture as {path}: end its name in .png or .jpg")
    with atomic_write(path) as file:
        file.write(cv2.imencode(path.suffix, image)[1].tobytes())


def _remains(path: Path) -> Pillow.Image | None:
    """The rows before the damage."""
    strict, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, True
    try:
        with suppress(Exception), open_picture(path) as picture:
            remains = picture.copy()
            remains.getexif()
            return remains
        return None
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = strict
