"""What passes between the reader and the reading of one line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located

# Below this probability, a reading that no lexicon backs is not worth reporting.
HOPELESS = 0.3


class Pixels(Located, Protocol):
    """The image that a line is read from. It may change after each `Saccade`."""

    @property
    def is_live(self) -> bool:
        """Whether more frames may come, and a head may be waiting for the next look."""

    def seconds_to(self, points: Points) -> Floats:
        """How long the head needs before each point can be looked at."""


@dataclass(frozen=True, eq=False)
class Picture:
    """One image, with lines given in its own pixels."""

    image: Image
    is_live: bool = False

    def locate(self, points: Points) -> Points:
        return points

    def seconds_to(self, points: Points) -> Floats:
        return np.zeros(len(points))


@dataclass(frozen=True, eq=False)
class Span:
    """A part of a line to read, and the words that come `before` it.

    An end that is `in_space` lies beside a word that has been read. Past any other end, the reader
    follows the ink, since the detector may have cut letters off.
    """

    line: TextLine
    starts_in_space: bool = False
    ends_in_space: bool = False
    before: Sequence[str] = ()
    was: str = ""
    """What it said when it was last reported."""


@dataclass(frozen=True, eq=False)
class Saccade:
    """The next look goes to `point`. One that is not `foveal` takes in many words coarsely."""

    point: Points
    foveal: bool = True


@dataclass(frozen=True, eq=False)
class ReadWord:
    """One reading of a word. It is `credible` if its line has enough sure letters to be text.

    `extent` is the arc lengths of its ink on the span's line, and `outline` is a polygon around it.
    `whole` is the chance that nothing cuts it, which `confidence` leaves out.
    """

    text: str
    confidence: float
    extent: tuple[float, float]
    outline: Points
    fixations: int = 0
    predicted: tuple[int, ...] = ()
    novel: bool = False
    whole: float = 1.0
    rivals: tuple[tuple[str, float], ...] = ()
    credible: bool = True

    @property
    def is_a_guess(self) -> bool:
        return self.novel and self.confidence < HOPELESS

    @property
    def letter_pixels(self) -> float:
        return (self.extent[1] - self.extent[0]) / max(len(self.text), 1)


Step: TypeAlias = Saccade | ReadWord


class LineReader(Protocol):
    def read(self, pixels: Pixels, span: Span) -> Iterator[Step]:
        """The looks and the words of a span, in order."""

    def forget(self) -> None:
        """Drop what earlier lines have led it to expect."""

    @property
    def candidates(self) -> list[tuple[str, float]]:
        """The likeliest readings of the word in hand, for display."""
