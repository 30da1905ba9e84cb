"""What the bayes planner adds: the same pipeline, with its fixations chosen in other ways.

python benchmarks/planner_value.py DATA
"""

import random
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import cv2
from accuracy import read
from datasets import Sample, labelled
from scoring import print_header, print_row, word_error, word_f1

from gaze_reader.ocr.recognition import open_recogniser
from gaze_reader.planning.planner import Guess
from gaze_reader.belief.line_reader import PeripheralLineReader
from gaze_reader.reading.reader import Reader
from gaze_reader.belief.fovea import FoveatedWord


class BlindPlanner:
    """Fixates the cells that `choose` picks from a word's length, whatever has been seen."""

    def __init__(self, choose: Callable[[int], list[int]]) -> None:
        self._choose = choose
        self._waiting: WeakKeyDictionary[FoveatedWord, list[int]] = WeakKeyDictionary()

    def plan(self, belief: FoveatedWord) -> int | Guess:
        if belief not in self._waiting:
            self._waiting[belief] = self._choose(len(belief.stretch.cells))
        return self._waiting[belief].pop(0) if self._waiting[belief] else belief.best()


@dataclass(frozen=True)
class Result:
    score: float
    fixations_a_word: float
    seconds_a_picture: float

    def __str__(self) -> str:
        cost = f"{self.fixations_a_word:.2f} fixations, {1000 * self.seconds_a_picture:.0f} ms"
        return f"{self.score:.3f}; {cost}"


def measure(reader: Reader, samples: list[Sample], score: Callable) -> Result:
    start = time.process_time()
    readings = [read(reader, sample.image) for sample in samples]
    seconds = time.process_time() - start
    return Result(
        score([[word.text for word in words] for words in readings], [s.words for s in samples]),
        sum(word.fixations for words in readings for word in words) / sum(map(len, readings)),
        seconds / len(samples),
    )


def main(data: Path) -> None:
    cv2.setNumThreads(1)
    reader, recogniser, chance = Reader(), open_recogniser("ppocr"), random.Random(0)
    work = [
        (list(labelled(data / "scene-photos", 640)), word_f1),
        (list(labelled(data / "street-words")), word_error),
    ]
    print_header("Fixations", "Scene photographs, word F1", "Street words, word error")
    planned = [measure(reader, *job) for job in work]
    print_row("Chosen by bayes", *planned)

    def at_random(rate: float) -> Callable[[int], list[int]]:
        return lambda cells: chance.choices(range(cells), k=int(rate + chance.random()))

    for title, choosers, fovea in (
        ("As many, at random", [at_random(result.fixations_a_word) for result in planned], 0),
        ("Every word once", [at_random(1)] * 2, 0),
        ("Every cell, three in the fovea", [lambda cells: list(range(cells))] * 2, 3),
        ("None: the periphery alone", [at_random(0)] * 2, 0),
    ):
        results = []
        for choose, job in zip(choosers, work, strict=True):
            prior, planner = reader.line_reader.prior, BlindPlanner(choose)
            reader.line_reader = PeripheralLineReader(recogniser, prior, planner, fovea)
            results.append(measure(reader, *job))
        print_row(title, *results)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
