"""The closed loop: rest until the picture changes, then read and turn until nothing is left."""

import math
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.head.kinematics import Mount
from gaze_reader.reading.agenda import Read, Turn
from gaze_reader.reading.events import SceneRead
from gaze_reader.reading.feed import SLIDE_SECONDS, Feed, Routine
from gaze_reader.reading.gaze import TELLING, Gaze
from gaze_reader.reading.ledger import SURE, Passage
from gaze_reader.reading.line_reader import LineReader
from gaze_reader.reading.loop_settings import LoopSettings, ReaderState
from gaze_reader.reading.observer import Observer
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.steering import SETTLE_SECONDS, Steering
from gaze_reader.reading.view import View
from gaze_reader.reading.word_steps import Look, MoreFrames, ReadWord
from gaze_reader.vision.detection import Detector

# Seconds between looks at a picture that never stands still; longer while they bring no news.
LEAST_PAUSE, MOST_PAUSE = 0.2, 0.8
RETRY_SECONDS = 3.0
# A moving picture may be blurred by chance, so a line in doubt is tried in other frames first.
TRIES_WHILE_MOVING = 3
GUESSWORK = 0.5


@dataclass
class _Eye:
    """The view that the line reader sees, which changes under it as the head follows."""

    view: View
    gaze: Gaze
    waits: bool

    @property
    def image(self) -> Image:
        return self.view.image

    @property
    def exposures(self) -> int:
        return self.view.exposures

    def locate(self, points: Points) -> Points:
        return self.view.locate(points)

    def seconds_to(self, points: Points) -> Floats:
        return self.gaze.seconds_to(self.view, points) * self.waits


class Loop:
    def __init__(
        self,
        feed: Feed,
        detector: Detector,
        line_reader: LineReader,
        settings: LoopSettings,
        mount: Mount,
        state: ReaderState,
    ) -> None:
        self._feed, self._line_reader = feed, line_reader
        self._settings, self._state = settings, state
        self._gaze = Gaze(mount)
        self.observer = Observer(feed, self._gaze, detector, settings, state)
        self._steering = Steering(feed, self._gaze, self.observer, settings, state)
        self._scene: Scene | None = None
        self._announced: int | None = None
        self._pause = LEAST_PAUSE
        self._doubts = 0

    def run(self) -> Routine[None]:
        """Runs until the feed ends. If an error stops it, a new run takes up the same scene."""
        if not self.observer.has_scene:
            self.observer.begin_scene((yield from self.observer.take_view(moving=False)))
        while True:
            yield from self._work()
            self._state.activity = "resting"
            if not (yield from self._rest()):
                return

    def _work(self) -> Routine[None]:
        observer = self.observer
        while True:
            observer.absorb(turned=True)
            yield from self._enter(observer.scene)
            scene = observer.scene
            task = scene.agenda.next_task(observer.view, self._steering.can_turn)
            if task is None:
                break
            self._state.activity = "reading"
            if isinstance(task, Turn):
                yield from self._steering.pursue(task)
            else:
                yield from self._read(scene, task)
        yield from scene.transcript.end_line()
        if scene.transcript.words != self._announced:
            self._announced, self._pause = scene.transcript.words, LEAST_PAUSE
            yield SceneRead(scene.transcript.words)
            yield from self._look_at_the_whole(scene)

    def _enter(self, scene: Scene) -> Routine[None]:
        last, self._scene = self._scene, scene
        if last is None or last.transcript is not scene.transcript:
            if last:
                yield from last.transcript.end_line()
            self._line_reader.forget()
            self._state.words = 0
            self._announced = 0 if last and not last.transcript.words else None

    def _look_at_the_whole(self, scene: Scene) -> Routine[None]:
        """Rest facing the text, where a change to it will be seen."""
        view, gaze = self.observer.view, self._gaze
        follows = self._state.head == "following" and scene.mosaic.lines and not self._feed.ended
        if follows and (fixation := gaze.saccade(view, scene.within_reach(scene.middle()))):
            yield fixation
            yield from self._steering.arrive(counts=False)
        elif gaze.in_flight and self._steering.can_turn:
            yield gaze.fixate(view, view.axis)

    def _rest(self) -> Routine[bool]:
        """Wait until there may be something to read. False at the end of the stream."""
        feed, observer = self._feed, self.observer
        if not (yield from feed.next()) and observer.view.thumbnail is feed.thumbnail:
            return False
        while not (yield from feed.until_change(observer.view.thumbnail, feed.now + RETRY_SECONDS)):
            if feed.ended:
                return False
            if (yield from self._retry_head()):
                return True
        self._pause = min(1.5 * self._pause, MOST_PAUSE)
        still = yield from self._until_steady()
        yield from self._look_again(moving=not still)
        return True

    def _until_steady(self) -> Routine[bool]:
        feed, pose = self._feed, self.observer.view.pose
        if feed.interval > SLIDE_SECONDS and not self._gaze.in_flight:
            return False
        turning = self._state.head == "following" and self._gaze.in_flight
        turning |= bool(pose and feed.frame.pose and math.dist(pose, feed.frame.pose) > TELLING)
        if turning and self._steering.can_turn:
            return (yield from feed.until_still(SETTLE_SECONDS, feed.now + self._settings.patience))
        return (yield from feed.until_still(0.0, feed.now + self._pause))

    def _look_again(self, moving: bool) -> Routine[None]:
        observer = self.observer
        view = yield from observer.take_view(moving)
        turned = self._gaze.in_flight and self._steering.can_turn
        if observer.place(view):
            observer.move_to(view)
            observer.absorb(turned)
        else:
            observer.begin_scene(view, continues=observer.may_recur(view))

    def _retry_head(self) -> Routine[bool]:
        """Ask a head that stopped answering for one more turn, if text is left that needs it."""
        plausible = self._feed.frame.pose or self._steering.has_followed
        if self._state.head != "not responding" or not plausible:
            return False
        task = self.observer.scene.agenda.next_task(self.observer.view, can_turn=True)
        if isinstance(task, Turn):
            yield from self._steering.pursue(task)
            self._state.activity = "resting"
        return isinstance(task, Turn)

    def _read(self, scene: Scene, task: Read) -> Routine[None]:
        home, band = self.observer.view, task.band
        if not _continues(scene.transcript.open_line, task):
            yield from scene.transcript.end_line()
        eye = _Eye(home, self._gaze, self._gaze.mount.deadband == 0 and self._steering.can_turn)
        held_back = home.moving or bool(scene.ledger.stale)
        words: list[ReadWord] = []
        for step in self._line_reader.read(eye, band, task.cut_start, task.cut_end):
            if isinstance(step, Look):
                yield from self._look(scene, eye, home, step)
                if self.observer.scene is not scene:
                    return
            elif isinstance(step, MoreFrames):
                yield from self.observer.expose(eye.view)
            else:
                words.append(step)
                if not held_back:
                    yield from self._report(scene, [step], eye.view)
        if home.moving and (yield from self._try_again(words)):
            return
        scene.ledger.record(band, _passage(task, words))
        if held_back:
            news = scene.ledger.news(band, words)
            if not home.moving or any(word.confidence >= GUESSWORK for word in news):
                yield from self._report(scene, news, home)

    def _look(self, scene: Scene, eye: _Eye, home: View, look: Look) -> Routine[None]:
        view, gaze = self.observer.view, self._gaze
        if eye.waits and not look.foveal:
            eye.view = home  # The periphery takes in more than a view centred here would show.
            return
        scene.scanpath.append(look.point)
        yield gaze.fixate(view, look.point)
        if eye.waits and self._steering.can_turn:
            target = scene.within_reach(look.point)
            if np.hypot(*(target - view.axis)) > 2:
                yield from self._steering.arrive(counts=gaze.angle_to(view, target) > 2 * TELLING)
            eye.view = self.observer.view if self.observer.view.shows(look.point[None])[0] else home

    def _try_again(self, words: list[ReadWord]) -> Routine[bool]:
        doubted = any(word.confidence < SURE for word in words)
        self._doubts = (self._doubts + 1) % TRIES_WHILE_MOVING if doubted else 0
        if not self._doubts or self._feed.interval > SLIDE_SECONDS:
            return False
        if not (yield from self._feed.next()):
            return False
        yield from self._look_again(moving=True)
        return True

    def _report(self, scene: Scene, words: list[ReadWord], view: View) -> Routine[None]:
        for word in words:
            reported = scene.transcript.word(word, view)
            self._state.words = scene.transcript.words
            yield reported


def _continues(open_line: list[ReadWord], task: Read) -> bool:
    if not open_line:
        return False
    middle = open_line[-1].outline.mean(axis=0)
    return any(
        np.hypot(*(line.at(np.clip(line.along(middle), 0, line.length)) - middle)) < line.height / 2
        for line in task.row
    )


def _passage(task: Read, words: list[ReadWord]) -> Passage | None:
    """The part of what was looked at that needs no second look."""
    band = task.band
    if not words:
        return None if task.cut_start or task.cut_end else Passage(band, [])
    start = band.along(words[0].outline[0]) - 0.1 * band.height if task.cut_start else 0.0
    return Passage(band.between(start, words[-1].end if task.cut_end else band.length), words)
