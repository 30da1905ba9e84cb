"""What the reading loop gives out."""

from dataclasses import asdict, dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Fixation:
    """Where the reader looks next.

    `pixel` is in the frame being worked on, and may lie outside it. `ray` is the same direction as
    a unit vector in that frame's optical coordinates (x right, y down, z forward).
    """

    time: float
    pixel: tuple[float, float]
    ray: tuple[float, float, float]


@dataclass(frozen=True)
class Word:
    """A word as printed. `box` is in pixels of the frame in which it was read."""

    text: str
    confidence: float
    box: tuple[int, int, int, int]
    line: int
    fixations: int
    predicted: tuple[int, ...]
    novel: bool

    def record(self) -> dict[str, Any]:
        """The public word record, ready for JSON."""
        return asdict(self)


@dataclass(frozen=True)
class Line:
    """A finished line; lines count from 0 in each scene."""

    index: int
    text: str


@dataclass(frozen=True)
class SceneRead:
    """All the text within reach has been read, and the reader rests until it changes."""

    words: int


Event: TypeAlias = Fixation | Word | Line | SceneRead
