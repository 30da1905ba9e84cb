"""Plays one camera of a bag on the reader's topics, with /clock."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rclpy.node import Node
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros import serialization
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.bag_topics import camera_topics
from gaze_reader.ros.diagnostics import steady_timer
from gaze_reader.ros.node_settings import PlayerSettings
from gaze_reader.ros.parameters import Parameters
from gaze_reader.terminal import printable

_CHANNELS = {
    serialization.IMAGE: (Image, "image_raw"),
    serialization.COMPRESSED_IMAGE: (CompressedImage, "image_raw/compressed"),
    serialization.CAMERA_INFO: (CameraInfo, "camera_info"),
    serialization.JOINT_STATE: (JointState, "joint_states"),
}
_TICK = 0.01


class PlayerNode(Node):
    """It starts only when the images have a subscriber, so a short bag is not missed."""

    def __init__(self, **node_options: Any) -> None:
        super().__init__("gaze_bag", **node_options)
        self._settings = settings = Parameters(self, PlayerSettings)[PlayerSettings]
        if not settings.path:
            raise GazeReaderError("bag.path must name a bag")
        self._bag = Bag(Path(settings.path).expanduser())
        self.context.on_shutdown(self._bag.close)
        self._topics = camera_topics(self._bag, settings.topic)
        for damage in self._bag.damage:
            self.get_logger().warning(f"{printable(damage)}; playing what it holds")
        types = {self._bag.topics[topic].type for topic in self._topics}
        self._outputs = {kind: self.create_publisher(*_CHANNELS[kind], 10) for kind in types}
        self._time = self.create_publisher(Clock, "/clock", 1)
        self._playing = self._play()
        steady_timer(self, _TICK, lambda: next(self._playing, None))

    def _play(self) -> Iterator[None]:
        """Yields whenever there is nothing to do before the next tick."""
        cameras = [out for kind, out in self._outputs.items() if kind in serialization.IMAGE_TYPES]
        while not any(camera.get_subscription_count() for camera in cameras):
            yield
        while True:
            yield from self._play_once()
            if not self._settings.loop:
                break
        self.get_logger().info("the bag has ended")

    def _play_once(self) -> Iterator[None]:
        started, first = time.monotonic_ns(), None
        for entry in self._bag.entries(self._topics):
            if first is None:
                first = entry.nanoseconds
            while True:
                now = first + round((time.monotonic_ns() - started) * self._settings.rate)
                self._time.publish(
                    Clock(clock=Time(nanoseconds=min(now, entry.nanoseconds)).to_msg())
                )
                if now >= entry.nanoseconds:
                    break
                yield
            self._outputs[entry.type].publish(bytes(entry.data))
            if entry.type in serialization.IMAGE_TYPES:
                yield
        yield
