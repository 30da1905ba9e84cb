"""The closed loop: rest until the picture changes, then read and turn until nothing is left."""

import math
from dataclasses import dataclass

from gaze_reader.reading.agenda import Turn
from gaze_reader.reading.arrival import Arrival
from gaze_reader.reading.cuts import is_poorly_shown, is_too_small
from gaze_reader.reading.events import SceneRead
from gaze_reader.reading.feed import SLIDE_SECONDS, WATCH_SECONDS, Feed, Routine
from gaze_reader.reading.gaze import TELLING, Gaze
from gaze_reader.reading.loop_settings import ReaderState
from gaze_reader.reading.observer import Observer
from gaze_reader.reading.recital import Reciter
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.steering import Steering
from gaze_reader.reading.transcript import Transcript

# Seconds between looks at a picture that never stands still: longer while they bring no news,
# and for images larger than 640x480, which cost more to search.
LEAST_PAUSE, MOST_PAUSE = 0.15, 0.8
CALM_SECONDS, RETRY_SECONDS = 0.7, 3.0


@dataclass
class Loop:
    feed: Feed
    gaze: Gaze
    observer: Observer
    steering: Steering
    reciter: Reciter
    arrival: Arrival
    state: ReaderState
    _transcript: Transcript | None = None
    _retried: Transcript | None = None
    _announced: int | None = None
    _pause: float = LEAST_PAUSE

    def run(self) -> Routine[None]:
        """Runs until the feed ends. If an error stops it, a new run takes up the same scene."""
        observer = self.observer
        if not observer.has_scene:
            yield from self._first_look()
        while True:
            can_turn = self.steering.can_turn
            yield from self._work(
                self.arrival.is_under_way(observer.scene, observer.view, can_turn)
            )
            self.state.activity = "resting"
            if not (yield from self._rest()):
                return

    def _first_look(self) -> Routine[None]:
        """One frame is enough to read from, unless it matters whether the picture is moving."""
        feed, observer = self.feed, self.observer
        view = yield from observer.take_view(moving=False)
        observer.begin_scene(view)
        lines = observer.scene.mosaic.lines
        poor = any(is_poorly_shown(view, line) for line in lines)
        if feed.recorded or (poor and not self.steering.can_turn):
            yield from feed.until(feed.now + WATCH_SECONDS)
            view.moving = bool(feed.thumbnail.changes(view.thumbnail).any())

    def _work(self, patient: bool = False) -> Routine[None]:
        """Read and turn until nothing is left or, if `patient`, until it is better to wait."""
        observer, arrival = self.observer, self.arrival
        arrival.waiting = has_looked = False
        while True:
            observer.absorb()
            scene, view, can_turn = observer.scene, observer.view, self.steering.can_turn
            yield from self._take_up(scene.transcript)
            task = scene.agenda.next_task(view, can_turn, patient)
            if task is None:
                break
            drifts = patient and not can_turn
            if drifts and isinstance(task, Turn) and arrival.leaves_behind(view, task):
                scene.agenda.give_up(task)
                continue
            if patient and (isinstance(task, Turn) or is_too_small(view, task.band)):
                arrival.waiting, self._pause = True, LEAST_PAUSE
                return
            self.state.activity, has_looked = "reading", True
            if not scene.transcript.is_open_on(task.row):
                yield from scene.transcript.end_line()
            if isinstance(task, Turn):
                yield from self.steering.pursue(task)
            else:
                yield from self.reciter.read(scene, task)
        yield from scene.transcript.end_line()
        if scene.transcript.words != self._announced:
            self._announced, self._pause = scene.transcript.words, LEAST_PAUSE
            yield SceneRead(scene.transcript.words)
            yield from self._face_the_text(scene)
        elif has_looked and can_turn:
            # Reading the same words again draws the head aside just as the first time did.
            yield self.gaze.fixate(view, view.axis if scene.home is None else scene.home)

    def _take_up(self, transcript: Transcript) -> Routine[None]:
        last, self._transcript = self._transcript, transcript
        if last is not transcript:
            self.reciter.forget()
            self.state.words, self._pause = 0, LEAST_PAUSE
            self._announced = 0 if last and not last.words else None
            if last:
                yield from last.end_line()

    def _face_the_text(self, scene: Scene) -> Routine[None]:
        """Come to rest where a change to the text will be seen."""
        view, gaze = self.observer.view, self.gaze
        follows = self.state.head == "following" and scene.mosaic.lines and not self.feed.ended
        scene.home = scene.within_reach(scene.middle()) if follows else view.axis
        if follows and (fixation := gaze.saccade(view, scene.home)):
            yield fixation
            yield from self.steering.arrive(counts=False)
            yield from self._work()
        elif gaze.in_flight and self.steering.can_turn:
            yield gaze.fixate(view, view.axis)

    def _rest(self) -> Routine[bool]:
        """Wait until there may be something to read. False at the end of the stream."""
        feed, view = self.feed, self.observer.view
        yield from feed.next()
        began = feed.now
        wait = LEAST_PAUSE if view.moving else RETRY_SECONDS
        while not (yield from feed.until_change(view.thumbnail, feed.now + wait)):
            if feed.ended:
                return self.arrival.waiting
            if view.moving:
                self.observer.hold_still()
                return True
            if (yield from self._retry_head()):
                return True
        if feed.now - began > CALM_SECONDS:
            self._pause = LEAST_PAUSE
        still = yield from self._until_steady()
        self._pause = min(1.5 * self._pause, MOST_PAUSE * max(1.0, 0.7 / view.scale))
        yield from self._look_again(moving=not still)
        return True

    def _until_steady(self) -> Routine[bool]:
        feed, view = self.feed, self.observer.view
        before = view.pose
        turning = self.state.head == "following" and self.gaze.in_flight
        turning |= bool(before and feed.frame.pose and math.dist(before, feed.frame.pose) > TELLING)
        if turning and self.steering.can_turn:
            return (yield from self.steering.until_settled())
        if feed.interval > SLIDE_SECONDS:
            return False
        # A slow drift looks still from frame to frame, so a restless picture must hold longer.
        hold = max(self._pause - 2 * LEAST_PAUSE, 0.0)
        return (yield from feed.until_still(hold, feed.now + self._pause, view.thumbnail))

    def _look_again(self, moving: bool) -> Routine[None]:
        observer = self.observer
        view = yield from observer.take_view(moving)
        placed = observer.place(view)
        stuck = self.arrival.waiting and not self.steering.can_turn
        if stuck and observer.would_lose_text(view, placed):
            yield from self._work()
        if placed:
            self.arrival.note_step(observer.view, view)
            observer.move_to(view, turned=False)
            observer.absorb()
        else:
            observer.begin_scene(view, continues=observer.may_recur(view))

    def _retry_head(self) -> Routine[bool]:
        """Ask a head that stopped answering for one more turn, if text is left that needs it."""
        plausible = self.feed.frame.pose or self.steering.has_followed
        if self.state.head != "not responding" or (
            self._retried is self._transcript and not plausible
        ):
            return False
        self._retried = self._transcript
        task = self.observer.scene.agenda.next_task(self.observer.view, can_turn=True)
        if isinstance(task, Turn):
            yield from self.steering.pursue(task)
        return isinstance(task, Turn)
