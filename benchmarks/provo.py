"""The Provo corpus: its passages as they were set on the screen, and its readers' measures."""

import csv
from collections.abc import Container, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

FITTED, HELD_OUT = range(1, 46), range(46, 56)
Row = dict[str, str]


def table(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def rows(data: Path, name: str, passages: Container[int]) -> list[Row]:
    every = table(data / "eye-tracking" / f"{name}.tsv")
    return [row for row in every if int(row["text_id"]) in passages]


def column(words: list[Row], name: str) -> np.ndarray:
    return np.array([float(word[name] or "nan") for word in words])


def text_of(words: list[Row], line_break: str = "\n") -> str:
    return "\n\n".join(
        line_break.join(
            " ".join(word["word"] for word in line)
            for _, line in groupby(passage, lambda word: word.get("line"))
        )
        for _, passage in groupby(words, lambda word: word["text_id"])
    )
