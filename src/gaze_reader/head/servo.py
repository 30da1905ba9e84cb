"""A position servo: a first-order lag whose speed saturates."""

import math


def follow(
    position: float, start: float, end: float, speed: float, lag: float, seconds: float
) -> tuple[float, float]:
    """The position and velocity after chasing a setpoint that goes from `start` to `end`.

    A standing setpoint is solved exactly, for any `seconds`. A moving one needs short steps.
    """
    if speed == 0:
        return position, 0.0
    if start == end:
        error = abs(end - position)
        saturated = min(seconds, max(0.0, error / speed - lag))
        error -= speed * saturated if saturated else 0.0
        error *= math.exp((saturated - seconds) / lag)
        position = end - math.copysign(error, end - position)
    else:
        trail = (end - start) / seconds * lag
        free = (
            end + trail * math.expm1(-seconds / lag) + (position - start) * math.exp(-seconds / lag)
        )
        position += min(max(free - position, -speed * seconds), speed * seconds)
    return position, min(max((end - position) / lag, -speed), speed)
