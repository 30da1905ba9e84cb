"""Read one stretch of a line in a stream: serve the line reader's looks, and report its words."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.lines import TextLine
from gaze_reader.reading.agenda import Read
from gaze_reader.reading.feed import SLIDE_SECONDS, Feed, Routine
from gaze_reader.reading.gaze import ASSUMED_SPEED, TELLING, Gaze
from gaze_reader.reading.ledger import IN_PANORAMA, Passage
from gaze_reader.reading.line_reader import LineReader
from gaze_reader.reading.observer import Observer
from gaze_reader.reading.panorama import Panorama
from gaze_reader.reading.repeats import SURE, Verdict
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.steering import Steering
from gaze_reader.reading.view import View
from gaze_reader.reading.word_steps import Look, MoreFrames, ReadWord

if TYPE_CHECKING:
    from gaze_reader.reading.pace import HumanPace

# A moving picture may be blurred by chance, so a line in doubt is tried in later frames too.
SECOND_TRIES, SECONDS_BETWEEN_TRIES = 2, 0.12
# Such a line is withheld below this confidence, which is lower if two frames agree on it.
GUESSWORK, CONFIRMED_GUESSWORK = 0.75, 0.4
# Working pixels. A head is not waited for over a shorter way.
LEAST_TURN = 2
UNCHECKED_SECONDS = 2.0


@dataclass
class _Eye:
    """The view that the line reader sees, which changes under it if the head `follows`."""

    view: View
    gaze: Gaze
    follows: bool = False
    is_live = True

    @property
    def image(self) -> Image:
        return self.view.image

    @property
    def exposures(self) -> int:
        return self.view.exposures

    def locate(self, points: Points) -> Points:
        return self.view.locate(points)

    def seconds_to(self, points: Points) -> Floats:
        return self.gaze.seconds_to(self.view, points) if self.follows else np.zeros(len(points))


@dataclass
class Reciter:
    feed: Feed
    gaze: Gaze
    observer: Observer
    steering: Steering
    line_reader: LineReader
    pace: "HumanPace | None"

    def forget(self) -> None:
        self.line_reader.forget()
        if self.pace:
            self.pace.reset()

    def read(self, scene: Scene, task: Read) -> Routine[None]:
        home = self.observer.view
        # Words come out as they are read, unless the line as a whole decides what is reported.
        at_once = not (
            home.moving or self.pace or scene.ledger.stale or scene.ledger.beside(task.band, False)
        )
        follows = self.gaze.mount.deadband == 0 and self.steering.can_turn and not self.pace
        if task.effort == IN_PANORAMA:
            words, at_once = self._stitched_words(scene, task), False
        else:
            words = yield from self._words(scene, task, _Eye(home, self.gaze, follows), at_once)
        if self.observer.scene is not scene:
            return
        verdict = (
            Verdict(words, [], []) if at_once else scene.ledger.judge(task.band, words, home.moving)
        )
        if home.moving and verdict.news:
            verdict = yield from self._second_opinion(scene, task, verdict)
        scene.ledger.accept(task.band, verdict, home.moving)
        scene.ledger.record(task.band, _passage(task, verdict.words, home.moving), task.effort)
        news = verdict.news
        if self.pace:
            yield from self._recite(self.pace, scene, task.band, news)
        else:
            yield from (scene.transcript.word(word, home) for word in news)

    def _words(self, scene: Scene, task: Read, eye: _Eye, at_once: bool) -> Routine[list[ReadWord]]:
        home, words = eye.view, []
        steps = self.line_reader.read(eye, task.band, task.cut_start, task.cut_end, task.resumes)
        for step in steps:
            if isinstance(step, MoreFrames):
                yield from self.observer.expose(eye.view)
            elif not isinstance(step, Look):
                if not scene.ledger.covers(step):
                    words.append(step)
                    if at_once:
                        yield scene.transcript.word(step, eye.view)
            elif eye.follows and not step.foveal:
                eye.view = home  # The periphery takes in more than a view centred here would show.
            elif not self.pace:
                yield from self._look(scene, step.point, wait=eye.follows)
                if self.observer.scene is not scene:
                    break
                if eye.follows:
                    shown = self.observer.view.shows(step.point[None])[0]
                    eye.view = self.observer.view if shown else home
        return words

    def _stitched_words(self, scene: Scene, task: Read) -> list[ReadWord]:
        panorama, words = Panorama(scene.mosaic), []
        for step in self.line_reader.read(
            panorama, task.band, task.cut_start, task.cut_end, task.resumes
        ):
            if isinstance(step, Look):
                scene.scanpath.append(step.point)
            elif isinstance(step, ReadWord) and not scene.ledger.covers(step):
                words.append(step)
        return words

    def _look(self, scene: Scene, point: Points, wait: bool) -> Routine[None]:
        view, target = self.observer.view, scene.within_reach(point)
        scene.scanpath.append(point)
        yield self.gaze.fixate(view, point)
        turns = self.gaze.in_flight and np.hypot(*(target - view.axis)) > LEAST_TURN
        if wait and turns and self.steering.can_turn:
            yield from self.steering.arrive(counts=self.gaze.angle_to(view, target) > 2 * TELLING)

    def _second_opinion(self, scene: Scene, task: Read, verdict: Verdict) -> Routine[Verdict]:
        """In a moving picture, doubt may be chance blur, and other words a passing hand."""
        if scene.ledger.had_words_on(task.band):
            again = yield from self._read_later(scene, task)
            agreed = again is None or _texts(again) == _texts(verdict)
            return verdict if agreed else Verdict([], [], [])
        readings = [verdict]
        while len(readings) <= SECOND_TRIES and not all(w.confidence >= SURE for w in verdict.news):
            if (again := (yield from self._read_later(scene, task))) is None:
                break
            readings.append(again)
            verdict = max(verdict, again, key=_sure_letters)
        confirmed = sum(_texts(each) == _texts(verdict) for each in readings) > 1
        guesswork = _mean_confidence(verdict.news) < (
            CONFIRMED_GUESSWORK if confirmed else GUESSWORK
        )
        return Verdict([], [], []) if guesswork else verdict

    def _read_later(self, scene: Scene, task: Read) -> Routine[Verdict | None]:
        feed = self.feed
        if feed.ended or feed.interval > SLIDE_SECONDS:
            return None
        yield from feed.until(feed.now + SECONDS_BETWEEN_TRIES)
        view = yield from self.observer.take_view(moving=True)
        if not self.observer.place(view) or not view.shows(task.band.spine).all():
            return None
        words = yield from self._words(scene, task, _Eye(view, self.gaze), at_once=False)
        return scene.ledger.judge(task.band, words, moving=True)

    def _recite(
        self, pace: "HumanPace", scene: Scene, band: TextLine, words: list[ReadWord]
    ) -> Routine[None]:
        """Look along words already known as a person would, giving each as it is reached."""
        given, starts_line = 0, not scene.transcript.open_line
        for fixation in pace.fixations([word.text for word in words], starts_line) if words else []:
            corners = [band.along(corner) for corner in words[fixation.word].outline]
            point = band.at(min(corners) + fixation.along * np.ptp(corners))
            scene.untold = words[given:]
            start, goal = self.feed.now, self.gaze.goal
            # Waiting for the images after each look would double a person's dwell times.
            unchecked = self.feed.frame.time - self.observer.view.time > UNCHECKED_SECONDS
            yield from self._look(scene, point, wait=unchecked or not self.steering.has_followed)
            if self.observer.scene is not scene:
                return
            for word in words[given : fixation.word + 1]:
                yield scene.transcript.word(word, self.observer.view)
            given = max(given, fixation.word + 1)
            travel = math.dist(goal, self.gaze.goal) / ASSUMED_SPEED
            yield from self.feed.until(start + max(fixation.seconds, travel))
        scene.untold = []
        yield from (scene.transcript.word(word, self.observer.view) for word in words[given:])


def _texts(verdict: Verdict) -> list[str]:
    return [word.text for word in verdict.news]


def _mean_confidence(words: list[ReadWord]) -> float:
    """Over the letters; 1 for none."""
    return fmean([word.confidence for word in words for _ in word.text] or [1.0])


def _sure_letters(verdict: Verdict) -> float:
    return sum(len(word.text) * word.confidence for word in verdict.words)


def _passage(task: Read, words: list[ReadWord], moving: bool) -> Passage | None:
    """The part of what was looked at that needs no second look."""
    band = task.band
    if not words:
        return None if task.cut_start or task.cut_end else Passage(band, [], blurred=moving)
    start = band.along(words[0].outline[0]) - 0.1 * band.height if task.cut_start else 0.0
    return Passage(band.between(start, words[-1].end if task.cut_end else band.length), words)
