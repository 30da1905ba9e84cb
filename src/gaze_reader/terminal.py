"""Text from files and file names, made safe to show. A terminal would obey its control codes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

# Control codes but tab and newline, overrides of the writing direction, and the surrogates that
# stand for a file name's bytes where they are not UTF-8.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# What tqdm writes to redraw a bar: a return before it, or a move up to an outer one.
_REDRAW = re.compile(r"\r|(\x1b\[A)+\Z")


def printable(text: str) -> str:
    """Control codes are spelt out as JSON spells them, so a JSON text keeps its meaning."""
    return _UNPRINTABLE.sub(lambda code: f"\\u{ord(code[0]):04x}", text)


def marked_text(state: str, text: str) -> str:
    """A block's text, under a line that gives its state unless it was simply read."""
    return text if state == "read" else f"[{state}]\n{text}".rstrip()


class _PrintableStream:
    def __init__(self, stream: TextIO, has_progress_bars: bool) -> None:
        self._stream, self._has_progress_bars = stream, has_progress_bars

    def write(self, text: str) -> int:
        redraw = _REDRAW.match(text) if self._has_progress_bars else None
        start = redraw.end() if redraw else 0
        self._stream.write(text[:start] + printable(text[start:]))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def printable_output() -> Iterator[None]:
    """Pass all that is printed, logged or warned of, by any library too, through `printable`."""
    with (
        redirect_stdout(_PrintableStream(sys.stdout, has_progress_bars=False)),
        redirect_stderr(_PrintableStream(sys.stderr, has_progress_bars=True)),
    ):
        yield
