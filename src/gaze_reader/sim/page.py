"""Text printed on a page, for the simulated head to look at."""

import textwrap

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.fonts import sans_font

PASSAGE = """\
A reader does not look at every letter. The eyes jump along the line,
rest where the next word is in doubt, and skip what they can guess.
This robot reads in the same way. Its camera sees only part of the
page, so the head turns to follow each line to its end, and then
sweeps back to find the start of the next one."""

PAPER, INK = 240, 25
MAX_PIXELS = 100_000_000
_WRAP_COLUMNS = 90


def render_page(text: str, size: int = 28, spacing: float = 1.6, margin: float = 2.0) -> Image:
    """A grey image of `text` in letters `size` pixels high, keeping its line breaks.

    `spacing` and `margin` are in letter heights. Very long lines are wrapped.
    """
    lines = [
        piece for line in text.splitlines() for piece in textwrap.wrap(line, _WRAP_COLUMNS) or [""]
    ] or [""]
    font, border = sans_font(size), round(margin * size)
    height = round(size * (spacing * (len(lines) - 1) + 1.2)) + 2 * border
    if height * _WRAP_COLUMNS * size > MAX_PIXELS or height > 30_000:
        raise GazeReaderError(f"{len(lines)} lines of text are too many for one page")
    width = round(max(map(font.getlength, lines))) + 2 * border
    page = Pillow.new("L", (width, height), PAPER)
    pen = ImageDraw.Draw(page)
    for row, line in enumerate(lines):
        pen.text((border, border + row * spacing * size), line, font=font, fill=INK)
    return np.array(page)
