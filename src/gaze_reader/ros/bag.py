"""Read a rosbag2 from any recorder, one message at a time, with no ROS installed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rosbags.rosbag2 import Reader

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.bag_salvage import salvage
from gaze_reader.ros.serialization import Entry

STORAGE_SUFFIXES = (".db3", ".mcap")


class Topic(NamedTuple):
    type: str
    messages: int


class Bag(ExitStack):
    """A bag's folder or one of its files. `damage` says what, if anything, is missing from it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.parent if path.name == "metadata.yaml" else path
        self.damage: list[str] = []
        if not path.exists():
            raise GazeReaderError(f"{path} does not exist")
        whole = self._open(self.path)
        self._parts = [whole] if isinstance(whole, Reader) else self._open_each_file()
        counts = sum((self._count(part) for part in self._parts), Counter[tuple[str, str]]())
        self.topics = {name: Topic(kind, count) for (name, kind), count in sorted(counts.items())}
        if self.damage and not self.topics:
            raise GazeReaderError(f"{path} is damaged, or no bag: it holds no whole message")

    def topics_of(self, *types: str) -> list[str]:
        return [name for name, topic in self.topics.items() if topic.type in types]

    def entries(self, topics: Collection[str]) -> Iterator[Entry]:
        """The messages of `topics` in the order of recording."""
        for part in self._parts:
            if isinstance(part, Path):
                yield from (entry for entry in salvage(part) if entry.topic in topics)
            elif wanted := [link for link in part.connections if link.topic in topics]:
                try:
                    for link, nanoseconds, data in part.messages(wanted):
                        yield Entry(link.topic, link.msgtype, nanoseconds, data)
                except Exception as error:  # Each storage and compression library has its own.
                    self.damage.append(f"{self.path} is damaged part of the way through ({error})")

    def _open(self, path: Path) -> Reader | Path:
        """The indexed reader of `path`, or `path` itself if it can only be salvaged."""
        try:
            return self.enter_context(Reader(self._plainly_named(path)))
        except PermissionError:
            raise
        except Exception:  # Each storage and compression library has its own.
            return path

    def _plainly_named(self, path: Path) -> Path:
        """rosbags puts the name in an SQLite URI as it is, where these marks mean something."""
        if str(path).isprintable() and not set(str(path)) & set("#%?"):
            return path
        link = Path(self.enter_context(TemporaryDirectory()), f"bag{path.suffix * path.is_file()}")
        link.symlink_to(path.resolve())
        return link

    def _open_each_file(self) -> list[Reader | Path]:
        files = list(self.path.iterdir()) if self.path.is_dir() else [self.path]
        files = sorted(
            (file for file in files if file.suffix in STORAGE_SUFFIXES), key=_split_order
        )
        if not files:
            raise GazeReaderError(
                f"{self.path} is not a readable rosbag2: expected a folder of .mcap or .db3 files, "
                "or one such file (rosbags-convert converts a ROS 1 .bag)"
            )
        parts = [self._open(file) for file in files]
        self.damage += [f"{part} is truncated" for part in parts if isinstance(part, Path)]
        if not self.damage:
            self.damage.append(f"{self.path} may be truncated: no metadata.yaml matches its files")
        return parts

    @staticmethod
    def _count(part: Reader | Path) -> Counter[tuple[str, str]]:
        if isinstance(part, Path):
            return Counter((entry.topic, entry.type) for entry in salvage(part))
        counts: Counter[tuple[str, str]] = Counter()
        for link in part.connections:
            counts[link.topic, link.msgtype] += link.msgcount
        return counts


def _split_order(file: Path) -> list[int]:
    """A recorder numbers its files 0, 1, ... 10, with no leading zeros."""
    return [int(number) for number in re.findall(r"\d+", file.stem)]
