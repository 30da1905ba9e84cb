"""The reading loop on live topics, worked in short slices so that services stay prompt."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.events import Event, Fixation
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.reader import Reader
from gaze_reader.ros import topics
from gaze_reader.ros.camera_input import CameraInput
from gaze_reader.ros.clock import SteadyTime
from gaze_reader.ros.config import values_of
from gaze_reader.ros.intake import Intake
from gaze_reader.ros.node_settings import CameraSettings
from gaze_reader.ros.parameters import Parameters
from gaze_reader.ros.serialization import CAMERA_INFO, JOINT_STATE, Entry

if TYPE_CHECKING:
    from gaze_reader.ros.recording import Recorder

_SLICE_SECONDS = 0.05
_REMEMBERED_FRAMES = 1024
_CLOCK_JUMP_NANOSECONDS = 20_000_000


class LiveReading:
    """Calls `tell` with each frame that is read and each event, and their header.

    The header's stamp is that of the joint state paired with the frame, so the head node and tf
    find the same pose whatever the camera's clock says. With no pose, it is the time of arrival.
    """

    def __init__(
        self,
        node: Node,
        parameters: Parameters,
        tell: Callable[[Frame | Event, Header], None],
        after_slice: Callable[[], None],
        recorder: "Recorder | None",
    ) -> None:
        self._node, self._tell, self._after_slice, self._recorder = (
            node,
            tell,
            after_slice,
            recorder,
        )
        self._head, self._camera_settings = parameters[HeadSettings], parameters[CameraSettings]
        options, loop, mount = (
            parameters[ReadingOptions],
            parameters[LoopSettings],
            parameters[Mount],
        )
        loop = replace(loop, fixed_camera=loop.fixed_camera or self._head.command == "none")
        self.intake = Intake(
            Reader(options, loop, mount), self._head, self._camera_settings.rectified
        )
        self.camera: CameraInput | None = None
        self.latencies: deque[float] = deque(maxlen=300)
        self._time, self._rewinds = SteadyTime(node), 0
        self._image: Entry | None = None
        self._others: deque[Entry] = deque(maxlen=200)
        self._stamps: dict[float, int] = {}
        self._header = Header()
        self._arrived = 0.0
        self._unanswered_since: float | None = None
        self._more_work = node.create_guard_condition(self._work)
        self._note(parameters=values_of(options, loop, mount, self._head, self._camera_settings))

    def start(self) -> None:
        """Subscribe, and carry on with the scene."""
        if self.camera is None:
            self._joint_states = topics.Mailbox(
                self._node, JointState, self._head.joint_states_topic, 50
            )
            self.camera = CameraInput(self._node, self._camera_settings, self._on_image)
            self._more_work.trigger()

    def stop(self) -> None:
        """Unsubscribe, so that a paused reader costs the camera nothing."""
        if self.camera is not None:
            self.camera.close()
            self._joint_states.close()
            self.camera = self._image = None

    def close(self) -> None:
        self.stop()
        self._node.destroy_guard_condition(self._more_work)
        self._note_progress("stop")
        # The executor holds on to our callbacks, and so to us, until its next round.
        del self.intake

    def forget(self) -> None:
        self._image = None
        self._note_progress("forget")
        self.intake.forget()

    def record(self, topic: str, message_type: str, data: bytes) -> None:
        if self._recorder:
            self._recorder.write(Entry(topic, message_type, self._time.nanoseconds(), data))

    def _note(self, **note: object) -> None:
        if self._recorder:
            self._recorder.note(self._time.nanoseconds(), **note)

    def _note_progress(self, action: str) -> None:
        intake = self.intake
        self._note(**{action: intake.event_count}, busy=intake.busy, checksum=intake.checksum)

    def _on_image(self, topic: str, message_type: str, data: bytes) -> None:
        assert self.camera
        self._arrived = time.monotonic()
        self._time.nanoseconds()
        if self._time.rewinds != self._rewinds:
            # A bag has looped: what follows is no continuation of this scene.
            self._rewinds = self._time.rewinds
            self.forget()
        if abs((lead := self._time.lead()) - self.intake.clock_lead) > _CLOCK_JUMP_NANOSECONDS:
            self.intake.clock_lead = lead
            self._note(clock_lead=lead)
        for mailbox, kind in ((self._joint_states, JOINT_STATE), (self.camera.info, CAMERA_INFO)):
            self._others += (
                Entry(mailbox.topic, kind, self._time.nanoseconds(), d) for d in mailbox.take()
            )
        self._image = Entry(topic, message_type, self._time.nanoseconds(), data)
        if not self.intake.busy:
            self._work()

    def _work(self) -> None:
        if self.camera is None:
            return
        if not self.intake.busy and self._image:
            self._start_frame(self._image)
        deadline = time.monotonic() + _SLICE_SECONDS
        for event in self.intake.events():
            self._tell(event, self._header_of(event))
            if isinstance(event, Fixation) and self._unanswered_since is not None:
                self.latencies.append(time.monotonic() - self._unanswered_since)
                self._unanswered_since = None
            if time.monotonic() > deadline:
                break
        if self.intake.busy or self._image:
            self._more_work.trigger()
        self._after_slice()

    def _start_frame(self, image: Entry) -> None:
        intake, previous = self.intake, self.intake.frame
        for entry in (*self._others, image):
            if self._recorder:
                self._recorder.write(entry)
            intake.give(entry)
        self._others.clear()
        self._image, self._unanswered_since = None, self._arrived
        if intake.frame is None or intake.frame is previous:
            return
        stamp = (
            intake.joints.stamp if intake.frame.pose else self._node.get_clock().now().nanoseconds
        )
        self._stamps[intake.frame.time] = stamp
        if len(self._stamps) > _REMEMBERED_FRAMES:
            del self._stamps[next(iter(self._stamps))]
        self._header = self._stamped(stamp)
        self._tell(intake.frame, self._header)

    def _header_of(self, event: Event) -> Header:
        """A fixation may have been chosen on an earlier frame than the newest."""
        stamp = self._stamps.get(event.time) if isinstance(event, Fixation) else None
        return self._header if stamp is None else self._stamped(stamp)

    def _stamped(self, stamp: int) -> Header:
        return Header(stamp=Time(nanoseconds=max(0, stamp)).to_msg(), frame_id=self.intake.frame_id)
