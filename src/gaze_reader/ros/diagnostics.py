"""A node's health on /diagnostics (REP 107), and in its log whenever a problem comes or goes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.timer import Timer

from gaze_reader.ros.topics import DIAGNOSTICS
from gaze_reader.terminal import printable

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
# Discovery takes a moment, and what it has yet to find is not worth a warning.
_QUIET_REPORTS = 2


@dataclass(frozen=True)
class Health:
    level: bytes
    message: str
    values: Mapping[str, object] = field(default_factory=dict)


def steady_timer(node: Node, seconds: float, callback: Callable[[], None]) -> Timer:
    """A timer that also runs while simulated time stands still."""
    return node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


class Diagnostics:
    """Calls `check` once a second. It returns the health of each of the node's parts by name."""

    def __init__(self, node: Node, check: Callable[[], Mapping[str, Health]]) -> None:
        self._node, self._check = node, check
        self._publisher = node.create_publisher(DiagnosticArray, DIAGNOSTICS, 10)
        self._logged: dict[str, str] = {}
        self._reports = 0
        steady_timer(node, 1.0, self.report)

    def report(self) -> None:
        self._reports += 1
        array = DiagnosticArray()
        array.header.stamp = self._node.get_clock().now().to_msg()
        for part, health in self._check().items():
            array.status.append(
                DiagnosticStatus(
                    level=health.level,
                    name=f"{self._node.get_fully_qualified_name().lstrip('/')}: {part}",
                    message=printable(health.message),
                    hardware_id=self._node.get_namespace(),
                    values=[KeyValue(key=k, value=str(v)) for k, v in health.values.items()],
                )
            )
            if self._reports > _QUIET_REPORTS:
                self._log(part, health)
        self._publisher.publish(array)

    def _log(self, part: str, health: Health) -> None:
        logger = self._node.get_logger()
        if health.level == OK:
            if self._logged.pop(part, None):
                logger.info(f"{part}: {printable(health.message)}")
        elif self._logged.get(part) != health.message:
            self._logged[part] = health.message
            logger.warning(f"{part}: {printable(health.message)}")
