"""The simulated head with the faults of real drivers. As a program: ros_faults.py FAULT..."""

import itertools
import math
import random
import sys
from array import array
from contextlib import suppress

import cv2
from camera_encodings import BAYER, PLAIN, YUV, image_fields
from rclpy.duration import Duration
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header

from gaze_reader.ros.executables import interrupt_once
from gaze_reader.ros.process import Process
from gaze_reader.ros.sim_node import SimNode
from gaze_reader.ros.topics import best_effort

ENCODINGS = PLAIN + YUV + BAYER
STAMP_ERRORS = {
    "past_stamps": lambda _: -1.0,
    "future_stamps": lambda _: 1.0,
    "shuffled_stamps": lambda generator: generator.uniform(-1, 1),
}
FAULTS = [
    *ENCODINGS,
    *STAMP_ERRORS,
    *("padded_rows", "wrong_step", "compressed", "best_effort", "no_info", "zero_info"),
    *("identity_info", "usb_cam_info", "crowded_joints", "doubled_joints", "no_joints", "stuck"),
]


class FaultySim(SimNode):
    """`faults` may be changed while it runs. `commands` are those that it has received."""

    def __init__(self, *faults, **node_options):
        super().__init__(**node_options)
        assert set(faults) <= set(FAULTS), faults
        self.faults, self.commands, self._random = set(faults), [], random.Random(0)
        self._plugged = None

    def obey(self, command):
        self.commands.append(command)
        if "stuck" not in self.faults:
            super().obey(command)

    def publish_joints(self, state):
        if "crowded_joints" in self.faults:
            self.joint_states.publish(JointState(name=["wheel"], position=[3.0]))
            state.name = ["arm", *reversed(state.name)]
            state.position = [math.nan, *reversed(state.position)]
            state.velocity = [math.nan] * len(state.name)
        if "doubled_joints" in self.faults:
            self.joint_states.publish(JointState(name=state.name, position=[0.0] * len(state.name)))
        if "no_joints" not in self.faults:
            super().publish_joints(state)

    def publish_frame(self, header, frame):
        self._plug_camera()
        if "unplugged" in self.faults:
            return
        for fault in self.faults & set(STAMP_ERRORS):
            error = Duration(seconds=STAMP_ERRORS[fault](self._random))
            header = Header(stamp=(Time.from_msg(header.stamp) + error).to_msg(), frame_id="lens")
        super().publish_frame(header, frame)

    def info_message(self, header):
        info = CameraInfo() if "zero_info" in self.faults else super().info_message(header)
        if "identity_info" in self.faults:
            info.k = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]
        if "usb_cam_info" in self.faults:
            # What usb_cam's stock config/camera_info.yaml says of whatever camera is plugged in.
            info.k = [438.783367, 0.0, 305.593336, 0.0, 437.302876, 243.738352, 0.0, 0.0, 1.0]
            info.distortion_model = "plumb_bob"
            info.d = [-0.361976, 0.110510, 0.001014, 0.000505, 0.0]
        return info

    def raw_message(self, header, pixels):
        if not self.faults & {*ENCODINGS, "padded_rows", "wrong_step"}:
            return super().raw_message(header, pixels)
        encoding = min(self.faults & set(ENCODINGS), default="bgr8")
        bgr = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR) if pixels.ndim == 2 else pixels
        fields = image_fields(bgr, encoding, padding=64 * ("padded_rows" in self.faults))
        fields["step"] = fields["width"] if "wrong_step" in self.faults else fields["step"]
        return Image(header=header, **fields | {"data": array("B", fields["data"].tobytes())})

    def _plug_camera(self):
        """Make the camera's publishers anew, as a restarted driver does, when its faults change."""
        wanted = self.faults & {"best_effort", "compressed", "no_info", "unplugged"}
        if wanted == self._plugged:
            return
        if self._plugged is None:
            self._topics = self.images.topic_name, self.camera_info.topic_name
        self._plugged = wanted
        self.destroy_publisher(self.images)
        self.destroy_publisher(self.camera_info)
        images, info = self._topics
        qos = best_effort(1) if "best_effort" in wanted else 1
        self.images = self.create_publisher(
            Image, "elsewhere" if wanted & {"compressed", "unplugged"} else images, qos
        )
        self.camera_info = self.create_publisher(
            CameraInfo, "no_info" if "no_info" in wanted else info, qos
        )


if __name__ == "__main__":
    interrupt_once()
    faults = itertools.takewhile(lambda argument: argument != "--ros-args", sys.argv[1:])
    with suppress(KeyboardInterrupt), Process(sys.argv[1:]) as process:
        process.spin(process.create(FaultySim, *faults))
        process.wait()
