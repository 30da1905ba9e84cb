"""Simulated scanpaths as an eye tracker's tables, in the columns that pymovements expects."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gaze_reader.human.readers import LineScan
from gaze_reader.storage import atomic_write
from gaze_reader.text_files import inert_cell

CELL_PX, LINE_PX = 12, 48
# A saccade's time grows with its length: 2.2 ms a degree plus 21 ms, at three cells a degree.
_SACCADE_MS, _SACCADE_MS_PER_CELL = 21, 2.2 / 3


class WordBox(NamedTuple):
    """A token's box takes in the space before it, so the boxes of a line touch."""

    word_index: int
    word: str
    line: int
    start_x: int
    start_y: int
    end_x: int
    end_y: int


class FixationEvent(NamedTuple):
    """Times are milliseconds from the reader's start, and the location is in pixels."""

    reader: int
    name: str
    onset: int
    offset: int
    duration: int
    location_x: float
    location_y: float


def word_boxes(scans: Sequence[LineScan]) -> Iterator[WordBox]:
    index = 0
    for row, scan in enumerate(scans):
        line = scan.paths.line
        edges = (line.edges * CELL_PX).tolist()
        for token, start, end in zip(line.tokens, edges, edges[1:], strict=False):
            yield WordBox(index, token.text, row, start, row * LINE_PX, end, (row + 1) * LINE_PX)
            index += 1


def fixation_events(scans: Sequence[LineScan], reader: int) -> Iterator[FixationEvent]:
    offset, before = 0, None
    for row, scan in enumerate(scans):
        made = scan.paths.made[reader]
        path = scan.paths.x[reader, made].tolist()
        for x, ms in zip(path, scan.ms[reader, made].astype(int).tolist(), strict=True):
            moving = 0 if before is None else _SACCADE_MS + _SACCADE_MS_PER_CELL * abs(x - before)
            onset = offset + round(moving)
            offset, before = onset + ms, x
            # Rounding down keeps a fixation inside the box of its word.
            pixel = (int(x * CELL_PX * 10) / 10, (row + 0.5) * LINE_PX)
            yield FixationEvent(reader, "fixation", onset, offset, ms, *pixel)


def export(scans: Sequence[LineScan], folder: Path) -> None:
    """Write fixations.csv and words.csv."""
    folder.mkdir(parents=True, exist_ok=True)
    readers = range(len(scans[0].ms))
    events = (event for reader in readers for event in fixation_events(scans, reader))
    _write(folder / "fixations.csv", FixationEvent._fields, events)
    boxes = (box._replace(word=inert_cell(box.word)) for box in word_boxes(scans))
    _write(folder / "words.csv", WordBox._fields, boxes)


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with atomic_write(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        table = csv.writer(text, lineterminator="\n")
        table.writerow(header)
        table.writerows(rows)
        text.detach()
