"""The reading loop: track the text, take the looks that the planner chooses, report the news."""

import math
from collections import Counter, deque
from collections.abc import Generator, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from gaze_reader.belief.steps import LineReader
from gaze_reader.detection.detector import Detector
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.planning.looks import Look
from gaze_reader.reading.blocks import Blocks
from gaze_reader.reading.events import Event, Fixation, Word
from gaze_reader.reading.gaze import TELLING, Gaze
from gaze_reader.reading.glances import Glance, Search, Wait, look_at
from gaze_reader.reading.loop_settings import Activity, LoopSettings, ReaderState
from gaze_reader.reading.news import ARRIVAL_SECONDS
from gaze_reader.reading.recital import Recital
from gaze_reader.reading.reporter import Reporter
from gaze_reader.reading.scan import Scan
from gaze_reader.reading.steering import Steering
from gaze_reader.reading.turns import Turn, Turns, Want
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.tracker import Tracker

if TYPE_CHECKING:
    from gaze_reader.reading.pace import HumanPace

MOST_FIXATIONS_KEPT = 5000
# Seconds that a head waits for moving text to come into view by itself.
LONGEST_ARRIVAL = 3.0
# Waiting for the images after each look would double a person's dwell times.
UNCHECKED_SECONDS = 2.0
CONTEXT_WORDS = 3
# At one track in one view, so that a step always ends.
MOST_LOOKS = 20


class Scene:
    """All that a reader knows of one stream. `scanpath` has each look as a place on a track."""

    def __init__(
        self,
        detector: Detector,
        line_reader: LineReader,
        planner: BayesPlanner,
        settings: LoopSettings,
        mount: Mount,
        state: ReaderState,
        ids: Iterator[int],
        pace: "HumanPace | None" = None,
    ) -> None:
        self._line_reader, self._planner, self.state = line_reader, planner, state
        self.stream, self.gaze = Stream(), Gaze(mount, settings.field_of_view)
        self.tracker = Tracker(detector, mount.camera_roll, has_head=not settings.fixed_camera)
        self.steering = Steering(self.stream, self.tracker, self.gaze, settings.patience, state)
        self.turns = Turns(self.tracker, self.gaze)
        self.reporter = Reporter(self.tracker, Blocks(ids, self.gaze))
        self.scanpath: deque[tuple[Track, float]] = deque(maxlen=MOST_FIXATIONS_KEPT)
        self.recital = Recital(pace, self.reporter, self.gaze, self.scanpath) if pace else None
        self._scan: Iterator[Fixation | None] | None = None
        self._looks: dict[Track, Look | None] = {}
        self._wants: dict[Track, list[Want]] = {}
        self._taken: Counter[Track] = Counter()
        self._inspections = 0
        self._home: Pose | None = None
        self._strayed = False

    def step(self, frame: Frame | None, is_last: bool = False) -> Iterator[Event]:
        """Do all that this frame allows. A still picture is one step that `is_last`."""
        if frame:
            self.stream.push(frame)
        if is_last:
            self.stream.end()
        if not self._track():
            return
        yield from self._read()
        if self.recital:
            yield from self._recite(self.recital)
        self.state.activity = self._activity()

    def _track(self) -> bool:
        """Bring the tracks up to date. False while there is no view to work on."""
        stream, tracker, steering = self.stream, self.tracker, self.steering
        if tracker.inspections and not steering.is_moving and not self._is_reciting:
            steering.notice_joints()
        if steering.is_moving:
            steering.watch()
        elif not (self._is_reciting and self.gaze.in_flight):
            tracker.update(stream)
            if tracker.inspections and (tracker.view.now == stream.now or self._home is None):
                self.gaze.settle(tracker.view)
                self._home = self._home or self.gaze.pose
        if not tracker.inspections:
            return False
        if tracker.inspections != self._inspections:
            self._inspections = tracker.inspections
            self._looks, self._wants, self._taken = {}, {}, Counter()
            self.state.activity = "reading"
        tracker.view.is_last = stream.ended
        return not (steering.is_moving or stream.is_exposing)

    def _read(self) -> Iterator[Event]:
        if self._scan and (yield from self._go_on_scanning()):
            return
        if self.state.activity == "resting" and not self._is_expecting():
            return
        self._wants = {}
        while look := self._planner.choose(self._possible_looks()):
            if look.leaves_the_view:
                yield from self._reports()
                if self.recital and self.recital.queue:
                    return
            if (yield from self._take(look)):
                return
            yield from self._reports()
        yield from self._reports()
        yield from self._rest()

    def _possible_looks(self) -> Iterator[Look]:
        """In reading order: what this view offers, and then where the head could turn."""
        tracks = [track for row in self.tracker.rows for track in row.tracks]
        for track in tracks:
            if self._follows and (wants := self._holding(track)):
                # A head that follows every fixation reads as a person does, line by line.
                look = self._look_at(track)
                if not (isinstance(look, Glance) and look.span[0] <= wants[0].place + track.height):
                    yield from self.turns.options([wants[:1]])
                    return
            if look := self._look_at(track):
                yield look
        if self._may_turn():
            retired = [track for track in self.tracker.tracks if track.retired]
            yield from self.turns.options([self._wants_of(track) for track in tracks + retired])

    def _take(self, look: Look) -> Generator[Event, None, bool]:
        """Returns whether a later frame must come first."""
        if isinstance(look, Glance | Search):
            self._taken[look.track] += 1
        if isinstance(look, Glance):
            self._scan = self._scanned(look)
            return (yield from self._go_on_scanning())
        if isinstance(look, Search):
            self.tracker.search_inside(look.track)
            self._looks, self._wants = {}, {}
            return False
        if isinstance(look, Wait):
            assert self.stream.exposure
            self.stream.exposure.double()
            self._looks = {}
            return True
        assert isinstance(look, Turn)
        return (yield from self._turn(look))

    def _turn(self, look: Turn) -> Generator[Event, None, bool]:
        fixation = self.steering.back_off()
        if fixation or self.steering.was_refused:
            self.turns.excuse()
        if not fixation and not self.turns.is_futile(look):
            fixation = self.gaze.saccade(self.tracker.view, look.pose)
        if fixation is None:
            self.turns.abandon(look)
            self._wants = {}
            return False
        yield fixation
        self._strayed = True
        self.steering.wait()
        return True

    def _scanned(self, glance: Glance) -> Iterator[Fixation | None]:
        """The fixations of a glance, with None wherever the head has to get there first."""
        track, gaze = glance.track, self.gaze
        scan = Scan(glance, self.tracker, gaze, not self.stream.ended, self._follows)
        for ray, foveal in scan.fixations(self._line_reader, self._words_before(track)):
            if self.recital or (scan.follows and not foveal):
                continue
            self.scanpath.append((track, float(track.place_of(ray))))
            yield gaze.fixate(self.tracker.view, ray)
            self._strayed |= gaze.in_flight
            distance = math.dist(gaze.within_reach(gaze.goal), gaze.pose)
            if scan.follows and self.steering.can_turn and distance > TELLING / 8:
                self.steering.wait(counts=distance > 2 * TELLING)
                yield None
        self._looks.pop(track, None)
        self._wants = {}

    def _go_on_scanning(self) -> Generator[Event, None, bool]:
        """Returns whether the head must get somewhere first."""
        for fixation in self._scan or ():
            if fixation is None:
                return True
            yield fixation
        self._scan = None
        return False

    def _look_at(self, track: Track) -> Look | None:
        if track not in self._looks:
            look = look_at(track, self.stream) if self._taken[track] < MOST_LOOKS else None
            self._looks[track] = look if look and self._planner.is_worth(look) else None
        return self._looks[track]

    def _wants_of(self, track: Track) -> list[Want]:
        if track not in self._wants:
            known = bool(self.tracker.view.pose) or self.steering.has_followed
            wants = self.turns.wants(track, known)
            self._wants[track] = [
                w for w in wants if w.holds or self.tracker.view.motion != "moving"
            ]
        return self._wants[track]

    def _is_busy(self, track: Track) -> bool:
        return bool(self._look_at(track) or (self.steering.can_turn and self._holding(track)))

    def _holding(self, track: Track) -> list[Want]:
        """The wants that its report waits for, each worth a turn, or it would wait for ever."""
        wants = (want for want in self._wants_of(track) if want.holds)
        return [w for w in wants if any(map(self._planner.is_worth, self.turns.options([[w]])))]

    def _may_turn(self) -> bool:
        if not (self.steering.can_turn or self.steering.may_retry):
            return False
        now, moving = self.stream.now, self.tracker.view.motion == "moving"
        return not moving or not any(
            track.in_view
            and track.is_print
            and now - track.approach.improved_at < ARRIVAL_SECONDS
            and now - track.born_at < LONGEST_ARRIVAL
            for track in self.tracker.tracks
        )

    @property
    def _follows(self) -> bool:
        return self.gaze.mount.deadband == 0 and self.steering.can_turn and not self.recital

    @property
    def _is_reciting(self) -> bool:
        return bool(self.recital and self.recital.queue) and not self.stream.ended

    def _words_before(self, track: Track) -> list[str]:
        in_order = (other for row in self.tracker.rows for other in row.tracks)
        earlier = takewhile(lambda other: other is not track, in_order)
        return [word.text for other in earlier for word in other.belief.words][-CONTEXT_WORDS:]

    def _reports(self) -> Iterator[Event]:
        for event in self.reporter.reports(self.stream.now, self._is_busy):
            if isinstance(event, Word):
                self.turns.note_progress()
            if self.recital:
                self.recital.hold(event)
            else:
                yield event

    def _is_expecting(self) -> bool:
        """Whether time alone may bring something to do."""
        return (
            self.stream.ended
            or self.steering.may_retry
            or self.reporter.blocks.is_waiting(self.tracker.tracks)
        )

    def _rest(self) -> Iterator[Event]:
        if self._is_reciting:
            return
        self.turns.note_progress()
        has_news = False
        for event in self.reporter.scene_read():
            has_news = True
            if self.recital and self.recital.queue:
                self.recital.hold(event)
            else:
                yield event
        if self.steering.can_turn and (self._strayed or has_news):
            if has_news and self.steering.has_followed and self.tracker.view.motion != "moving":
                self._home = self.turns.facing_the_text() or self._home
            yield from self._go_home()

    def _go_home(self) -> Iterator[Fixation]:
        """With nothing left to look at, face the text, where a change to it will be seen."""
        gaze, self._strayed = self.gaze, False
        assert self._home
        is_there = math.dist(self._home, gaze.pose) <= gaze.mount.deadband
        if gaze.in_flight or not is_there:
            yield gaze.face(self.tracker.view, gaze.pose if is_there else self._home)
            if is_there:
                gaze.goal = gaze.pose
            self.steering.wait(counts=False)

    def _recite(self, recital: Recital) -> Iterator[Event]:
        view, gaze, steering = self.tracker.view, self.gaze, self.steering
        for event in recital.due(view, math.inf if self.stream.ended else self.stream.now):
            self._strayed |= isinstance(event, Fixation)
            yield event
        unchecked = self.stream.now - view.now > UNCHECKED_SECONDS or not steering.has_followed
        if gaze.in_flight and not steering.can_turn:
            gaze.goal = gaze.pose
        elif gaze.in_flight and not steering.is_moving and (unchecked or not recital.queue):
            steering.wait(counts=False)

    def _activity(self) -> Activity:
        if self.steering.is_moving:
            return "moving"
        busy = self.reporter.is_waiting or self.stream.is_exposing
        if self.recital:
            must_return = self._strayed and self.steering.can_turn
            busy |= bool(self.recital.queue) or must_return or not self.reporter.is_announced
        return "reading" if busy else "resting"
