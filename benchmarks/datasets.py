"""Labelled pictures: a folder of images with a truth.jsonl that gives each one's words."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    image: np.ndarray
    words: list[str]
    boxes: list[np.ndarray] = field(default_factory=list)


def labelled(folder: Path, long_side: int | None = None) -> Iterator[Sample]:
    for row in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(row)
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
    with (data / "eye-tracking/provo.tsv").open(encoding="utf-8") as file:
        return [row["word"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
