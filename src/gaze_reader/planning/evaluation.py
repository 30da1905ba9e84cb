"""Read words as symbols, with every look telling the truth, and score the planner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.lexical_map import LexicalMap, lowest_threshold
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.planning.planner import Guess


@dataclass(frozen=True)
class Reading:
    """One word, the planner's answer, and the cells fixated in order. The end is a cell too."""

    word: str
    guess: Guess
    gazes: tuple[int, ...]

    @property
    def correct(self) -> bool:
        return self.guess.text == self.word

    @property
    def prediction_rate(self) -> float:
        """The share of the word's letters and its end that were never fixated."""
        fixated = {min(cell, len(self.word)) for cell in self.gazes}
        return 1 - len(fixated) / (len(self.word) + 1)

    @property
    def saccades(self) -> list[int]:
        """The length of each move in cells, starting from the space before the word."""
        return [abs(to - at) for at, to in zip((-1, *self.gazes), self.gazes, strict=False)]


@dataclass(frozen=True)
class Evaluation:
    """Means over word types, as in the paper."""

    accuracy: float
    prediction_rate: float
    gazes_per_word: float
    threshold: float
    saccade_cells: float


def read_symbols(planner: LetterPlanner, word: str) -> Reading:
    seen, gazes = planner.glance(word), []
    while not isinstance(step := planner.plan(seen), Guess):
        seen[step] = word[step : step + 1]
        gazes.append(step)
    return Reading(word, step, tuple(gazes))


def evaluate(
    planner: LetterPlanner,
    words: Sequence[str],
    threshold: float | None = None,
    accuracy: float = 1.0,
) -> Evaluation:
    """Score at `threshold`, or else at the lowest one that gives `accuracy`."""
    if not 0 < accuracy <= 1:
        raise GazeReaderError(f"the accuracy is {accuracy}; it must be above 0 and at most 1")
    if not words:
        raise GazeReaderError("there are no words to evaluate")
    words = sorted(words)  # Words that begin alike then share the planner's cached work.
    if threshold is None:
        threshold = lowest_threshold(map(planner.strongest_error, words), accuracy)
    planner = planner.at_threshold(threshold)
    readings = [read_symbols(planner, word) for word in words]
    return Evaluation(
        fmean(reading.correct for reading in readings),
        fmean(reading.prediction_rate for reading in readings),
        fmean(len(reading.gazes) for reading in readings),
        threshold,
        fmean([length for reading in readings for length in reading.saccades] or [0]),
    )


def letters_fixated(readings: Sequence[Reading]) -> float:
    """The share of all letters that were fixated. Looks past the end need no OCR and are free."""
    fixated = sum(cell < len(reading.word) for reading in readings for cell in reading.gazes)
    return fixated / sum(len(reading.word) for reading in readings)


def novelty_auc(lexical_map: LexicalMap, trained: Iterable[str], unseen: Iterable[str]) -> float:
    """The chance that an unseen word is more novel than a trained one, with ties counting half."""
    old = np.sort([lexical_map.novelty(word) for word in trained])
    new = [lexical_map.novelty(word) for word in unseen]
    below = np.searchsorted(old, new, "left") + np.searchsorted(old, new, "right")
    return float(below.mean() / (2 * len(old)))
