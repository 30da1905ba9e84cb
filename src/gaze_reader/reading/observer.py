"""Keeps the scene up to date: takes views of the stream, places them, and notices what changed."""

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.detection.detector import Detector
from gaze_reader.geometry.camera import Camera
from gaze_reader.reading.cuts import is_poorly_shown
from gaze_reader.reading.feed import Feed, Routine
from gaze_reader.reading.gaze import Gaze
from gaze_reader.reading.lens import estimate_barrel, with_barrel
from gaze_reader.reading.loop_settings import ReaderState
from gaze_reader.reading.mosaic import touches
from gaze_reader.reading.registration import compare, register
from gaze_reader.reading.scene import Scene
from gaze_reader.reading.transcript import Transcript
from gaze_reader.reading.view import MOST_EXPOSURES, View

# Grain at which the detector is reliable, and below which more frames tell the recogniser nothing.
DETECTABLE, CLEAN = 0.08, 0.025
# A new page: this share of the words in view changed, and the print correlates less than this.
MOSTLY, UNLIKE = 0.6, 0.5
UNRELATED = 0.2
LENS_CHECKS, LEAST_BARREL = 2, 0.03
_FRUITLESS_SECONDS = 0.3


class Observer:
    view: View
    scene: Scene

    def __init__(self, feed: Feed, gaze: Gaze, detector: Detector, state: ReaderState) -> None:
        self._feed, self._gaze, self._detector, self._state = feed, gaze, detector, state
        self._absorbed: View | None = None
        self._turned = False
        self._barrel, self._lens_checks = 0.0, 0

    @property
    def has_scene(self) -> bool:
        return self._absorbed is not None

    def take_view(self, moving: bool) -> Routine[View]:
        """The feed's frame, averaged with as many more as it takes to find text in it."""
        frame = self._feed.frame
        height, width = frame.image.shape[:2]
        camera = frame.camera or with_barrel(Camera.from_field_of_view(width, height), self._barrel)
        view = View(self._feed, camera.resized(width, height), moving)
        while view.grain > DETECTABLE and (yield from self.expose(view)):
            pass
        return view

    def expose(self, view: View) -> Routine[bool]:
        """Double the frames averaged in `view`. False if that cannot be done, or would not help."""
        if view.is_final or view.grain < CLEAN:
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
        if view.exposures < wanted or view.exposures >= MOST_EXPOSURES or view.grain < CLEAN:
            view.finalise()
        return view.exposures >= wanted

    def place(self, view: View) -> bool:
        """Find `view` on the chart. If it cannot be found, it is put where it was expected."""
        before = self.view
        if view.image.shape[:2] != before.image.shape[:2]:
            view.chart, view.placement = before.chart, before.placement
            return False
        changed = _changed_between(before, view)
        lines = self.scene.mosaic.lines
        in_view = [line for line in lines if before.shows(line.spine).any()]
        if (in_view or not lines) and not any(touches(before, line, changed) for line in in_view):
            view.chart, view.placement = before.chart, self._gaze.guesses(before, view)[-1]
            return True
        self._check_lens(before, view)
        return register(view, self.scene.mosaic, self._gaze.guesses(before, view))

    def _check_lens(self, before: View, view: View) -> None:
        """Use the head's first turns to straighten a lens that has no calibration."""
        turning = self._gaze.in_flight and self._state.head != "fixed" and not view.moving
        if view.calibrated or before.calibrated or not turning or self._lens_checks >= LENS_CHECKS:
            return
        barrel = estimate_barrel(before, view)
        self._lens_checks += barrel is not None
        if barrel and abs(barrel - self._barrel) > LEAST_BARREL:
            self._barrel = barrel
            for each in (before, view):
                each.set_camera(with_barrel(each.camera, barrel))
            self._chart_anew(before, continues=True, transcript=self.scene.transcript)

    def would_lose_text(self, view: View, placed: bool) -> bool:
        """Whether going on to `view` drops a chart with unread text that may not be seen again."""
        unread = self.scene.agenda.unread_lines()
        if not placed:
            return not all(is_poorly_shown(self.view, line) for line in unread)
        gone = not all(view.shows(line.spine).all() for line in unread)
        return gone and not self.scene.suits(view, turned=False)

    def move_to(self, view: View, turned: bool) -> None:
        self._gaze.use_lens(view)
        self._gaze.settle(self.view, view)
        self.view, self._turned = view, turned

    def hold_still(self) -> None:
        """The picture has stopped moving, just as the view shows it."""
        self.view.moving = False
        self.scene.ledger.revise(self.view, np.zeros_like(self.view.grey), self._feed.now)
        self._refresh()

    def begin_scene(self, view: View, continues: bool = False) -> None:
        """Start afresh from `view`. A scene that `continues` knows the words already reported."""
        self._gaze.use_lens(view)
        self._gaze.settle(None, view)
        self._chart_anew(view, continues, Transcript())

    def _chart_anew(self, view: View, continues: bool, transcript: Transcript) -> None:
        stale = self.scene.ledger.handed_over(self._feed.now) if continues else []
        self.scene = Scene(view, self._gaze.mount.camera_roll, stale, transcript)
        self.view = view
        self._detect(np.ones_like(view.grey))

    def absorb(self) -> None:
        """Bring the scene up to date with the view, which may mean beginning another."""
        view, scene, before = self.view, self.scene, self._absorbed
        if view is before or before is None:
            return
        if not scene.suits(view, self._turned):
            self._chart_anew(view, continues=True, transcript=scene.transcript)
            return
        changed, likeness = compare(view, scene.mosaic)
        corners = before.border()
        if np.abs(view.locate(corners) - before.locate(corners)).max() < 0.1:
            # From the very same place, a far smaller change can be told from misalignment.
            changed |= _changed_between(before, view)
        elif self._turned and likeness > UNRELATED:
            # Parallax and glare differ from pose to pose; chasing them would never end.
            self._detect(np.zeros_like(changed))
            return
        if likeness < UNLIKE and scene.ledger.share_touched(view, changed) > MOSTLY:
            self.begin_scene(view, continues=self.may_recur(view))
        else:
            scene.ledger.revise(view, changed, self._feed.now)
            # Lines that were found from afar are in pieces.
            nearer = view.enlarges(before) and scene.agenda.unread_lines()
            self._detect(changed | scene.mosaic.text_mask(view.grid()) if nearer else changed)
            if changed.any():
                scene.ledger.release_slipped(scene.mosaic, self._feed.now)

    def may_recur(self, view: View) -> bool:
        """Whether the words in `view` could be the last scene's, lost track of in some movement."""
        return view.moving or bool(self._absorbed and self._absorbed.moving)

    def _detect(self, changed: Image) -> None:
        self._state.detections += self.scene.mosaic.absorb(self.view, changed, self._detector)
        self._absorbed = self.view
        self._refresh()

    def _refresh(self) -> None:
        self.scene.agenda.refresh(
            self.view, bool(self.view.pose) or self._state.head == "following"
        )


def _changed_between(before: View, after: View) -> Image:
    changed = after.thumbnail.changes(before.thumbnail)
    return cv2.resize(changed, after.grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
