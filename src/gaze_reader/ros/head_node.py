"""The head node: fixations in, safe commands out."""

from contextlib import suppress
from typing import Any

from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from rclpy.publisher import Publisher
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.controller import Controller
from gaze_reader.head.forms import Target
from gaze_reader.head.limits import HeadSettings
from gaze_reader.head.look_at import DeadReckoning
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.ros import topics
from gaze_reader.ros.clock import SteadyTime
from gaze_reader.ros.commands import command_channel, command_message, target_message
from gaze_reader.ros.diagnostics import ERROR, OK, WARN, Diagnostics, Health
from gaze_reader.ros.parameters import Parameters
from gaze_reader.ros.serialization import JOINT_STATE, deserialize, stamp_nanoseconds
from gaze_reader.settings import Settings

# States of the reader in which the head gets no commands.
HALTING_STATES = ("inactive", "paused")
_IDLE_PERIOD = 0.2


class HeadNode(Node):
    GROUPS: tuple[type[Settings], ...] = (HeadSettings, Mount, LoopSettings)

    def __init__(self, **node_options: Any) -> None:
        super().__init__("gaze_head", **node_options)
        self.parameters = parameters = Parameters(self, *self.GROUPS)
        parameters.refuse_lost_limits()
        self.head = head = parameters[HeadSettings]
        self.controller = Controller(head, parameters[Mount])
        self.fixed = head.command == "none" or parameters[LoopSettings].fixed_camera
        if self.fixed:
            return
        self._time = SteadyTime(self)
        self._reckoning = DeadReckoning(head, parameters[Mount], self._time.seconds())
        self._reader_state = self._optical_frame = ""
        self._commands: Publisher = self.create_publisher(*command_channel(head), 10)
        self._joint_states = topics.Mailbox(self, JointState, head.joint_states_topic, depth=50)
        self.create_subscription(String, topics.STATE, self._on_reader_state, topics.latched(10))
        self.create_subscription(
            PointStamped, topics.FIXATION, self._on_fixation, topics.best_effort(10)
        )
        self.create_timer(min(_IDLE_PERIOD, head.timeout / 2), self._step)
        self._moving_timer = self.create_timer(1 / head.rate, self._step)
        Diagnostics(self, lambda: {"head": self.health()})

    def go_to(self, goal: Pose) -> None:
        """Move with every safeguard of a fixation. Call it from the node's own thread."""
        self.controller.go_to(self.listen(), goal)
        self._step()

    def listen(self) -> float:
        """Take in the joint states that have come, and return the time."""
        now = self._time.seconds()
        for data in self._joint_states.take():
            with suppress(GazeReaderError):
                state = deserialize(data, JOINT_STATE)
                stamp = stamp_nanoseconds(state.header.stamp)
                self.controller.joints.update(now, stamp, state.name, state.position.tolist())
        return now

    @property
    def _blind(self) -> bool:
        return self.head.command == "look_at" and not self.controller.joints.ever_heard

    def _on_reader_state(self, state: String) -> None:
        self._reader_state = state.data
        if state.data == "wrong way":
            self.controller.stop_for_good()
        if state.data in HALTING_STATES or self.controller.held:
            self.controller.reset()
            self._reckoning.halt()

    def _on_fixation(self, fixation: PointStamped) -> None:
        if self._reader_state in HALTING_STATES or self.controller.held:
            return
        now, stamp = self.listen(), stamp_nanoseconds(fixation.header.stamp)
        point = (fixation.point.x, fixation.point.y, fixation.point.z)
        self._optical_frame = fixation.header.frame_id
        if self._blind:
            self._reckoning.look(stamp, point)
        else:
            self.controller.look(now, stamp, point)
        self._step()

    def _step(self) -> None:
        now, controller, reckoning = self.listen(), self.controller, self._reckoning
        if not self._commands.get_subscription_count():
            # A goal that nobody heard must not count as standing, or it would never be sent again.
            controller.halt()
            reckoning.halt()
        clock = self.get_clock().now().nanoseconds
        command = reckoning.step(now, clock) if self._blind else controller.step(now)
        if isinstance(command, Target):
            self._commands.publish(target_message(command, self._optical_frame))
        elif command:
            self._commands.publish(command_message(self.head, command))
        if not (reckoning if self._blind else controller).moving:
            self._moving_timer.cancel()
        elif self._moving_timer.is_canceled():
            self._moving_timer.reset()

    def health(self) -> Health:
        now, controller = self.listen(), self.controller
        if controller.joints.pose(now) is None and not self._blind:
            return Health(ERROR, f"{self._why_no_pose()}; the head stays still")
        values = {name: f"{at:.3f}" for name, at in controller.joints.positions.items()}
        if controller.fault:
            return Health(ERROR, f"stopped: {controller.fault.value}", values)
        if not self._commands.get_subscription_count():
            return Health(WARN, f"no controller listens on {self._commands.topic_name}", values)
        if self._reader_state in HALTING_STATES:
            return Health(OK, f"held: the reader is {self._reader_state}", values)
        if controller.monitor.lost and not self._blind:
            waited = now - max(controller.monitor.lost_at, controller.joints.heard_since)
            if waited > 3 * self.head.timeout:
                return Health(WARN, "something else moves the head; it gets no commands", values)
            return Health(OK, "waiting for the head to stand", values)
        return Health(OK, "moving" if controller.moving else "still", values)

    def _why_no_pose(self) -> str:
        joints, topic = self.controller.joints, self._joint_states.topic
        if joints.ever_heard:
            return f"joint states on {topic} are stale"
        if joints.names_heard:
            wanted = f"{self.head.pan_joint} and {self.head.tilt_joint}"
            heard = ", ".join(sorted(joints.names_heard))
            return f"no positions of {wanted} on {topic}; it has {heard}"
        others = topics.published_topics(self, JOINT_STATE)
        return f"no joint states on {topic}; topics that have joint states: {others}"
