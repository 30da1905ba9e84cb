"""The files behind what a user names: a folder, a pipe or standard input."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from gaze_reader.errors import GazeReaderError

STANDARD_INPUT = "-"
MOST_PIPED_BYTES = 4 * 2**30
SUFFIXES = frozenset(
    """apng avif bmp gif heic heif hif jfif jp2 jpe jpeg jpg mpo pbm pdf pgm png pnm ppm tga tif
    tiff webp 3gp asf avi flv h264 h265 hevc m2ts m4v mjpeg mjpg mkv mov mp4 mpeg mpg mts mxf ogv ts
    vob webm wmv y4m""".split()
)


class Listing(NamedTuple):
    media: list[str]
    others: list[str]


def list_folder(folder: str) -> Listing:
    """The files in a folder and below it, but for hidden ones, with page 2 before page 10.

    A folder that cannot be listed counts among the media, so that reading it gives the reason.
    """
    listing = Listing([], [])
    for parent, folders, files in os.walk(
        folder, onerror=lambda e: listing.media.append(e.filename)
    ):
        folders[:] = sorted((name for name in folders if name[0] != "."), key=_natural_order)
        for name in sorted((name for name in files if name[0] != "."), key=_natural_order):
            path = Path(parent, name)
            is_media = path.suffix[1:].lower() in SUFFIXES and not path.is_fifo()
            (listing.media if is_media else listing.others).append(str(path))
        listing.others.extend(str(Path(parent, f)) for f in folders if Path(parent, f).is_symlink())
    return listing


def _natural_order(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


@contextmanager
def seekable(name: str) -> Iterator[Path]:
    """The file itself, or a private copy of all that a pipe gives."""
    path, is_input = Path(name), name == STANDARD_INPUT
    if not is_input and not path.is_fifo():
        if path.is_char_device():
            raise GazeReaderError(f"{name} is a device; `gaze-reader demo --source` reads a webcam")
        if path.is_dir() and os.access(path, os.R_OK):
            raise GazeReaderError(f"{name} holds no images, PDFs or videos")
        yield path
        return
    if is_input and (sys.stdin is None or sys.stdin.isatty()):
        raise GazeReaderError("nothing is piped to standard input")
    label = "standard input" if is_input else name
    with (
        nullcontext(sys.stdin.buffer) if is_input else path.open("rb") as pipe,
        tempfile.NamedTemporaryFile(prefix="gaze_reader-") as copy,
    ):
        while block := pipe.read(2**20):
            copy.write(block)
            if copy.tell() > MOST_PIPED_BYTES:
                raise GazeReaderError(
                    f"{label} gives more than {MOST_PIPED_BYTES >> 30} GB; save it as a file"
                )
        copy.flush()
        try:
            yield Path(copy.name)
        except GazeReaderError as error:
            raise GazeReaderError(str(error).replace(copy.name, label)) from error
