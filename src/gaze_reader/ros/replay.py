"""Read a bag offline, as fast as the reader can, with the same result every time."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.events import Event
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.reader import Reader
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.bag_topics import camera_topics
from gaze_reader.ros.config import build
from gaze_reader.ros.environment import return_freed_memory
from gaze_reader.ros.intake import Intake
from gaze_reader.ros.node_settings import CameraSettings
from gaze_reader.ros.recording import NOTES_TOPIC, read_note, recorded_parameters
from gaze_reader.ros.serialization import IMAGE_TYPES


class Replay:
    """Iterate for each frame followed by its events. `parameters` override a recording's own.

    Each time that the recorded node was configured again, a new reader takes over, as it did then.
    Afterwards, `problems` lists why any messages were skipped.
    """

    def __init__(
        self, bag: Bag, topic: str = "", parameters: Mapping[str, Any] | None = None
    ) -> None:
        self._bag, self._overrides = bag, dict(parameters or {})
        recorded = recorded_parameters(bag)
        head = build(HeadSettings, recorded | self._overrides)
        self._topics = camera_topics(bag, topic, head.joint_states_topic)
        self.frame_count = sum(
            bag.topics[name].messages
            for name in self._topics
            if bag.topics[name].type in IMAGE_TYPES
        )
        self.intake = self._new_intake(recorded)
        self.problems: dict[str, str] = {}

    def _new_intake(self, recorded: dict[str, Any]) -> Intake:
        values = recorded | self._overrides
        reader = Reader(
            build(ReadingOptions, values), build(LoopSettings, values), build(Mount, values)
        )
        return Intake(reader, build(HeadSettings, values), build(CameraSettings, values).rectified)

    def __iter__(self) -> Iterator[Frame | Event]:
        intake, stopped = self.intake, False
        for entry in self._bag.entries([*self._topics, NOTES_TOPIC]):
            if entry.topic == NOTES_TOPIC:
                note = read_note(entry)
                if "parameters" in note and stopped:
                    intake = self.intake = self._new_intake(note["parameters"])
                    stopped = False
                    return_freed_memory()
                elif "stop" in note:
                    yield from _catch_up(intake, note, note["stop"])
                    stopped = True
                elif "forget" in note:
                    yield from _catch_up(intake, note, note["forget"])
                    intake.forget()
                intake.clock_lead = note.get("clock_lead", intake.clock_lead)
            elif stopped:
                continue
            elif entry.type in IMAGE_TYPES:
                yield from intake.events()
                previous = intake.frame
                intake.give(entry)
                if intake.frame is not None and intake.frame is not previous:
                    yield intake.frame
            else:
                intake.give(entry)
            self.problems |= intake.problems
        if stopped:
            return
        yield from intake.finish()
        self.problems |= intake.problems
        unreadable = [intake.problems[kind] for kind in IMAGE_TYPES if kind in intake.problems]
        if unreadable and not intake.ever_decoded:
            raise GazeReaderError(f"no image in {self._bag.path} can be read: {unreadable[0]}")


def _catch_up(intake: Intake, note: dict[str, Any], count: int) -> Iterator[Event]:
    """Go as far as the recorded reader got.

    Its count of events means nothing to a reader that has given other ones, as another release or
    other parameters may. Such a reader reads all that it was shown.
    """
    yield from intake.events(count if note.get("busy") else math.inf)
    if note.get("checksum") != intake.checksum:
        yield from intake.finish()
