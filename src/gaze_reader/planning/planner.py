"""The interface that every planner has, and the two kinds of belief that planners read from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

from gaze_reader.arrays import Floats


@dataclass(frozen=True)
class Guess:
    """A planner's answer. `predicted` holds the indices of letters that it never saw."""

    text: str
    confidence: float
    predicted: tuple[int, ...] = ()


SeenLetters: TypeAlias = Mapping[int, str]
"""The belief of a reader with no periphery: the lower-case letter in each fixated cell.

Cells count from 0. A cell past the end of the word holds the empty string.
"""


class NoisyBelief(Protocol):
    """The belief of a reader with a periphery: some evidence on every cell, none of it certain."""

    def best(self) -> Guess:
        """The most probable word and its probability."""

    def doubt(self) -> Floats:
        """Bits of uncertainty left in each cell; shape (cells,)."""

    def acuity(self) -> Floats:
        """The share of cell j's doubt that a look at cell i should remove; shape (cells, cells)."""

    def seconds(self) -> Floats:
        """The time it takes to move to each cell and look at it; shape (cells,)."""


Belief_contra = TypeVar("Belief_contra", contravariant=True)


class Planner(Protocol[Belief_contra]):
    """Chooses where to look within one word. It keeps no state between calls."""

    def plan(self, belief: Belief_contra) -> int | Guess:
        """The cell to fixate next, or the word once no further look is needed."""
