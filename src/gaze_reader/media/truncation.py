"""Whether a container is shorter than it says. FFmpeg and libheif may end early without a word."""

import os
import struct
from pathlib import Path
from typing import BinaryIO

_MATROSKA, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
# Phones append other things, which need not be boxes at all.
_ESSENTIAL_BOXES = (b"mdat", b"meta", b"moof", b"moov")
_MOST_BOXES = 100_000


def missing_bytes(path: Path) -> int:
    """Of an MP4, a HEIF or a Matroska file; 0 for any other."""
    with path.open("rb") as file:
        head, size = file.read(256), file.seek(0, os.SEEK_END)
        if head[4:8] == b"ftyp":
            return max(_boxes_end(file) - size, 0)
    return max(_segment_end(head) - size, 0) if head.startswith(_MATROSKA) else 0


def _boxes_end(file: BinaryIO) -> int:
    start = end = 0
    for _ in range(_MOST_BOXES):
        file.seek(start)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        length = long_length if length == 1 else length
        if not 8 <= length < 2**48:
            break
        start += length
        end = start if kind in _ESSENTIAL_BOXES else end
    return end


def _segment_end(head: bytes) -> int:
    """The length's leading zeros count its bytes. A live recording leaves all its bits set."""
    before, found, rest = head.partition(_SEGMENT)
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width], "big") & unknown
    return 0 if length == unknown else len(before + found) + width + length
