"""The simulated head as a node. It speaks only the topics that a real head and camera do."""

import math
from array import array
from typing import Any

import cv2
import numpy as np
from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import Header, String
from trajectory_msgs.msg import JointTrajectory

from gaze_reader import arrays
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.controller import unit_ray
from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings
from gaze_reader.ros import topics
from gaze_reader.ros.clock import SteadyTime
from gaze_reader.ros.commands import command_channel
from gaze_reader.ros.diagnostics import ERROR, OK, Diagnostics, Health
from gaze_reader.ros.images import decode
from gaze_reader.ros.messages import camera_info_message, image_message
from gaze_reader.ros.node_settings import CameraSettings, sibling_info_topic
from gaze_reader.ros.parameters import Parameters
from gaze_reader.ros.serialization import stamp_nanoseconds
from gaze_reader.sim.head import SimulatedHead, open_head
from gaze_reader.sim.settings import SimSettings

OPTICAL_FRAME = "camera_optical_frame"
_JPEG_QUALITY = 90


class SimNode(Node):
    """Takes its joint names, signs, command form and topics from the same profile as the reader."""

    def __init__(self, **node_options: Any) -> None:
        super().__init__("gaze_sim", **node_options)
        parameters = Parameters(self, SimSettings, HeadSettings, Mount, CameraSettings)
        self.head = head = parameters[HeadSettings]
        self.simulated = self.make_head(parameters[SimSettings], parameters[Mount])
        self._time, self._joints = SteadyTime(self), Joints(head)
        self._health = Health(OK, "running")
        camera = parameters[CameraSettings]
        image_topic = self.resolve_topic_name(camera.topic).removesuffix("/compressed")
        info_topic = camera.info_topic or sibling_info_topic(image_topic)
        self.images = self.create_publisher(Image, image_topic, 1)
        self.compressed = self.create_publisher(CompressedImage, f"{image_topic}/compressed", 1)
        self.camera_info = self.create_publisher(CameraInfo, info_topic, 1)
        self.joint_states = self.create_publisher(JointState, head.joint_states_topic, 10)
        if head.command != "none":
            self.create_subscription(*command_channel(head), self.obey, 10)
        self.create_subscription(String, topics.SIM_TEXT, self._show, 1)
        self.create_subscription(CompressedImage, topics.SIM_IMAGE, self._show, 1)
        self.create_timer(1 / self.simulated.settings.rate, self._tick)
        Diagnostics(self, lambda: {"camera": self._health})

    def make_head(self, settings: SimSettings, mount: Mount) -> SimulatedHead:
        return open_head(settings, mount)

    def obey(self, command: Any) -> None:
        """Like a real controller, ignore a command that lacks a joint."""
        self.simulated.advance(self._time.seconds())
        if isinstance(command, PointStamped):
            ray = unit_ray((command.point.x, command.point.y, command.point.z))
            if ray and self._joints.ever_heard:
                seen_from = self._joints.pose_at(stamp_nanoseconds(command.header.stamp))
                self.simulated.command(self.simulated.mount.aim(seen_from, ray))
        elif isinstance(command, JointTrajectory):
            for point in command.points[-1:]:
                seconds = stamp_nanoseconds(point.time_from_start) / 1e9
                self._go(command.joint_names, point.positions, seconds)
        elif isinstance(command, JointState):
            self._go(command.name, command.position, 0.0, command.velocity)
        else:
            self._go(self.head.order, command.data, 0.0)

    def _go(self, names: Any, positions: Any, seconds: float, speeds: Any = ()) -> None:
        if len(names) == len(positions) and set(names) == set(self.head.order):
            goal = self.head.pose(dict(zip(names, positions, strict=True)))
            given = {name: speed for name, speed in zip(names, speeds, strict=False) if speed > 0}
            self.simulated.command(
                goal, seconds, [given.get(n, math.inf) for n in self.head.ranges]
            )

    def _show(self, message: String | CompressedImage) -> None:
        try:
            if isinstance(message, String):
                self.simulated.show_text(message.data)
            else:
                self.simulated.show(decode(message))
        except GazeReaderError as error:
            self.get_logger().warning(str(error))

    def _tick(self) -> None:
        self.simulated.advance(self._time.seconds())
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=OPTICAL_FRAME)
        positions = self.head.positions(self.simulated.pose)
        self._joints.update(0.0, stamp_nanoseconds(header.stamp), positions, positions.values())
        self.publish_joints(
            JointState(
                header=Header(stamp=header.stamp),
                name=list(positions),
                position=list(positions.values()),
            )
        )
        try:
            frame = self.simulated.capture()
        except GazeReaderError as error:
            self._health = Health(ERROR, str(error))
        else:
            self._health = Health(OK, "running")
            self.publish_frame(header, frame)

    def publish_joints(self, state: JointState) -> None:
        self.joint_states.publish(state)

    def info_message(self, header: Header) -> CameraInfo:
        return camera_info_message(header, self.simulated.camera)

    def raw_message(self, header: Header, pixels: arrays.Image) -> Image:
        return image_message(header, pixels)

    def publish_frame(self, header: Header, frame: Frame) -> None:
        """An image is rendered only if someone subscribes to it."""
        self.camera_info.publish(self.info_message(header))
        if self.images.get_subscription_count():
            self.images.publish(self.raw_message(header, frame.image))
        if self.compressed.get_subscription_count():
            _, jpeg = cv2.imencode(".jpg", frame.image, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))
            data = array("B", np.asarray(jpeg).tobytes())
            self.compressed.publish(CompressedImage(header=header, format="jpeg", data=data))
