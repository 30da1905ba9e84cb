"""What to do next in a scene: read a stretch of a line, or turn the head to see more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.geometry.lines import TextLine
from gaze_reader.reading.cuts import Part, is_cut, parts_in_view, runs_of, samples
from gaze_reader.reading.ledger import IN_PANORAMA, IN_VIEW, Ledger
from gaze_reader.reading.mosaic import Mosaic
from gaze_reader.reading.panorama import Panorama
from gaze_reader.reading.view import View

# In line heights.
LEAST_RUN = 0.6
LOOK_BESIDE, LOOK_OVER = 3.0, 4.0
# In view widths: how far along an unread line the head aims; further for large print.
LEAD = np.array([0.3, 0.4])


@dataclass(frozen=True, eq=False)
class Read:
    row: list[TextLine]
    band: TextLine
    cut_start: bool
    cut_end: bool
    resumes: bool
    effort: int


@dataclass(frozen=True, eq=False)
class Turn:
    """Aim at `target` in order to see `wanted`. Giving up covers `radius` around that.

    It has a `row` if it looks for more of that one.
    """

    target: Points
    wanted: Points
    radius: float
    exploring: bool
    row: Sequence[TextLine] = ()


class Agenda:
    """Keeps no place of its own: the next task follows from what has been seen and read."""

    def __init__(self, mosaic: Mosaic, ledger: Ledger) -> None:
        self._mosaic, self._ledger = mosaic, ledger
        self._given_up: list[Turn] = []
        self._overflows = False
        self._finished: set[int] = set()

    def refresh(self, view: View, head_is_known: bool) -> None:
        """Take note of a change to the mosaic or to what counts as read."""
        self._finished = set()
        lines = self._mosaic.lines
        if self._overflows or not lines:
            return
        self._overflows = any(is_cut(view, line) for line in lines)
        # The next word or line may be out of view without any being cut.
        first, last = (line.at(line.length / 2) for line in (lines[0], lines[-1]))
        second = lines[len(lines) > 1]
        pitch = np.clip(second.at(second.length / 2)[1] - first[1], 0, 2 * second.height)
        unseen = ~self._mosaic.seen(np.array([first - (0, pitch), last + (0, pitch)]))
        self._overflows |= bool(unseen.all())
        if head_is_known:
            ends = [
                line.at([-0.2 * line.height, line.length + 0.2 * line.height]) for line in lines
            ]
            self._overflows |= bool(unseen.any() or not self._mosaic.seen(np.vstack(ends)).all())

    def unread_lines(self) -> list[TextLine]:
        return [line for line in self._mosaic.lines if any(self._unread(line))]

    def give_up(self, turn: Turn) -> None:
        self._given_up = [*self._given_up[-500:], turn]

    def next_task(self, view: View, can_turn: bool, patient: bool = False) -> Read | Turn | None:
        """A `patient` reader is told of ground to see even if it cannot turn, and waits for it."""
        # Text that fits in the view is read at once, and its surroundings are looked at afterwards.
        explore = patient or (can_turn and self._overflows)
        for index, row in enumerate(self._mosaic.rows):
            if index in self._finished:
                continue
            runs = [(line, run) for line in row for run in self._unread(line)]
            untouched = sum(end - start for _, (start, end) in runs) > 0.98 * sum(
                ln.length for ln in row
            )
            if explore and untouched and (turn := self._explore(view, row, -1)):
                return turn
            for line, (start, end) in runs:
                if task := self._approach(view, row, line, start, end, can_turn, patient):
                    return task
            if explore and not patient and (turn := self._explore(view, row, 1)):
                return turn
            if not runs and explore == self._overflows and not patient:
                self._finished.add(index)
        if can_turn and any(passage.words for passage in self._ledger.passages):
            turns = (self._explore(view, row, way) for row in self._mosaic.rows for way in (-1, 1))
            return next(filter(None, turns), None)
        return None

    def _unread(self, line: TextLine) -> Iterator[tuple[float, float]]:
        along = samples(0, line.length)
        unread = self._ledger.read.at(line.at(along)) == 0
        for start, end in runs_of(along, unread):
            if end - start >= LEAST_RUN * line.height or unread.all():
                yield start, end

    def _approach(
        self,
        view: View,
        row: list[TextLine],
        line: TextLine,
        start: float,
        end: float,
        can_turn: bool,
        patient: bool,
    ) -> Read | Turn | None:
        """Read an unread run from its start: in this view, in a better one, or in the panorama."""
        parts = list(parts_in_view(view, line, start, end))
        read = self._first_untried(row, line, start, parts, IN_VIEW)
        if read and not read.cut_start and not (patient and read.cut_end):
            return read
        ahead = min((end - start) / 2, np.clip(4 * line.height, *LEAD * view.grey.shape[1]))
        turn = Turn(line.at(start + ahead), line.at(start), line.height / 2, False, row)
        if can_turn and self._is_wanted(turn.wanted[None], exploring=False).all():
            return turn
        if can_turn or patient:
            turns = (self._explore(view, row, way) for way in (-1, 1))
            if further := next(filter(None, turns), None):
                return further
        stitched = [
            part
            for part in parts_in_view(Panorama(self._mosaic), line, start, end)
            if not any(_covers(shown, part, line.height) for shown in parts)
        ]
        return self._first_untried(row, line, start, stitched, IN_PANORAMA) or read

    def _first_untried(
        self, row: list[TextLine], line: TextLine, start: float, parts: list[Part], effort: int
    ) -> Read | None:
        for first, last, cut_start, cut_end in parts:
            untried = np.sum(self._ledger.tried.at(line.at(samples(first, last))) < effort)
            if untried >= LEAST_RUN * line.height or not (cut_start or cut_end):
                band = line.between(first, last)
                return Read(row, band, cut_start, cut_end, first == start > 0, effort)
        return None

    def _explore(self, view: View, row: list[TextLine], way: int) -> Turn | None:
        """A turn to unseen ground where text could come before (-1) or after (1) this row."""
        line, most = row[0 if way < 0 else -1], 0.35 * min(view.grey.shape)
        beside = np.linspace(0.3 * line.height, min(LOOK_BESIDE * line.height, most), 3)
        probes = [line.at(-beside if way < 0 else line.length + beside)]
        anchors = [line.at(np.full(len(beside), 0 if way < 0 else line.length))]
        for part in row:
            along = np.linspace(0, part.length, 2 + int(part.length / most))
            probes.append(part.at(along, way * min(LOOK_OVER, 0.5 + most / part.height)))
            anchors.append(part.at(along))
        points = np.vstack(probes)
        unseen = ~self._mosaic.seen(points) & self._is_wanted(points, exploring=True)
        if not unseen.any():
            return None
        # Aiming close to the text keeps enough of it in view to place that view by.
        wanted, anchor = points[unseen][0], np.vstack(anchors)[unseen][0]
        along_row = self._overflows and unseen[: len(beside)].any()
        return Turn(0.75 * anchor + 0.25 * wanted, wanted, most, True, row if along_row else ())

    def _is_wanted(self, points: Points, exploring: bool) -> Floats:
        wanted = np.ones(len(points), bool)
        for turn in self._given_up:
            if turn.exploring == exploring:
                wanted &= np.hypot(*(points - turn.wanted).T) > turn.radius
        return wanted


def _covers(one: Part, other: Part, slack: float) -> bool:
    """Whether `other` adds nothing to `one`."""
    reaches = one.start < other.start + slack and one.end > other.end - slack
    return reaches and one.cut_start <= other.cut_start and one.cut_end <= other.cut_end
