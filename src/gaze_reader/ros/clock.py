"""A node's time, made fit for measuring intervals."""

import time
from typing import Any

from rclpy.node import Node


class SteadyTime:
    """Nanoseconds that always rise: simulated time if the node uses it, else the steady clock.

    It starts at the node's own time. `rewinds` counts the times that simulated time went back.
    """

    def __init__(self, node: Node) -> None:
        self._clock: Any = node.get_clock()
        self._wall_offset = time.time_ns() - time.monotonic_ns()
        self._rewound_by = self._last = 0
        self._last_source = 0
        self.rewinds = 0

    def nanoseconds(self) -> int:
        if self._clock.ros_time_is_active:
            source = self._clock.now().nanoseconds
        else:
            source = time.monotonic_ns() + self._wall_offset
        if source < self._last_source:
            self._rewound_by += self._last_source - source
            self.rewinds += 1
        self._last_source = source
        self._last = max(self._last + 1, source + self._rewound_by)
        return self._last

    def lead(self) -> int:
        """Nanoseconds by which this is ahead of the node's clock, since that last jumped."""
        if self._clock.ros_time_is_active:
            return self._rewound_by
        return time.monotonic_ns() + self._wall_offset - time.time_ns()

    def seconds(self) -> float:
        return self.nanoseconds() / 1e9
