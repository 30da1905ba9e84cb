"""Experiment 1 of Ferro et al.: the paper's maps, followed through their training."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.language.lexical_map import LexicalMap
from gaze_reader.language.lexicon import ITALIAN_VERBS_PATH, Lexicon
from gaze_reader.language.map_fixed import FixedMap
from gaze_reader.language.map_schedule import FixedTraining
from gaze_reader.language.map_settings import MapSettings
from gaze_reader.language.map_training import calibrated
from gaze_reader.planning.evaluation import evaluate
from gaze_reader.planning.letters import LetterPlanner

THRESHOLDS = np.linspace(0, 1, 26)
CREDERE = ("credo", "credi", "crede", "crediamo", "credete", "credono")

T = TypeVar("T")


@dataclass(frozen=True)
class Run(Generic[T]):
    """A trained map, what was measured of it by epoch, and the CPU time that training took."""

    map: FixedMap
    by_epoch: dict[int, T]
    seconds: float


def follow_training(
    lexicon: Lexicon,
    settings: MapSettings,
    epochs: Sequence[int],
    measure: Callable[[FixedMap], T],
) -> Run[T]:
    training, by_epoch, seconds = FixedTraining(lexicon, settings), {}, 0.0
    for epoch in range(1, settings.epochs + 1):
        start = time.thread_time()
        training.epoch()
        seconds += time.thread_time() - start
        if epoch in epochs:
            by_epoch[epoch] = measure(training.map())
    trained = training.map()
    calibrated(trained, lexicon)
    return Run(trained, by_epoch, seconds)


def threshold_curves(planner: LetterPlanner, words: Sequence[str]) -> Floats:
    """Accuracy and prediction rate at each of `THRESHOLDS`; shape (2, thresholds)."""
    scores = [evaluate(planner, words, threshold) for threshold in THRESHOLDS.tolist()]
    return np.array([(score.accuracy, score.prediction_rate) for score in scores]).T


def node_entropies(trained: FixedMap) -> Floats:
    """Bits in each node's outgoing transitions."""
    outgoing = np.array([trained.outgoing(node) for node in range(len(trained.live))])
    return -(outgoing * np.log2(np.where(outgoing > 0, outgoing, 1))).sum(axis=1)


def stem_lengths() -> dict[str, int]:
    """The shipped verb forms that have an ending, each with the length of its stem."""
    rows = [line.split("\t") for line in ITALIAN_VERBS_PATH.read_text("utf-8").splitlines()[1:]]
    return {word: split.index("|") for word, _, split in rows if not split.endswith("|")}


def boundary_accuracy(trained: LexicalMap, stems: dict[str, int]) -> float:
    """The share of forms whose weakest step from letter to letter is from stem to ending.

    When several steps tie for the weakest, they share the credit.
    """
    credits = []
    for word, stem in stems.items():
        steps = np.array(trained.transitions(word)[1:-1])
        weakest = np.isclose(steps, steps.min())
        credits.append(weakest[stem - 1] / weakest.sum())
    return fmean(credits)


def credere_transitions(trained: LexicalMap) -> list[float]:
    """The probability of the step from CRED to each form's ending."""
    return [trained.transitions(form)[len("cred")] for form in CREDERE]
