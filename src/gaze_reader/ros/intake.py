"""Serialised messages in, reading events out. The reader node and `replay` both go through here,
which is why a recording replays to the same events."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gaze_reader.arrays import Image
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.frames import Frame
from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings
from gaze_reader.media.bit_depth import BitDepth
from gaze_reader.reading.events import Event, TextBlock, Word
from gaze_reader.reading.reader import Reader
from gaze_reader.ros.camera_info import camera_of, is_rectified_topic
from gaze_reader.ros.images import decode
from gaze_reader.ros.serialization import (
    CAMERA_INFO,
    JOINT_STATE,
    Entry,
    deserialize,
    stamp_nanoseconds,
)


class Intake:
    """Each image is paired with the newest calibration and pose, and never waits for either.

    Header stamps are not trusted: a frame's time is when it arrived. A message that cannot be used
    is skipped, and `problems` keeps the reason, by message type, until a good one comes.

    Entries' times always rise, and are `clock_lead` nanoseconds ahead of the ROS clock, on which
    words and blocks are stamped. `checksum` sums up the kinds and texts of the events so far.
    """

    def __init__(self, reader: Reader, head: HeadSettings, rectified: bool = False) -> None:
        self.reader = reader
        self.joints = Joints(head)
        self.frame: Frame | None = None
        self.frame_id = ""
        self.calibration: Camera | None = None
        self.problems: dict[str, str] = {}
        self.event_count = self.checksum = self.clock_lead = 0
        self.ever_decoded = False
        self._work: Iterator[Event] | None = None
        self._image_type = self._info_topic = ""
        self._origin: int | None = None
        self._ros_origin = 0
        self._contradicted: Camera | None = None
        self._was_contradicted = False
        self._rectified = rectified
        self._info: Entry | None = None
        self._bit_depth = BitDepth()

    @property
    def busy(self) -> bool:
        """Whether the newest frame may have more `events`. Take them all before the next image."""
        return self._work is not None

    def seconds(self, nanoseconds: int) -> float:
        if self._origin is None:
            self._origin = nanoseconds
        return (nanoseconds - self._origin) / 1e9

    def give(self, entry: Entry) -> None:
        try:
            self._take(entry)
        except GazeReaderError as error:
            self.problems[entry.type] = f"{entry.topic}: {error}"
        else:
            if entry.type == JOINT_STATE:
                self.problems.pop(entry.type, None)

    def events(self, until_count: float = math.inf) -> Iterator[Event]:
        """The newest frame's events. The caller may stop at any one and come back for the rest."""
        while self._work is not None and self.event_count < until_count:
            try:
                event = next(self._work)
            except StopIteration:
                self._work = None
                self._notice_wrong_calibration()
            except GazeReaderError as error:
                self._work = None
                self.problems[self._image_type] = str(error)
            else:
                self.event_count += 1
                summary = type(event).__name__ + getattr(event, "text", "")
                self.checksum = zlib.crc32(summary.encode(), self.checksum)
                if isinstance(event, Word | TextBlock):
                    stamp = (self._ros_origin + round(event.stamp * 1e9)) / 1e9
                    event = replace(event, stamp=stamp)
                yield event

    def finish(self) -> Iterator[Event]:
        """No more messages will come."""
        yield from self.events()
        self._work = self.reader.finish()
        yield from self.events()

    def camera(self) -> Camera:
        """The newest frame's calibration, or what is assumed without one."""
        assert self.frame
        if self.frame.camera:
            return self.frame.camera
        height, width = self.frame.image.shape[:2]
        return Camera.from_field_of_view(width, height, self.reader.settings.field_of_view)

    def picture(self) -> Image:
        """The view being read with the gaze drawn on it, or else the newest frame."""
        assert self.frame
        annotated = self.reader.annotated_view()
        return self.frame.image if annotated is None else annotated

    def forget(self) -> None:
        self._work = None
        self.reader.forget()

    def _decode(self, message: object, preview: bool) -> Image:
        pixels = decode(message, preview, self._bit_depth)
        self.ever_decoded = True
        self.problems.pop(self._image_type, None)
        return pixels

    def _notice_wrong_calibration(self) -> None:
        """The reader drops it for one scene; here it stays dropped until another one comes."""
        is_wrong = self.reader.state.wrong_calibration
        if is_wrong and not self._was_contradicted and self.calibration:
            self._contradicted, self.calibration = self.calibration, None
            self.problems[CAMERA_INFO] = (
                f"{self._info_topic}: the images contradict this calibration, so it was dropped; "
                "calibrate the camera, or set field_of_view"
            )
        self._was_contradicted = is_wrong

    def _calibrate(self, rectified: bool) -> None:
        """Take up a new CameraInfo. What it means depends on the images that it goes with."""
        info, self._info = self._info, None
        if info is None:
            return
        try:
            camera = camera_of(deserialize(info.data, CAMERA_INFO), rectified)
            if camera is None or camera != self._contradicted:
                self.calibration, self._contradicted = camera, None
                self.problems.pop(CAMERA_INFO, None)
        except GazeReaderError as error:
            self.calibration = None
            self.problems[CAMERA_INFO] = f"{info.topic}: {error}; reading without a calibration"

    def _take(self, entry: Entry) -> None:
        message, now = deserialize(entry.data, entry.type), self.seconds(entry.nanoseconds)
        if entry.type == JOINT_STATE:
            stamp = stamp_nanoseconds(message.header.stamp)
            self.joints.update(now, stamp, message.name, message.position.tolist())
        elif entry.type == CAMERA_INFO:
            self._info, self._info_topic = entry, entry.topic
        else:
            self._calibrate(self._rectified or is_rectified_topic(entry.topic))
            image, preview = (partial(self._decode, message, small) for small in (False, True))
            self.frame = Frame(image, now, self.calibration, self.joints.pose(now), preview)
            self.frame_id, self._image_type = message.header.frame_id, entry.type
            self._ros_origin = (self._origin or 0) - self.clock_lead
            self._work = self.reader.step(self.frame)
