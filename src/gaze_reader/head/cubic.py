"""The curve along which a joint_trajectory_controller takes a joint to a point at rest."""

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
