"""What the reading loop gives out."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeAlias

BlockState = Literal["read", "unreadable", "gone"]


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
    """A word as printed. `box` is in pixels of the frame in which it was read, at `stamp`."""

    text: str
    confidence: float
    box: tuple[int, int, int, int]
    line: int
    fixations: int
    predicted: tuple[int, ...]
    novel: bool
    block: int = 0
    stamp: float = 0.0

    def record(self) -> dict[str, Any]:
        """The public word record, ready for JSON."""
        return asdict(self)


@dataclass(frozen=True)
class Line:
    """A finished line; lines count from 0 in each scene."""

    index: int
    text: str


@dataclass(frozen=True)
class TextBlock:
    """Text that belongs together, each time that it is first reported or changes.

    `corners` and `ray` are in the frame that showed it best, whose time is `stamp`. The rest place
    it in a fixed `frame`, in metres, and are None where that is unknown.
    """

    id: int
    revision: int
    state: BlockState
    text: str
    confidence: float
    stamp: float
    corners: tuple[tuple[float, float], ...]
    ray: tuple[float, float, float]
    frame: str | None = None
    position: tuple[float, float, float] | None = None
    normal: tuple[float, float, float] | None = None
    position_error: float | None = None

    def gone(self) -> "TextBlock":
        return replace(self, revision=self.revision + 1, state="gone")

    def record(self) -> dict[str, Any]:
        """The public block record, ready for JSON."""
        return asdict(self)


@dataclass(frozen=True)
class SceneRead:
    """All the text within reach has been read, and the reader rests until it changes."""

    words: int


Event: TypeAlias = Fixation | Word | Line | TextBlock | SceneRead
