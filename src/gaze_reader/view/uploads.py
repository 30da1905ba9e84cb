"""Checks on what a viewer asks the simulator to show."""

import io

from PIL import Image

from gaze_reader.errors import GazeReaderError

MOST_BYTES = 16 * 2**20
MOST_CHARACTERS, MOST_LINES = 5000, 100
# The page scales every picture to fit this, and sends it as a JPEG.
MOST_SIDE_PX = 2400


def checked_text(data: bytes) -> str:
    text = data.decode(errors="replace").replace("\0", "").strip()
    if not text:
        raise GazeReaderError("Type some text first.")
    if len(text) > MOST_CHARACTERS or len(text.splitlines()) > MOST_LINES:
        raise GazeReaderError(
            f"A page holds at most {MOST_CHARACTERS} characters on {MOST_LINES} lines."
        )
    return text


def checked_jpeg(data: bytes) -> bytes:
    try:
        with Image.open(io.BytesIO(data), formats=["JPEG"]) as picture:
            if max(picture.size) <= MOST_SIDE_PX:
                picture.load()
                return data
    except (OSError, Image.DecompressionBombError):
        pass
    raise GazeReaderError(f"The picture must be a JPEG of at most {MOST_SIDE_PX} pixels a side.")
