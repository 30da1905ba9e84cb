"""What a human eye takes in, what a saccade costs, and where it lands. Lengths are in cells."""

from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.human.page import PageLine

_LOOK_SECONDS = 0.2


@dataclass(frozen=True)
class Eye:
    """The defaults were fitted to passages 1 to 45 of the Provo corpus.

    Each `noise` argument is standard normal, with one value for each reader.
    """

    # Sight: the q that a look adds at the fovea, how it falls off, and how much looks differ.
    foveal_q: float = 1.89
    left_span: float = 1.48
    right_span: float = 3.59
    sight_spread: float = 1.17
    # Doubt: the prior of a word outside the lexicon, the odds against a letter that only its word
    # vouches for, and how far behind the furthest fixation a doubt is let go.
    unknown_word: float = 0.161
    unseen_letter: float = 6.49
    lookback: float = 12.3
    # Planning: the share of its spans that the planner counts on, the saccades that cost a
    # second look's time, how much readers differ in that, and the least bits a second worth a look.
    trusted_span: float = 0.592
    forward_reach: float = 13.2
    backward_reach: float = 48.6
    reach_spread: float = 0.138
    least_rate: float = 14.0
    # Landing error.
    preferred_saccade: float = 4.92
    range_error: float = 0.163
    scatter: float = 1.35
    scatter_per_cell: float = 0.22
    # Where the eye enters a paragraph's first line, and a later one.
    start_cell: float = 4.54
    sweep_cell: float = 7.86
    entry_spread: float = 0.525

    def sight(self, offsets: Floats) -> Floats:
        """The q that a typical look adds to letters `offsets` cells right of the fovea."""
        spans = np.where(offsets < 0, self.left_span, self.right_span)
        return self.foveal_q * _bell(offsets / spans)

    def look(self, offsets: Floats, noise: Floats) -> Floats:
        return self.sight(offsets) * np.exp(self.sight_spread * noise)[:, None]

    def acuity(self, offsets: Floats) -> Floats:
        """The share of a letter's doubt that the planner expects a look to remove."""
        return 1 - np.exp(-self.sight(offsets / self.trusted_span))

    def attend(self, doubt: Floats, behind: Floats) -> Floats:
        """The doubt that matters now, in cells that lie `behind` the furthest fixation."""
        return doubt * _bell(np.maximum(behind, 0) / self.lookback)

    def seconds(self, saccades: Floats, noise: Floats) -> Floats:
        """What the planner is charged for each saccade and the look after it."""
        forward = self.forward_reach * np.exp(self.reach_spread * noise)[:, None]
        reach = np.where(saccades < 0, self.backward_reach, forward)
        return _LOOK_SECONDS * (1 + (saccades / reach) ** 2)

    def land(self, origin: Floats, target: Floats, noise: Floats) -> Floats:
        """Short forward saccades overshoot, and long ones fall short."""
        length = np.abs(target - origin)
        bias = self.range_error * (self.preferred_saccade - length) * (target > origin)
        return target + bias + (self.scatter + self.scatter_per_cell * length) * noise

    def enter_line(self, line: PageLine, noise: Floats) -> Floats:
        """Return sweeps tend to stop short of the margin. A short line is aimed at its middle."""
        cell = self.start_cell if line.opens_paragraph else self.sweep_cell
        if not line.as_seen:
            # Falling short skips words, which on the real screen may well be in mid-line.
            cell = (self.start_cell + cell) / 2
        return min(cell, line.cells / 2) * np.exp(self.entry_spread * noise)


def _bell(z: Floats) -> Floats:
    # The tails stop at a floor, because arithmetic on denormal numbers is slow.
    return np.exp(-0.5 * np.minimum(z**2, 40))
