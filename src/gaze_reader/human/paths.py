"""Where readers fixated on one line, and which of those fixations were on the first pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.human.page import PageLine


@dataclass(frozen=True, eq=False)
class LinePaths:
    """Arrays have a row for each reader and a column for each fixation in turn.

    `x` is in cells from the line's left edge, and NaN once a reader has left the line.
    """

    line: PageLine
    x: Floats

    @cached_property
    def made(self) -> Floats:
        return ~np.isnan(self.x)

    @cached_property
    def token(self) -> Ints:
        """The index on the line of the token fixated, or -1."""
        return np.where(self.made, self.line.token_at(np.nan_to_num(self.x)), -1)

    @cached_property
    def first(self) -> Floats:
        """Whether this is a token's first fixation, with none before it on a later token."""
        return self.token > previous(np.maximum.accumulate(self.token, axis=1), -1)

    @cached_property
    def refixation(self) -> Floats:
        return self.made & (self.token == previous(self.token, -1))

    @cached_property
    def first_pass(self) -> Floats:
        """Whether this is a first fixation, or follows one without leaving the token."""
        steps = np.where(self.refixation, 0, np.arange(self.x.shape[1]))
        return np.take_along_axis(self.first, np.maximum.accumulate(steps, axis=1), axis=1)

    def totals(self, which: Floats, values: Floats | None = None) -> Floats:
        """For each token, the number of the fixations `which`, or the sum of their `values`."""
        weights = None if values is None else values[which]
        return np.bincount(self.token[which], weights, len(self.line.tokens))


def previous(values: Floats, fill: float) -> Floats:
    """For each fixation, the value of the same reader's fixation before it."""
    return np.column_stack([np.full(len(values), fill, dtype=values.dtype), values[:, :-1]])


def following(values: Floats, fill: float) -> Floats:
    return previous(values[:, ::-1], fill)[:, ::-1]
