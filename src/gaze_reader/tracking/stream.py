"""The frames as they come: a clock that only goes forwards, and whether the picture is changing."""

import math

from gaze_reader.geometry.frames import Frame
from gaze_reader.tracking.exposure import Exposure
from gaze_reader.tracking.lens import Lens
from gaze_reader.tracking.thumbnail import Thumbnail
from gaze_reader.tracking.view import Motion, View

WATCH_SECONDS = 0.06
# How long a picture must hold to be still: after a sudden change, and after a movement.
HOLD_AFTER_CUT, HOLD_AFTER_MOVEMENT = 0.02, 0.4
# A change is sudden if it follows this long a calm, and this share of it came in one step.
CALM_SECONDS, SUDDEN_SHARE = 0.2, 0.6
# Frames this far apart are separate pictures, so there is no waiting for them to stand still.
SLIDE_SECONDS = 0.4
_LEAST_TICK = 1 / 60


class Stream:
    """`changed_at` is when the picture last changed, by `now`. If `hurried`, all are watched."""

    def __init__(self) -> None:
        self.frame: Frame
        self.lens = Lens()
        self.now = self.interval = self.changed_at = 0.0
        self.latest = -math.inf
        self.ended = self.hurried = False
        self.exposure: Exposure | None = None
        self._sudden = True
        self._watched_at = -math.inf
        self._held: Thumbnail | None = None
        self._thumbnail: Thumbnail | None = None
        self._earlier: Thumbnail | None = None

    def push(self, frame: Frame) -> None:
        if self.latest > -math.inf:
            self.interval = frame.time - self.latest if frame.time > self.latest else _LEAST_TICK
        self.now += self.interval
        self.frame, self.latest = frame, max(self.latest, frame.time)
        self._earlier, self._thumbnail = self._thumbnail or self._earlier, None
        awaits_stillness = self._sudden and self.changed_at == self._watched_at
        due = self.now - self._watched_at >= WATCH_SECONDS
        if due or self.hurried or awaits_stillness or self.is_exposing:
            self._watch()
        if self.exposure and self.is_exposing:
            self.exposure.add(frame.image, self.changed_at > self.exposure.view.now, self.now)

    def end(self) -> None:
        self.ended = True
        if self.exposure:
            self.exposure.close()
        if self._watched_at < self.now:
            self._watch()

    @property
    def thumbnail(self) -> Thumbnail:
        if self._thumbnail is None:
            self._thumbnail = Thumbnail(self.frame)
        return self._thumbnail

    @property
    def is_exposing(self) -> bool:
        return bool(self.exposure and self.exposure.is_open)

    @property
    def still_for(self) -> float:
        return self._watched_at - self.changed_at

    @property
    def motion(self) -> Motion:
        if self.still_for >= (HOLD_AFTER_CUT if self._sudden else HOLD_AFTER_MOVEMENT):
            return "still"
        return "unknown" if self._sudden else "moving"

    def expose(self) -> View:
        """Start a view of the newest frame. A dim one is ready once `is_exposing` is over."""
        view = View(
            self.frame,
            self.lens.camera_for(self.frame),
            self.lens.trusts(self.frame),
            self.now,
            self.motion,
        )
        view.thumbnail = self._held = self.thumbnail
        self.exposure = Exposure(view, self.thumbnail.noise(self._earlier or self.thumbnail))
        if self.ended:
            view.is_last, view.motion = True, "moving" if view.motion == "moving" else "still"
            self.exposure.close()
        return view

    def _watch(self) -> None:
        calm, self._watched_at = self.now - self.changed_at >= CALM_SECONDS, self.now
        if self._held is None:
            self._held = self.thumbnail
        elif (changed := self.thumbnail.changes(self._held)).any():
            whole, step = (
                self.thumbnail.distance(each, changed)
                for each in (self._held, self._earlier or self._held)
            )
            self._sudden = calm and step >= SUDDEN_SHARE * whole
            self._held, self.changed_at = self.thumbnail, self.now
