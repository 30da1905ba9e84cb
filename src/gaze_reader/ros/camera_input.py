"""The newest image from a camera, whatever its transport and reliability."""

import time
from collections.abc import Callable
from functools import partial

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from gaze_reader.ros import topics
from gaze_reader.ros.diagnostics import steady_timer
from gaze_reader.ros.node_settings import CameraSettings, sibling_info_topic
from gaze_reader.ros.serialization import COMPRESSED_IMAGE, IMAGE, IMAGE_TYPES

_MATCH_PERIOD = 0.25
_SILENT_SECONDS = 3.0


class CameraInput:
    """Calls `on_image(topic, type, serialised image)`. The queue holds one image, the newest.

    A reliable subscription never hears a best-effort camera, and a best-effort one loses large
    frames, so the subscription is made again whenever the camera turns out to be otherwise.
    """

    def __init__(
        self, node: Node, settings: CameraSettings, on_image: Callable[[str, str, bytes], None]
    ) -> None:
        self._node, self._settings, self._on_image = node, settings, on_image
        self._raw = node.resolve_topic_name(settings.topic).removesuffix("/compressed")
        self._compressed = (
            _remapped(node, f"{settings.topic}/compressed") or f"{self._raw}/compressed"
        )
        if self._raw == node.resolve_topic_name(settings.topic, only_expand=True):
            beside = sibling_info_topic(self._compressed)
        else:
            beside = sibling_info_topic(self._raw)
        info_topic = settings.info_topic or _remapped(node, "camera_info") or beside
        self.info = topics.Mailbox(node, CameraInfo, info_topic)
        self.topic, self.count = self._raw, 0
        self._heard_at = -_SILENT_SECONDS
        self._subscriptions: dict[tuple[str, bool], Subscription] = {}
        self._chosen = self._choose()
        self._match()
        self._timer = steady_timer(node, _MATCH_PERIOD, self._match)

    def close(self) -> None:
        self._node.destroy_timer(self._timer)
        self.info.close()
        for subscription in self._subscriptions.values():
            self._node.destroy_subscription(subscription)

    def silence(self) -> str:
        """Why nothing is being read, if no image has come lately."""
        if self.count and time.monotonic() - self._heard_at < _SILENT_SECONDS:
            return ""
        if self._node.count_publishers(self.topic):
            return f"no images on {self.topic}, though it has a publisher; check the camera"
        others = topics.published_topics(self._node, *IMAGE_TYPES)
        return f"no images on {self.topic}; topics that have images: {others}"

    def _choose(self) -> tuple[str, bool]:
        """The topic to subscribe to, and whether reliably."""
        node, transport = self._node, self._settings.transport
        if transport == "auto":
            only_compressed = node.count_publishers(self._compressed) and not node.count_publishers(
                self._raw
            )
            transport = "compressed" if only_compressed else "raw"
        topic = self._compressed if transport == "compressed" else self._raw
        if self._settings.reliability != "auto":
            return topic, self._settings.reliability == "reliable"
        offered = {p.qos_profile.reliability for p in node.get_publishers_info_by_topic(topic)}
        return topic, offered == {ReliabilityPolicy.RELIABLE}

    def _match(self) -> None:
        self._chosen = self.topic, reliable = chosen = self._choose()
        if chosen not in self._subscriptions:
            self._subscriptions[chosen] = self._node.create_subscription(
                Image if self.topic == self._raw else CompressedImage,
                self.topic,
                partial(self._receive, chosen),
                QoSProfile(depth=1) if reliable else topics.best_effort(1),
                raw=True,
            )

    def _receive(self, source: tuple[str, bool], data: bytes) -> None:
        if source == self._chosen and len(self._subscriptions) > 1:
            # The others were kept until now so that no image fell between the two.
            for other in [key for key in self._subscriptions if key != source]:
                self._node.destroy_subscription(self._subscriptions.pop(other))
        self.count, self._heard_at = self.count + 1, time.monotonic()
        self._on_image(source[0], IMAGE if source[0] == self._raw else COMPRESSED_IMAGE, data)


def _remapped(node: Node, name: str) -> str:
    """What `name` is remapped to, or nothing."""
    resolved = node.resolve_topic_name(name)
    return "" if resolved == node.resolve_topic_name(name, only_expand=True) else str(resolved)
