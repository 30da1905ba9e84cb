"""A text set in lines of equal-width character cells, as on an eye tracker's screen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_tokens import Token, ends_sentence, tokenize

DEFAULT_WIDTH = 99
"""The characters on a line of the Provo corpus, whose readers the eye was fitted to."""

# No screen shows a longer line, so it is a paragraph that was saved without its breaks.
_LONGEST_TYPED_LINE = 160
# A line's belief grows with the square of its cells.
MOST_WIDTH = 1000


@dataclass(frozen=True, eq=False)
class PageLine:
    """Tokens with one space between them. Cell 0 is the space before the first.

    `as_seen` is false if nobody said where the line breaks.
    """

    tokens: Sequence[Token]
    opens_paragraph: bool = False
    closes_paragraph: bool = False
    as_seen: bool = True

    @cached_property
    def edges(self) -> Ints:
        """Token i owns the cells from `edges[i]`, the space before it, up to `edges[i + 1]`."""
        return np.cumsum([0, *(len(token.text) + 1 for token in self.tokens)])

    @property
    def cells(self) -> int:
        return int(self.edges[-1])

    def token_at(self, x: Floats) -> Ints:
        """The index of the token under each position, given in cells from the left edge."""
        return np.searchsorted(self.edges, x, side="right") - 1


def lay_out(text: str, width: int | None = None) -> list[PageLine]:
    """Keep the text's own line breaks, and wrap lines of more than `width` characters.

    Without a `width`, only lines too long for any screen are wrapped, at `DEFAULT_WIDTH`.
    """
    if width is not None and not 1 <= width <= MOST_WIDTH:
        raise GazeReaderError(f"the width is {width}; it must be from 1 to {MOST_WIDTH}")
    tokens = tokenize(text)
    lines: list[PageLine] = []
    for block in re.split(r"\n\s*\n", text):
        typed_lines = [runs for line in block.splitlines() if (runs := line.split())]
        for number, runs in enumerate(typed_lines, start=1):
            as_seen = width is not None or len(" ".join(runs)) <= _LONGEST_TYPED_LINE
            limit = width or (_LONGEST_TYPED_LINE if as_seen else DEFAULT_WIDTH)
            wrapped = list(wrap([next(tokens) for _ in runs], limit))
            # A long line that ends a sentence is a paragraph, even with no blank line after it.
            closes = number == len(typed_lines) or (len(wrapped) > 1 and ends_sentence(runs[-1]))
            for part in wrapped:
                opens = not lines or lines[-1].closes_paragraph
                lines.append(PageLine(part, opens, closes and part is wrapped[-1], as_seen))
    if not lines:
        raise GazeReaderError("the text has no words")
    return lines


def wrap(tokens: Sequence[Token], width: int) -> Iterator[list[Token]]:
    line: list[Token] = []
    used = 0
    for token in tokens:
        if len(token.text) > MOST_WIDTH:
            raise GazeReaderError(
                f"{token.text[:20]!r}... runs for {len(token.text):,} characters without a space; "
                f"the limit is {MOST_WIDTH}"
            )
        if line and used + len(token.text) > width:
            yield line
            line, used = [], 0
        line.append(token)
        used += len(token.text) + 1
    if line:
        yield line
