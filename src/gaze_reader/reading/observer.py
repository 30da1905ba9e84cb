"""Keeps the scene up to date: takes views of the stream, places them, and notices what changed."""

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.head.camera import Camera
from gaze_reader.reading.feed import Feed, Routine
from gaze_reader.reading.gaze import Gaze
from gaze_reader.reading.loop_settings import LoopSettings, ReaderState
from gaze_reader.reading.mosaic import touches
from gaze_reader.reading.registration import compare, register
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.view import MOST_EXPOSURES, View
from gaze_reader.vision.detection import Detector

# Grain at which the detector is reliable, and below which more frames tell the recogniser nothing.
DETECTABLE, CLEAN = 0.08, 0.025
# A new page: this share of the words in view changed, and the print correlates less than this.
MOSTLY, UNLIKE = 0.6, 0.5
ALIKE = 0.7
_FRUITLESS_SECONDS = 0.3


class Observer:
    view: View
    scene: Scene

    def __init__(
        self, feed: Feed, gaze: Gaze, detector: Detector, settings: LoopSettings, state: ReaderState
    ) -> None:
        self._feed, self._gaze, self._detector = feed, gaze, detector
        self._settings, self._state = settings, state
        self._absorbed: View | None = None
        self._exhausted: View | None = None

    @property
    def has_scene(self) -> bool:
        return self._absorbed is not None

    def take_view(self, moving: bool) -> Routine[View]:
        """The feed's frame, averaged with as many more as it takes to find text in it."""
        frame = self._feed.frame
        height, width = frame.image.shape[:2]
        guessed = Camera.from_field_of_view(width, height, self._settings.field_of_view)
        view = View(self._feed, (frame.camera or guessed).resized(width, height), moving)
        while view.grain > DETECTABLE and (yield from self.expose(view)):
            pass
        return view

    def expose(self, view: View) -> Routine[bool]:
        """Double the frames averaged in `view`. False if that cannot be done, or would not help."""
        if view is self._exhausted or view.grain < CLEAN or view.exposures >= MOST_EXPOSURES:
            return False
        feed, wanted = self._feed, 2 * view.exposures
        gained_at = None
        while view.exposures < wanted and (yield from feed.next()):
            before = view.exposures
            fits = view.add_exposure(feed)
            if view.exposures > before or gained_at is None:
                gained_at = feed.now
            if not fits or feed.now - gained_at > _FRUITLESS_SECONDS:
                break
        view.develop()
        if view.exposures < wanted:
            self._exhausted = view
        return view.exposures >= wanted

    def place(self, view: View) -> bool:
        """Find `view` on the chart. If it cannot be found, it is put where it was expected."""
        before, mosaic = self.view, self.scene.mosaic
        view.chart = mosaic.chart
        if view.image.shape[:2] != before.image.shape[:2]:
            view.placement = before.placement
            return False
        if view.camera != before.camera:
            self._gaze.forget_lens()
        guesses = self._gaze.guesses(before, view)
        changed = _changed_between(before, view)
        if not any(touches(before, line, changed) for line in mosaic.lines) and (
            not mosaic.lines or any(before.shows(line.spine).any() for line in mosaic.lines)
        ):
            view.placement = guesses[-1]
            return True
        return register(view, mosaic, guesses)

    def move_to(self, view: View) -> None:
        self._gaze.settle(self.view, view)
        self.view = view

    def begin_scene(self, view: View, continues: bool = False) -> None:
        """Start a chart around `view`. One that `continues` knows the words already reported."""
        stale = []
        if continues:
            self.scene.ledger.retire(self.scene.ledger.passages, self._feed.now)
            stale = self.scene.ledger.stale
        self.scene = Scene(view, self._gaze.mount.camera_roll, stale)
        self._gaze.settle(None, view)
        self.view = view
        self._detect(np.ones_like(view.grey))

    def absorb(self, turned: bool) -> None:
        """Bring the scene up to date with the view, which may mean beginning another."""
        view, scene, before = self.view, self.scene, self._absorbed
        if view is before:
            return
        if not scene.suits(view, turned):
            self.begin_scene(view, continues=True)
            self.scene.transcript = scene.transcript
            return
        changed, likeness = compare(view, scene.mosaic)
        if (
            before
            and np.abs(view.locate(before.border()) - before.locate(before.border())).max() < 0.1
        ):
            # From the very same place, a far smaller change can be told from misalignment.
            changed |= _changed_between(before, view)
        if likeness < UNLIKE and scene.ledger.share_touched(view, changed) > MOSTLY:
            self.begin_scene(view, continues=self.may_recur(view))
            return
        if turned and likeness > ALIKE:
            # Parallax and glare differ from pose to pose; chasing them would never end.
            changed[:] = 0
        scene.ledger.revise(view, changed, self._feed.now)
        self._detect(changed)

    def may_recur(self, view: View) -> bool:
        """Whether the words in `view` could be the last scene's, lost track of in some movement."""
        return view.moving or bool(self._absorbed and self._absorbed.moving)

    def _detect(self, changed: Image) -> None:
        self._state.detections += self.scene.mosaic.absorb(self.view, changed, self._detector)
        self.scene.agenda.refresh(self.view.pose is not None or self._state.head == "following")
        self._absorbed = self.view


def _changed_between(before: View, after: View) -> Image:
    changed = after.thumbnail.changes(before.thumbnail)
    return cv2.resize(changed, after.grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
