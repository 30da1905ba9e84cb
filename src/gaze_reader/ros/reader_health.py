"""What the reader says about itself and its camera on /diagnostics."""

import time

import numpy as np
from rclpy.node import Node

from gaze_reader.ros.diagnostics import ERROR, OK, WARN, Health
from gaze_reader.ros.live_reading import LiveReading
from gaze_reader.ros.serialization import CAMERA_INFO
from gaze_reader.ros.unread import HEAD_TROUBLE, ILLEGIBLE, why_out_of_sight


class ReaderHealth:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._counted, self._counted_at = 0, time.monotonic()

    def check(self, state: str, live: LiveReading | None) -> dict[str, Health]:
        if live is None or live.camera is None:
            return {"reader": Health(OK, state)}
        return {"camera": self._camera(live), "reader": self._reader(state, live)}

    def _camera(self, live: LiveReading) -> Health:
        assert live.camera
        camera, intake, now = live.camera, live.intake, time.monotonic()
        rate = max(0, camera.count - self._counted) / (now - self._counted_at)
        self._counted, self._counted_at = camera.count, now
        values = {"topic": camera.topic, "frame rate (Hz)": f"{rate:.1f}"}
        if silence := camera.silence():
            return Health(ERROR, silence, values)
        if intake.problems:
            level = WARN if set(intake.problems) == {CAMERA_INFO} else ERROR
            return Health(level, "; ".join(intake.problems.values()), values)
        if intake.calibration is None and not intake.reader.settings.fixed_camera:
            assumed = f"assuming a field_of_view of {intake.reader.settings.field_of_view} rad"
            return Health(WARN, f"no calibration on {camera.info.topic}; {assumed}", values)
        return Health(OK, "images are coming", values)

    def _reader(self, state: str, live: LiveReading) -> Health:
        reader = live.intake.reader.state
        values: dict[str, object] = {
            "head": reader.head,
            "words in scene": reader.words,
            "unreadable blocks": reader.unreadable,
        }
        if live.latencies:
            median, p95 = 1000 * np.percentile(live.latencies, (50, 95))
            values |= {"latency median (ms)": f"{median:.1f}", "latency p95 (ms)": f"{p95:.1f}"}
        if not self._node.get_clock().now().nanoseconds:
            return Health(ERROR, "use_sim_time is set, but nothing comes on /clock", values)
        if reader.head in HEAD_TROUBLE:
            level = ERROR if reader.head == "wrong way" else WARN
            return Health(level, HEAD_TROUBLE[reader.head], values)
        if reader.unreadable:
            return Health(WARN, why_out_of_sight(live.intake) or ILLEGIBLE, values)
        return Health(OK, state, values)
