"""Lexicon files as people save them: tables, lists of words and running text."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import isclose

from gaze_reader.errors import GazeReaderError

_SEPARATORS = "\t;,| "
_WORD_NAMES = {"word", "words", "form", "token", "term"}
_COUNT_NAMES = {"count", "counts", "frequency", "freq"}
_TOP_LINES = 30
_NUMBER = re.compile(r"[+-]?\d[\d.,'\s]*(?:[eE][+-]?\d+)?")
_WORD_IN_TEXT = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_PADDING = ' \t\xa0,;"'

_Lines = Sequence[tuple[int, str]]
"""The lines that hold something, with their numbers in the file."""


@dataclass(frozen=True)
class _Layout:
    """Where a table's rows start among the lines, and which of its columns matter."""

    separator: str
    start: int
    word: int
    count: int | None
    width: int


def read_entries(text: str) -> Iterable[tuple[str, float]]:
    """Each word in a file's text as it is spelled there, with its count."""
    text = unicodedata.normalize("NFC", text)
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if _WORD_IN_TEXT.search(line) and not line.startswith("# ")
    ]
    if layout := _layout_from_header(lines) or _layout_from_rows(lines):
        return _table_entries(lines, layout)
    return Counter(_listed_words(lines) or _WORD_IN_TEXT.findall(text)).items()


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if '"' not in line or len(line) >= csv.field_size_limit():
        return [cell.strip() for cell in line.split(separator)]
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in row]


def _layout_from_header(lines: _Lines) -> _Layout | None:
    for position, (_, line) in enumerate(lines[:_TOP_LINES]):
        for separator in _SEPARATORS:
            names = [cell.lower().strip(" *:#") for cell in _cells(line, separator)]
            word = next((i for i, name in enumerate(names) if name in _WORD_NAMES), None)
            count = next((i for i, name in enumerate(names) if name in _COUNT_NAMES), None)
            if word is None or sum(map(bool, names)) < 2:
                continue
            rows = [_cells(row, separator) for _, row in lines[position + 1 :][:_TOP_LINES]]
            numeric = _numeric_columns(rows)
            # A title or a sentence may hold the names too, but no such rows follow it.
            if separator == " " and (count not in numeric or len(rows[0]) != len(names)):
                continue
            if count is None:
                if not rows or any(len(row) != len(names) for row in rows):
                    continue
                count = _only_count(numeric - {word}, names)
            return _Layout(separator, position + 1, word, count, len(names))
    return None


def _layout_from_rows(lines: _Lines) -> _Layout | None:
    """A table of words and numbers whose header is missing or has names of its own."""
    for separator in _SEPARATORS:
        rows = [_cells(line, separator) for _, line in lines[: 4 * _TOP_LINES]]
        numeric = _numeric_columns(rows)
        if not numeric:
            continue
        start = next(i for i, row in enumerate(rows) if _is_number(row, min(numeric)))
        first = rows[start]
        textual = [i for i, cell in enumerate(first) if cell and i not in numeric]
        if textual and (separator != " " or all(len(row) == 2 for row in rows[start:])):
            count = _only_count(numeric, rows[start - 1] if start else ())
            return _Layout(separator, start, textual[0], count, len(first))
    return None


def _is_number(row: Sequence[str], column: int) -> bool:
    return column < len(row) and bool(_NUMBER.fullmatch(row[column]))


def _numeric_columns(rows: Sequence[Sequence[str]]) -> set[int]:
    """The columns in which at least half of the rows hold a number."""
    numbers = Counter(i for row in rows for i in range(len(row)) if _is_number(row, i))
    return {column for column, found in numbers.items() if 2 * found >= len(rows)}


def _only_count(numeric: set[int], names: Sequence[str]) -> int | None:
    numbering = {i for i, name in enumerate(names) if name.lower() in ("", "id", "rank", "index")}
    if len(numeric - numbering) > 1:
        raise GazeReaderError("several columns hold numbers; name two columns word and count")
    return min(numeric - numbering, default=None)


def _table_entries(lines: _Lines, layout: _Layout) -> Iterator[tuple[str, float]]:
    header = lines[layout.start - 1][1] if layout.start else None
    rows = []
    for number, line in lines[layout.start :]:
        if line == header:
            continue
        cells = _cells(line, layout.separator)
        if any(cells[layout.width :]):
            raise GazeReaderError(f"line {number} has more cells than the table has columns")
        cells += [""] * (layout.width - len(cells))
        count = "1" if layout.count is None else cells[layout.count] or "1"
        if not _NUMBER.fullmatch(count) or count.startswith("-"):
            raise GazeReaderError(f"line {number}: the count {count!r} is not a positive number")
        rows.append((number, cells[layout.word], count))
    decimal = _decimal_mark([count for _, _, count in rows])
    grouping = re.compile(r"['\s" + ".,".replace(decimal, "") + "]")
    total = 0.0
    for number, phrase, count in rows:
        try:
            value = float(grouping.sub("", count).replace(",", "."))
        except ValueError:
            raise GazeReaderError(f"line {number}: the count {count!r} is not a number") from None
        is_sum = number == rows[-1][0] and phrase.lower() == "total" and isclose(value, total)
        total += value
        if value and not is_sum:
            yield from ((word, value) for word in phrase.split())


def _decimal_mark(counts: Sequence[str]) -> str:
    """The decimal mark, or "" if marks only group the thousands of whole numbers."""
    for mark in ".,":
        marked = [count for count in counts if mark in count]
        thousands = re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:[^\d\{mark}]\d+)?")
        if not all(map(thousands.fullmatch, marked)):
            return mark
    return ""


def _listed_words(lines: _Lines) -> list[str]:
    """The words of a list with one to a line, less its heading; nothing if this is running text."""
    entries = [line.strip(_PADDING) for _, line in lines]
    single = [not re.search(r"[\s,;]", entry) for entry in entries]
    if 2 * sum(single) < len(entries) or not entries:
        return []
    start = single.index(True)
    if entries[start].lower() in ("word", "words"):
        start += 1
    elif start and lines[start][0] == lines[start - 1][0] + 1:
        start = 0  # With no empty line under them, these are entries and not a title.
    return [word for entry in entries[start:] for word in re.split(r"[\s,;]+", entry) if word]
