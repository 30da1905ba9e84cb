"""Texts and tables that users hand to the commands, and the cells of those that they get."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from gaze_reader.errors import GazeReaderError
from gaze_reader.terminal import printable

MOST_BYTES = 256 * 2**20
_TITLE_LINES = 30
# Where the separator is a semicolon, a spreadsheet starts a new cell after one. Marks alone, such
# as a dash, are no formula.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\n]))(?=[ \"]*[=+\-@＝＋－＠]+[^=+\-@＝＋－＠])")

Rows = Iterator[tuple[int, list[str]]]
"""The cells of each row that holds something, after its line number."""


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most_bytes + 1)
    except OSError as error:
        raise GazeReaderError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GazeReaderError(f"{path} is not UTF-8 text; save it so") from None
    if len(text) > most_bytes:
        raise GazeReaderError(f"{path} is larger than the limit of {most_bytes >> 20} MB")
    if "\0" in text:
        raise GazeReaderError(f"{path} is not UTF-8 text (it holds zero bytes); save it so")
    return text


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> tuple[list[str], Rows] | None:
    """The first row that passes `is_header`, in lower case, and the rows below it."""
    lines = read_text(path).split("\n")
    for start, line in enumerate(lines[:_TITLE_LINES], start=1):
        for separator in "\t,;|":
            header = [name.lower() for name in _cells(line, separator)]
            if is_header(header):
                rows = enumerate((_cells(row, separator) for row in lines[start:]), start + 1)
                return header, (
                    (number, cells)
                    for number, cells in rows
                    if any(cells) and lines[number - 1] != line
                )
    return None


def number_in(cell: str, path: Path, line: int) -> float:
    """A finite number that is not negative, with a decimal point or comma."""
    try:
        value = float(cell.removesuffix("%").replace(",", "."))
    except ValueError:
        value = -1.0
    if not 0 <= value < float("inf"):
        raise GazeReaderError(f"{path}, line {line}: {cell!r} is not a number of 0 or more")
    return value


def inert_cell(text: str) -> str:
    """`text` for a table, without control codes, and such that no spreadsheet runs it."""
    return _FORMULA_START.sub("'", printable(text))


def _cells(line: str, separator: str) -> list[str]:
    # In tab-separated corpora a quotation mark is part of a word.
    if '"' not in line or len(line) >= csv.field_size_limit():
        cells = line.split(separator)
    elif separator == "\t":
        cells = [c[1:-1] if len(c) > 1 and c[0] == c[-1] == '"' else c for c in line.split("\t")]
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]
