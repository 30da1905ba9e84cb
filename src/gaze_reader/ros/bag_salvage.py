"""What is left in a bag file that was cut short or never closed, and so has no index."""

import sqlite3
import struct
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from lz4.frame import LZ4FrameDecompressor

from gaze_reader.ros.serialization import Entry

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MCAP_MAGIC = b"\x89MCAP0\r\n"
_SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = 3, 4, 5, 6
_MAX_RECORD_BYTES = 1 << 30
_DECOMPRESSORS = {"zstd": zstd.ZstdDecompressor, "lz4": LZ4FrameDecompressor}


def salvage(path: Path) -> Iterator[Entry]:
    """The whole messages before the damage, in the order in which they were written."""
    damage = (struct.error, KeyError, ValueError, RuntimeError, zstd.ZstdError, sqlite3.Error)
    with suppress(*damage):
        yield from _mcap_entries(path) if path.suffix == ".mcap" else _sqlite_entries(path)


def _sqlite_entries(path: Path) -> Iterator[Entry]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema = ON")
        topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
        rows = database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id")
        for topic_id, nanoseconds, data in rows:
            topic, message_type = topics[topic_id]
            yield Entry(topic, message_type, nanoseconds, data)


def _mcap_entries(path: Path) -> Iterator[Entry]:
    types: dict[int, str] = {0: ""}
    channels: dict[int, tuple[str, str]] = {}
    with path.open("rb") as file:
        if file.read(len(MCAP_MAGIC)) != MCAP_MAGIC:
            return
        for kind, record in _records(file):
            if kind == _SCHEMA:
                types[struct.unpack_from("<H", record)[0]] = _string(record, 2)
            elif kind == _CHANNEL:
                channel, schema = struct.unpack_from("<HH", record)
                channels[channel] = (_string(record, 4), types[schema])
            elif kind == _MESSAGE:
                channel, _, nanoseconds, _ = struct.unpack_from("<HIQQ", record)
                yield Entry(*channels[channel], nanoseconds, record[22:])


def _records(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Whole MCAP records, with those inside chunks, even inside the chunk that was cut."""
    while len(header := stream.read(9)) == 9:
        kind, size = struct.unpack("<BQ", header)
        record = stream.read(min(size, _MAX_RECORD_BYTES))
        if kind == _CHUNK:
            compression = _string(record, 28)
            inner = record[28 + 4 + len(compression) + 8 :]
            if compression:
                inner = _DECOMPRESSORS[compression]().decompress(inner)
            yield from _records(BytesIO(inner))
        elif len(record) == size:
            yield kind, record


def _string(record: bytes, offset: int) -> str:
    (length,) = struct.unpack_from("<I", record, offset)
    return record[offset + 4 : offset + 4 + length].decode()
