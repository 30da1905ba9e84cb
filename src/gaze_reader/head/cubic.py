"""The curve along which a joint_trajectory_controller takes a joint to a point at rest."""

import math
from typing import NamedTuple


class Cubic(NamedTuple):
    """From `start` at `velocity` to a stop at `goal`, in `seconds`."""

    start: float
    velocity: float
    goal: float
    seconds: float

    def at(self, elapsed: float) -> tuple[float, float]:
        """The position and velocity `elapsed` seconds after the start."""
        if elapsed >= self.seconds:
            return self.goal, 0.0
        s, distance = elapsed / self.seconds, self.goal - self.start
        return (
            self.start + distance * s * s * (3 - 2 * s) + self.velocity * elapsed * (1 - s) ** 2,
            (1 - s) * (6 * s * distance / self.seconds + self.velocity * (1 - 3 * s)),
        )

    @property
    def turning_point(self) -> float:
        """Where it stops on the way and turns round; `goal` if it does not."""
        swing = 3 * self.velocity - 6 * (self.goal - self.start) / self.seconds
        s = self.velocity / swing if swing else 1.0
        return self.at(s * self.seconds)[0] if s >= 0 else self.goal


def shortest_seconds(distance: float, velocity: float, speed: float) -> float:
    """The duration at which a cubic that starts at `velocity` peaks at `speed`.

    That is 1.5 times `distance / speed` from rest, and 2.12 times from full speed the other way.
    """
    towards = min(max(velocity if distance > 0 else -velocity, -speed), speed)
    return 3 * abs(distance) / (speed + towards + math.sqrt(speed * (speed - towards)))
