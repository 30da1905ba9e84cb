"""Record exactly what the reader is given, with notes that let `replay` repeat its reading."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection
from rosbags.rosbag2 import StoragePlugin, Writer

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.node_settings import FIXATION_TOPIC
from gaze_reader.ros.serialization import STRING, Entry, deserialize, serialize_text, typestore

NOTES_TOPIC = "/gaze_reader/recording"
NOTES_VERSION = 1


class Recorder(ExitStack):
    """Writes an MCAP bag. A note is a JSON object with one of these keys:

    `parameters`: the reader's settings, each time that it is configured. `forget` and `stop`: the
    number of events that the reader had given out when it forgot the scene, or was stopped;
    with it, their `checksum`, and whether it was `busy` with a frame. `clock_lead`: the nanoseconds
    by which the bag's times are ahead of the ROS clock from here on.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        if path.exists():
            raise GazeReaderError(f"{path} exists; a recording needs a new folder")
        self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._connections: dict[str, Connection] = {}
        self._latest = self._shift = 0

    def write(self, entry: Entry) -> None:
        if not self._connections:
            # Opened this late so that a reader which cannot start leaves no folder behind, and
            # not as a context manager, which would abandon the bag on Ctrl-C.
            self._writer.open()
            self.callback(self._writer.close)
        if entry.topic not in self._connections:
            self._connections[entry.topic] = self._writer.add_connection(
                entry.topic, entry.type, typestore=typestore()
            )
        nanoseconds = entry.nanoseconds + self._shift
        self._latest = max(self._latest, nanoseconds)
        self._writer.write(self._connections[entry.topic], nanoseconds, entry.data)

    def note(self, nanoseconds: int, **note: Any) -> None:
        if "parameters" in note and self._connections:
            # A bag is read in order of time, and a new reader's clock may start earlier.
            self._shift = max(0, self._latest + 1 - nanoseconds)
        if self._shift and note.keys() & {"parameters", "clock_lead"}:
            note["clock_lead"] = note.get("clock_lead", 0) + self._shift
        text = json.dumps({"version": NOTES_VERSION, **note})
        self.write(Entry(NOTES_TOPIC, STRING, nanoseconds, serialize_text(text)))


def recorded_parameters(bag: Bag) -> dict[str, Any]:
    """The reader's own, if it made the bag. No head is waited for but one that followed it."""
    if NOTES_TOPIC in bag.topics:
        for entry in bag.entries([NOTES_TOPIC]):
            return dict(read_note(entry).get("parameters", {}))
    return {"fixed_camera": not any(name.endswith(FIXATION_TOPIC) for name in bag.topics)}


def read_note(entry: Entry) -> dict[str, Any]:
    try:
        note = json.loads(deserialize(entry.data, STRING).data)
        if note["version"] <= NOTES_VERSION:
            return dict(note)
    except (ValueError, KeyError, TypeError):
        raise GazeReaderError(f"a note on {NOTES_TOPIC} is damaged") from None
    raise GazeReaderError("the bag was recorded by a later release of gaze_reader")
