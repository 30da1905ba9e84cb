"""Topic names, their quality of service, and subscriptions that are read on demand."""

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from gaze_reader.ros.node_settings import FIXATION_TOPIC

FIXATION = FIXATION_TOPIC
WORDS = "gaze_reader/words"
BLOCKS = "gaze_reader/blocks"
TEXT = "gaze_reader/text"
STATE = "gaze_reader/state"
DEBUG_IMAGE = "gaze_reader/debug_image"
BELIEF = "gaze_reader/belief"
MARKERS = "gaze_reader/markers"
SIM_TEXT = "gaze_reader/sim/text"
SIM_IMAGE = "gaze_reader/sim/image"
DIAGNOSTICS = "/diagnostics"


def latched(depth: int) -> QoSProfile:
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def best_effort(depth: int) -> QoSProfile:
    """As a subscription's profile, it hears reliable and best-effort publishers alike."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def published_topics(node: Node, *types: str) -> str:
    """The topics of these types that someone publishes, listed for a message to the user."""
    names = [
        name
        for name, kinds in node.get_topic_names_and_types()
        if set(kinds) & set(types)
        and node.count_publishers(name)
        and not name.endswith((DEBUG_IMAGE, SIM_IMAGE))
    ]
    return ", ".join(sorted(names)) or "none"


class _NeverWoken(MutuallyExclusiveCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class Mailbox:
    """A subscription that never wakes the executor; its owner empties it when it has a use for it.

    A wake-up costs 0.6 ms, so joint states at 100 Hz would take 6% of a core in each node.
    """

    def __init__(self, node: Node, message_type: type, topic: str, depth: int = 1) -> None:
        self._node = node
        self._subscription = node.create_subscription(
            message_type, topic, lambda _: None, best_effort(depth), callback_group=_NeverWoken()
        )
        self.topic: str = self._subscription.topic_name

    def take(self) -> Iterator[bytes]:
        """The serialised messages that came since the last call, oldest first."""
        handle = self._subscription.handle
        with handle:
            while taken := handle.take_message(self._subscription.msg_type, True):
                yield taken[0]

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)
