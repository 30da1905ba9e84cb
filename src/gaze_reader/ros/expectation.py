"""Compare the words of a replay with those that a regression test expects."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from gaze_reader.errors import GazeReaderError
from gaze_reader.terminal import marked_text
from gaze_reader.text_files import read_text

_CONTEXT_WORDS = 3


def expected_words(path: Path) -> list[str]:
    """The words of plain text, or of records. Only their text, order and state count."""
    text = read_text(path)
    if not text.lstrip().startswith('{"'):
        return text.split()
    words: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.strip():
                record = json.loads(line)
                words += marked_text(record.get("state", "read"), record["text"]).split()
        except (ValueError, KeyError, TypeError, AttributeError):
            raise GazeReaderError(
                f"line {number} of {path} is not a word or block record"
            ) from None
    return words


def differences(expected: list[str], read: list[str]) -> Iterator[str]:
    """Each place where they differ, with the words before it."""
    for kind, start, end, read_start, read_end in SequenceMatcher(
        None, expected, read
    ).get_opcodes():
        if kind != "equal":
            before = " ".join(expected[max(0, start - _CONTEXT_WORDS) : start])
            place = f'word {start + 1}, after "{before}"' if before else "word 1"
            wanted, got = _quoted(expected[start:end]), _quoted(read[read_start:read_end])
            yield f"{place}: expected {wanted}, read {got}"


def _quoted(words: list[str]) -> str:
    return f'"{" ".join(words)}"' if words else "nothing"
