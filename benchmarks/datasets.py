"""Labelled pictures: a folder of images with a truth.jsonl that gives each one's words."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from gaze_reader import Frame


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    image: np.ndarray
    words: list[str]
    boxes: list[np.ndarray] = field(default_factory=list)


@dataclass(frozen=True)
class Clip:
    """`words` has an entry for each physical word. `optional` ones count neither way."""

    path: Path
    words: list[str]
    optional: list[str]

    def frames(self) -> Iterator[Frame]:
        capture, index = cv2.VideoCapture(str(self.path)), 0
        while (decoded := capture.read())[0]:
            yield Frame(decoded[1], index / capture.get(cv2.CAP_PROP_FPS))
            index += 1


def _records(folder: Path) -> Iterator[dict]:
    return map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines())


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def labelled_clips(folder: Path) -> Iterator[Clip]:
    for record in _records(folder):
        words = [word["text"] for word in record["words"]]
        yield Clip(folder / record["video"], words, record["optional"])


def display_changes(path: Path) -> list[tuple[str, str]]:
    """The columns `before` and `after` of a TSV. Leading spaces are part of the display."""
    return [(row["before"], row["after"]) for row in _table(path)]


def labelled(folder: Path, long_side: int | None = None) -> Iterator[Sample]:
    for record in _records(folder):
        image = cv2.imread(str(folder / record["image"]))
        scale = long_side / max(image.shape) if long_side else 1
        yield Sample(
            record["image"],
            cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA),
            [word["text"] for word in record["words"]],
            [np.array(word["box"]) * scale for word in record["words"] if word["box"]],
        )


def shift(sample: Sample, right: int, down: int) -> Sample:
    move, size = np.float32([[1, 0, right], [0, 1, down]]), sample.image.shape[1::-1]
    image = cv2.warpAffine(sample.image, move, size, borderMode=cv2.BORDER_REPLICATE)
    return Sample(sample.name, image, sample.words)


def enlarge(sample: Sample, factor: float) -> Sample:
    image = cv2.resize(sample.image, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC)
    return Sample(sample.name, image, sample.words)


def running_text(data: Path) -> list[str]:
    """The words of the Provo passages."""
    return [row["word"] for row in _table(data / "eye-tracking/provo.tsv")]
