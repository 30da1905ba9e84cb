"""What turning the head could tell: the rest of cut lines, and what lies around them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.geometry.kinematics import Pose
from gaze_reader.planning.looks import Look
from gaze_reader.reading.gaze import ASSUMED_LATENCY, ASSUMED_SPEED, Gaze
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.tracker import Tracker

# What there may be to read: in print that is known to be there, just past a line, and further off.
PRINT_BITS, NEXT_BITS, NEARBY_BITS = 20.0, 5.0, 1.5
# In line heights: where the next word and the next line would be, and how far to look for others.
NEXT_WORD, NEXT_LINE = 0.6, 1.4
BESIDE, OVER = 3.0, 4.0
# As shares of the view: how far a look strays from text, which views are joined by, and how far
# from its middle a view shows a thing well.
MOST_ASIDE, WELL_INSIDE = 0.35, 0.42
# Later rows are worth this much less, since their words wait for those before them.
ROW_DISCOUNT = 0.9
MOST_AIMS = 12
MOST_FUTILE_TURNS = 3
# Letters that fill the view are found anew from each side, and each finding asks for more turns.
MOST_TURNS_WITHOUT_NEWS = 40
SAME_PLACE = 0.05


class Want(NamedTuple):
    """To see `pose`, aim at `aim`. One that `holds` keeps the track from being reported."""

    pose: Pose
    aim: Pose
    bits: float
    holds: bool
    place: float = math.inf
    """Where on the track its words would come."""


@dataclass(frozen=True, eq=False)
class Turn(Look):
    pose: Pose
    wants: list[Want]
    leaves_the_view: ClassVar[bool] = True


class Turns:
    def __init__(self, tracker: Tracker, gaze: Gaze) -> None:
        self._tracker, self._gaze = tracker, gaze
        self._abandoned: list[Pose] = []
        self._page = 0
        self._last: Turn | None = None
        self._nearest, self._futile, self._without_news = math.inf, 0, 0

    def wants(self, track: Track, head_is_known: bool) -> list[Want]:
        """Without a sign of a head, only text that is cut is worth waiting for one."""
        if self._page != self._tracker.pages:
            self._page, self._abandoned, self._without_news = self._tracker.pages, [], 0
        if track.retired:
            wanted = self._lost_text(track)
        elif track.is_present and track.is_print and not (track.is_adrift and not track.in_view):
            wanted = self._around(track, head_is_known)
        else:
            return []
        return [want for want in wanted if self._is_attainable(want.pose)]

    def options(self, wants: list[list[Want]]) -> Iterator[Turn]:
        """`wants` are those of each track, in reading order."""
        flat = [
            (want, ROW_DISCOUNT**row) for row, own in enumerate(filter(None, wants)) for want in own
        ]
        if not flat:
            return
        poses, aims = (np.array([want[part] for want, _ in flat]) for part in (0, 1))
        bits = np.array([want.bits * discount for want, discount in flat])
        field = self._gaze.field(self._tracker.view)
        for first in np.argsort(-bits, kind="stable")[:MOST_AIMS]:
            fellows = (np.abs(aims - aims[first]) < WELL_INSIDE * field).all(axis=1)
            pose = self._gaze.within_reach(Pose(*np.average(aims[fellows], 0, bits[fellows])))
            shown = (np.abs(poses - pose) < WELL_INSIDE * field).all(axis=1)
            if not shown[first]:
                pose = self._gaze.within_reach(Pose(*aims[first]))
                shown = (np.abs(poses - pose) < WELL_INSIDE * field).all(axis=1)
            others = [flat[index][0] for index in np.flatnonzero(shown) if index != first]
            seconds = 2 * ASSUMED_LATENCY + math.dist(pose, self._gaze.pose) / ASSUMED_SPEED
            yield Turn(
                float(bits[first] + bits[shown].sum()), seconds, pose, [flat[first][0], *others]
            )

    def facing_the_text(self) -> Pose | None:
        rays = [track.probes for track in self._tracker.tracks if track.told and track.is_present]
        if not rays:
            return None
        poses = np.array([self._gaze.aim(ray) for ray in np.vstack(rays)])
        return self._gaze.within_reach(Pose(*(poses.min(axis=0) + poses.max(axis=0)) / 2))

    def is_futile(self, turn: Turn) -> bool:
        """Whether turns have stopped bringing the head nearer to their aim, or any words."""
        distance, last = math.dist(turn.pose, self._gaze.pose), self._last
        if last is None or math.dist(last.wants[0].pose, turn.wants[0].pose) > SAME_PLACE:
            self._nearest = math.inf
        self._futile = 0 if distance < 0.9 * self._nearest else self._futile + 1
        self._last, self._nearest = turn, min(self._nearest, distance)
        self._without_news += 1
        return self._futile > MOST_FUTILE_TURNS or self._without_news > MOST_TURNS_WITHOUT_NEWS

    def note_progress(self) -> None:
        """A word has been reported, or nothing is left to look at."""
        self._without_news = 0

    def excuse(self) -> None:
        """The last turn was not answered, which is no fault of its aim."""
        self._futile, self._without_news = 0, max(self._without_news - 1, 0)

    def abandon(self, turn: Turn) -> None:
        self._abandoned = [*self._abandoned[-500:], turn.wants[0].pose]

    def _is_attainable(self, pose: Pose) -> bool:
        field = self._gaze.field(self._tracker.view)
        in_reach = (np.abs(np.subtract(pose, self._gaze.within_reach(pose))) < field / 2).all()
        return bool(in_reach) and all(math.dist(pose, old) > SAME_PLACE for old in self._abandoned)

    def _lost_text(self, track: Track) -> Iterator[Want]:
        """Where a page was, its successor may be."""
        if track.doubted_at is not None or (track.told and not track.is_adrift):
            for ray in track.probes[~self._tracker.panorama.seen(track.probes)]:
                yield Want(pose := self._gaze.aim(ray), pose, NEARBY_BITS, False)

    def _around(self, track: Track, head_is_known: bool) -> Iterator[Want]:
        view, (start, end) = self._tracker.view, track.extent
        field = min(view.camera.width / view.camera.fx, view.camera.height / view.camera.fy)
        most = MOST_ASIDE * field / track.angular_height
        overflows = any(other.is_cut for other in self._tracker.tracks if other.is_present)
        urgent = overflows or head_is_known
        along = np.linspace(start, end, 2 + int((end - start) / track.height / most))
        for way, place, is_open in zip((-1, 1), (start, end), track.open, strict=True):
            for first, last in track.unread if way > 0 else ():
                # As much of it as one view can show.
                last = min(last, first + 2 * most * track.height)
                if not track.has_tried((first - track.height / 4, last + track.height / 4)):
                    pose = self._gaze.aim(track.rays(np.r_[(first + last) / 2])[0])
                    yield Want(pose, pose, PRINT_BITS, True, first)
            anchor = track.rays(np.r_[place])
            for heights, bits in ((NEXT_WORD, NEXT_BITS), (BESIDE, NEARBY_BITS)):
                rays = track.rays(np.r_[place + way * min(heights, most) * track.height])
                holds = urgent if heights == NEXT_WORD else overflows
                yield from self._unseen(
                    rays, anchor, bits, holds, way, is_open and heights == NEXT_WORD
                )
            for heights, bits in ((NEXT_LINE, NEXT_BITS), (OVER, NEARBY_BITS)):
                rays = track.rays(along, way * min(heights, 0.5 + most))
                holds = way < 0 and (urgent if heights == NEXT_LINE else overflows)
                yield from self._unseen(rays, track.rays(along), bits / len(along), holds, way)

    def _unseen(
        self,
        rays: Floats,
        anchors: Floats,
        bits: float,
        holds: bool,
        way: int,
        anyway: bool = False,
    ) -> Iterator[Want]:
        for index in np.flatnonzero(~self._tracker.panorama.seen(rays) | anyway):
            # Aiming close to the text keeps enough of it in view to place that view by.
            aim = self._gaze.aim(0.75 * anchors[index] + 0.25 * rays[index])
            yield Want(self._gaze.aim(rays[index]), aim, bits, holds, way * math.inf)
