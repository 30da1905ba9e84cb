"""An eye-tracking corpus: a folder with a table of words and a table of readers' durations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_tokens import Token, tokens_of
from gaze_reader.text_files import number_in, read_table

WORD_COLUMNS = ("text_id", "word_index", "word")
READER_COLUMNS = ("reader", "text_id", "word_index", "ffd_ms", "second_fix_ms")
_ABSENT = {"", "na", "n/a", "nan", "null", "none", ".", "-", "0"}


@dataclass(frozen=True, eq=False)
class Durations:
    """Fixations: the index of each one's token, and its milliseconds."""

    tokens: Ints
    ms: Floats


@dataclass(frozen=True, eq=False)
class EyeCorpus:
    """`at_edge` marks the first and last token of each line, or of each text without lines."""

    tokens: Sequence[Token]
    at_edge: Sequence[bool]
    first: Durations
    second: Durations


def load_corpus(folder: Path) -> EyeCorpus:
    """The two tables are told by their columns, whatever their names."""
    if not folder.is_dir():
        raise GazeReaderError(f"the corpus {folder} is not a folder")
    words: dict[tuple[str, float], dict[str, str]] = {}
    path, rows = _table_with(WORD_COLUMNS, folder)
    for line, row in rows:
        key = (row["text_id"], number_in(row["word_index"], path, line))
        if words.setdefault(key, row)["word"] != row["word"]:
            raise GazeReaderError(f"{path}, line {line}: a second word has this word_index")
    index = {key: position for position, key in enumerate(sorted(words))}
    ordered = [words[key] for key in index]
    tokens = [
        token
        for _, text in groupby(ordered, key=lambda row: row["text_id"])
        for token in tokens_of(row["word"] for row in text)
    ]
    places = [None, *((row["text_id"], row.get("line")) for row in ordered), None]
    at_edge = [not places[i] == places[i + 1] == places[i + 2] for i in range(len(ordered))]
    return EyeCorpus(tokens, at_edge, *_durations(folder, index))


def _durations(folder: Path, index: dict[tuple[str, float], int]) -> list[Durations]:
    found: dict[str, list[tuple[int, float]]] = {"ffd_ms": [], "second_fix_ms": []}
    path, rows = _table_with(READER_COLUMNS, folder)
    for line, row in rows:
        token = index.get((row["text_id"], number_in(row["word_index"], path, line)))
        if token is None:
            raise GazeReaderError(f"{path}, line {line}: the table of words lacks this word")
        for column, fixations in found.items():
            if row[column].lower() not in _ABSENT:
                fixations.append((token, number_in(row[column], path, line)))
    pairs = [np.reshape(fixations, (-1, 2)) for fixations in found.values()]
    return [Durations(pair[:, 0].astype(int), pair[:, 1]) for pair in pairs]


def _table_with(
    columns: Sequence[str], folder: Path
) -> tuple[Path, Iterator[tuple[int, dict[str, str]]]]:
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in (".tsv", ".csv") and not path.name.startswith(".")
    ]
    tables = {path: table for path in paths if (table := read_table(path, set(columns).issubset))}
    if len(tables) != 1:
        raise GazeReaderError(
            f"{folder} must hold one .tsv or .csv table with the columns {', '.join(columns)}; "
            f"it holds {', '.join(path.name for path in tables) or 'none'}"
        )
    [(path, (header, rows))] = tables.items()
    blank = [""] * len(header)
    return path, ((line, dict(zip(header, cells + blank, strict=False))) for line, cells in rows)
