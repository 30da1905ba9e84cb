"""The live view as a node. It subscribes only while a browser is watching."""

import json
import time
from array import array
from contextlib import ExitStack
from typing import Any

import cv2
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros import topics
from gaze_reader.ros.diagnostics import OK, WARN, steady_timer
from gaze_reader.ros.images import decode
from gaze_reader.ros.parameters import Parameters
from gaze_reader.view.server import ViewServer
from gaze_reader.view.settings import ViewSettings

_LEVELS = {OK: "ok", WARN: "warning"}
_SILENT_SECONDS = 4.0
_JPEG_QUALITY = 80


class ViewNode(Node):
    def __init__(self, **node_options: Any) -> None:
        # rclpy also destroys a node whose constructor failed, as when the port is taken.
        self._serving = ExitStack()
        super().__init__("gaze_view", **node_options)
        self._watched = False
        self._listening: list[Subscription] = []
        self._reports: dict[str, tuple[float, dict[str, Any]]] = {}
        self._pixels = b""
        self._sim_text = self.create_publisher(String, topics.SIM_TEXT, 1)
        self._sim_image = self.create_publisher(CompressedImage, topics.SIM_IMAGE, 1)
        self._viewers_changed = self.create_guard_condition(self._resubscribe)
        self._timer = steady_timer(self, 0.5, self._show_health)
        self._timer.cancel()
        self._server = ViewServer(Parameters(self, ViewSettings)[ViewSettings], self)
        self._serving.callback(self._server.close)
        self.url = self._server.url
        self.get_logger().info(f"the live view is at {self.url}")

    def set_watched(self, watched: bool) -> None:
        self._watched = watched
        self._viewers_changed.trigger()

    def show(self, page: str | bytes) -> None:
        if not self._sim_text.get_subscription_count():
            raise GazeReaderError("No simulated head is running.")
        if isinstance(page, str):
            self._sim_text.publish(String(data=page))
        else:
            self._sim_image.publish(CompressedImage(format="jpeg", data=array("B", page)))

    def destroy_node(self) -> None:
        self._serving.close()
        super().destroy_node()

    def _resubscribe(self) -> None:
        """Start afresh, since the server forgets what it was told when its last viewer goes."""
        while self._listening:
            self.destroy_subscription(self._listening.pop())
        self._timer.cancel()
        self._reports, self._pixels = {}, b""
        if self._watched:
            self._timer.reset()
            self._listening = [
                self.create_subscription(Image, topics.DEBUG_IMAGE, self._on_picture, 1),
                self.create_subscription(String, topics.BELIEF, self._on_belief, 1),
                self.create_subscription(String, topics.STATE, self._on_state, topics.latched(1)),
                self.create_subscription(DiagnosticArray, topics.DIAGNOSTICS, self._on_health, 20),
            ]

    def _on_picture(self, message: Image) -> None:
        # A resting reader sends the same picture again and again.
        if (pixels := bytes(message.data)) != self._pixels:
            self._pixels = pixels
            _, jpeg = cv2.imencode(
                ".jpg", decode(message), (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY)
            )
            self._server.update(picture=jpeg.tobytes())

    def _on_belief(self, message: String) -> None:
        self._server.update(**json.loads(message.data))

    def _on_state(self, message: String) -> None:
        self._server.update(state=message.data)

    def _on_health(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self.get_namespace():
                report = {
                    "name": status.name.rpartition("/")[2],
                    "level": _LEVELS.get(status.level, "error"),
                    "message": status.message,
                    "values": [(pair.key, pair.value) for pair in status.values],
                }
                self._reports[status.name] = (time.monotonic(), report)

    def _show_health(self) -> None:
        silent = {"level": "silent", "message": "no longer reported", "values": []}
        health = [
            report | silent if time.monotonic() - heard > _SILENT_SECONDS else report
            for _, (heard, report) in sorted(self._reports.items())
        ]
        self._server.update(health=health, simulator=self._sim_text.get_subscription_count() > 0)
