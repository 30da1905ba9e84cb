"""A user's own letter confusion matrix."""

from pathlib import Path

import numpy as np

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.confusion import LetterConfusion
from gaze_reader.language.lexicon import normal_form
from gaze_reader.text_files import number_in, read_table


def load_confusion(path: str | Path) -> LetterConfusion:
    """Read a table with a row for each letter shown and a column for each letter answered.

    Cells are counts, shares or percentages. An empty or zero cell gets half of the table's least
    value, so that no single letter rules a word out.
    """
    path = Path(path).expanduser()
    table = read_table(path, lambda names: sum(len(name) == 1 for name in names) >= 2)
    if table is None:
        raise GazeReaderError(f"{path} has no header row of letters")
    header, rows = table
    columns = {normal_form(name): i for i, name in enumerate(header) if i and len(name) == 1}
    if len(columns) < sum(len(name) == 1 for name in header[1:]):
        raise GazeReaderError(f"{path} has two columns for one letter; case does not count")
    found: dict[str, list[float]] = {}
    for line, cells in rows:
        letter = normal_form(cells[0])
        if len(letter) > 1:
            continue  # A total or a note.
        if letter not in columns or letter in found:
            raise GazeReaderError(f"{path}, line {line}: {letter!r} needs one row and one column")
        if any(cells[len(header) :]):
            raise GazeReaderError(f"{path}, line {line}: there are more cells than columns")
        cells += [""] * len(header)
        if not number_in(cells[columns[letter]] or "0", path, line):
            raise GazeReaderError(
                f"{path}, line {line}: {letter!r} is never taken for itself; "
                "a confusion matrix needs its diagonal, which similarity ratings lack"
            )
        found[letter] = [number_in(cells[i] or "0", path, line) for i in columns.values()]
    if missing := [letter for letter in columns if letter not in found]:
        raise GazeReaderError(f"{path} has no row for {', '.join(missing)}")
    counts = np.array([found[letter] for letter in columns])
    counts[counts == 0] = counts[counts > 0].min() / 2
    return LetterConfusion("".join(columns), counts / counts.sum(axis=1, keepdims=True))
