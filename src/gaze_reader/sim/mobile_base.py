"""A wheeled base that drives a route, and sways and shakes as it does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.sim.rasterizer import Viewpoint

_RAMP_SECONDS = 1.0
_PAUSE_SECONDS = 0.5
_TURN_SPEED = 0.8
_OPTICAL_AXES = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
# Hertz from, hertz to, and radians RMS of roll, pitch and yaw at 0.5 m/s.
_DISTURBANCES = np.array(
    [
        [0.1, 0.4, 0.0, 0.0, 0.012],  # the controller's steering
        [0.8, 2.5, 0.004, 0.004, 0.001],  # the mast's sway
        [7.0, 19.0, 0.0005, 0.0008, 0.0003],  # the floor and the wheels
    ]
)
_WAVES = 4


class Waypoint(NamedTuple):
    x: float
    y: float
    heading: float = 0.0


class Route(NamedTuple):
    """The base stops at each waypoint, and goes on from the last to the first.

    The head is `camera_height` metres up, and faces `camera_yaw` radians left of the heading.
    """

    waypoints: Sequence[Waypoint]
    camera_height: float = 1.2
    camera_yaw: float = 0.0


class MobileBase:
    """Its motion is a function of the seconds since it set off. `arrival` ends the first leg."""

    def __init__(self, route: Route, speed: float, seed: int = 0) -> None:
        self.route, self._speed = route, speed
        self._stops = np.array([*route.waypoints, route.waypoints[0]], float)
        legs = np.diff(self._stops, axis=0)
        drives = np.hypot(legs[:, 0], legs[:, 1]) / (speed or 1.0)
        self._cruises = np.maximum(drives, np.abs(legs[:, 2]) / _TURN_SPEED).clip(_RAMP_SECONDS)
        self._starts = np.cumsum([0, *(self._cruises + _RAMP_SECONDS + _PAUSE_SECONDS)])
        self.arrival = float(self._starts[1]) if speed else math.inf
        random = np.random.default_rng(seed)
        shape = len(_DISTURBANCES), 3, _WAVES
        low, high = _DISTURBANCES.T[:2, :, None, None]
        self._rates = math.tau * random.uniform(low, high, shape)
        self._phases = random.uniform(0, math.tau, shape)
        self._amplitudes = _DISTURBANCES[:, 2:, None] * math.sqrt(2 / _WAVES * speed / 0.5)

    def place(self, seconds: float) -> Waypoint:
        """Where the base is on the floor, without its sway."""
        return self._progress(seconds)[0]

    def viewpoint(self, seconds: float) -> Viewpoint:
        """The pose of an upright camera on the head, with both joints at zero."""
        (x, y, heading), pace = self._progress(seconds)
        waves = self._amplitudes * np.sin(self._rates * seconds + self._phases)
        body = _turned((0, 0, heading)) @ _turned(pace * waves.sum(axis=(0, 2)))
        position = (x, y, 0) + body[:, 2] * self.route.camera_height
        return Viewpoint(position, body @ _turned((0, 0, self.route.camera_yaw)) @ _OPTICAL_AXES)

    def _progress(self, seconds: float) -> tuple[Waypoint, float]:
        """The place, and the share of full speed, on a trapezoidal profile."""
        seconds = max(seconds, 0.0) % self._starts[-1] if self._speed else 0.0
        leg = int(np.searchsorted(self._starts, seconds, "right")) - 1
        moving, cruise = seconds - self._starts[leg] - _PAUSE_SECONDS, self._cruises[leg]
        (gone, pace), (not_gone, braked) = _ramp(moving), _ramp(moving - cruise)
        here, there = self._stops[leg : leg + 2]
        place = here + (there - here) * (gone - not_gone) / cruise
        return Waypoint(*place.tolist()), pace - braked


def _ramp(seconds: float) -> tuple[float, float]:
    """Distance and speed, `seconds` after starting to speed up from 0 to 1."""
    speed = min(max(seconds / _RAMP_SECONDS, 0.0), 1.0)
    return speed**2 * _RAMP_SECONDS / 2 + max(seconds - _RAMP_SECONDS, 0.0), speed


def _turned(rotation_vector: Sequence[float] | Floats) -> Floats:
    return cv2.Rodrigues(np.array(rotation_vector, float))[0]
