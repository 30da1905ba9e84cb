"""Carries tracks along with the picture, and finds them again after a jolt."""

from collections import Counter

import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.geometry.camera import flattened
from gaze_reader.geometry.kinematics import angle_between
from gaze_reader.tracking.flow import COHERENT, Flow, explains_more
from gaze_reader.tracking.panorama import Panorama
from gaze_reader.tracking.registration import CONVINCING, register
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import View

# Following is off by this share of the way, and by more where few points agree.
LEAST_DRIFT = 0.05
# Radians a second. What hides a track also drags along the motion that it is carried by.
HIDDEN_DRIFT = 0.12
# In working pixels: how far a picture that cannot be followed may have gone.
JUMP = 100.0
# A track that is hidden or out of view keeps its own velocity for this long.
COASTING_SECONDS = 1.5
# In heights: how far around a track the pixels move with it.
SURROUNDINGS = 1.5
MOST_RELOCATIONS, MOST_TRIES = 2, 3


class CameraMotion:
    """`shift` is the last step's length in working pixels. It `is_followed` if it was found."""

    def __init__(self) -> None:
        self.shift, self.is_followed = 0.0, True
        self._last = np.eye(3)
        self._landmarks: Points = np.empty((0, 2))

    def carry(self, tracks: list[Track], before: View, view: View) -> Floats:
        """Move the tracks from one view to the next. Returns the whole picture's motion."""
        shown = [track for track in tracks if track.in_view and track.is_present]
        probes = np.vstack([np.empty((0, 3)), *(track.probes for track in shown)])
        flow = Flow(before, view, probes, self._landmarks)
        self.shift, self._landmarks = flow.shift, flow.landmarks
        is_flowing = view.motion == "moving" and flow.share >= COHERENT
        motion = self._last = flow.motion if is_flowing else self._jump(flow, shown, before, view)
        self.is_followed |= is_flowing
        seconds = max(view.now - before.now, 1e-3)
        doubt = (LEAST_DRIFT + 1 - min(flow.share / CONVINCING, 1)) / view.small_camera.fx
        for track in tracks:
            step = (
                track.reckoning.velocity * seconds * (view.now - track.seen_at < COASTING_SECONDS)
            )
            if view.motion != "moving":
                own = motion
            elif is_flowing and track in shown:
                own = flow.motion_at(track.probes, SURROUNDINGS * track.angular_height, step)
                middle = track.probes.mean(axis=0)
                step = flattened(own @ middle) - flattened(motion @ middle)
                track.velocity = (track.velocity + step / seconds) / 2
            else:
                own = np.array([[1, 0, step[0]], [0, 1, step[1]], [0, 0, 1]]) @ motion
            track.move(own)
            if view.motion == "moving":
                track.is_adrift = True
                track.reckoning.was_jolted |= flow.share < CONVINCING and not flow.has_landmarks
                track.reckoning.drift += doubt * (flow.shift if is_flowing else JUMP)
                track.reckoning.drift += np.hypot(*step) / 2
                if track.is_covered and not track.is_present:
                    track.reckoning.drift += HIDDEN_DRIFT * seconds
        return motion

    def forget(self) -> None:
        self._last, self._landmarks = np.eye(3), np.empty((0, 2))

    def _jump(self, flow: Flow, shown: list[Track], before: View, view: View) -> Floats:
        motion = flow.motion
        if flow.share < CONVINCING and any(track.belief.legible for track in shown):
            motion = register(view, Panorama([before.key]), [np.eye(3)]).motion
        # Words that shift on a display are no movement of the camera.
        self.is_followed = explains_more(motion, before, view)
        if self.is_followed:
            return motion
        return (
            self._last
            if view.motion == before.motion == "moving" and flow.has_points
            else np.eye(3)
        )


def relocate(lost: list[Track], tracks: list[Track], view: View) -> bool:
    """Find `lost` tracks through the last views that showed them well. Whether any moved."""
    wanted = [
        track for track in lost if track.belief.legible and track.reckoning.relocations < MOST_TRIES
    ]
    corrections = {}
    views = Counter(track.reckoning.view for track in wanted if track.reckoning.view)
    for key, _ in views.most_common(MOST_RELOCATIONS):
        first = next(track for track in wanted if track.reckoning.view is key)
        fit = register(view, Panorama([key]), [first.warp @ np.linalg.inv(first.reckoning.warp)])
        for track in (track for track in tracks if track.reckoning.view is key):
            track.reckoning.relocations += 1
            correction = fit.motion @ track.reckoning.warp @ np.linalg.inv(track.warp)
            ray = track.probes[0]
            # Further off, it may be an identical neighbour that matches.
            is_near = (
                angle_between(correction @ ray, ray) < track.reckoning.drift + track.angular_height
            )
            if fit.found and is_near and (track in lost or not track.in_view):
                corrections[track] = correction
    for track in tracks if corrections else ():
        if track in corrections or track in lost or track.is_clutter:
            track.move(corrections.get(track, next(iter(corrections.values()))))
    return bool(corrections)
