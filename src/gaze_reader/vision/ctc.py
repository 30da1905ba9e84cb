"""Spellings of a strip's columns, where a letter may fill several and blanks fill the rest."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.vision.recognition import BLANK

BEAM = 24
LEAST_PROBABILITY = 1e-3
MOST_CLASSES = 6


def best_path(columns: Floats) -> tuple[Ints, Floats, Ints]:
    """The classes of the greedy reading, and the centre and the width of each, in columns."""
    path = columns.argmax(axis=1)
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    ends = np.r_[starts[1:], len(path)]
    printed = path[starts] != BLANK
    return path[starts][printed], ((starts + ends) / 2)[printed], (ends - starts)[printed]


def spellings(columns: Floats, alphabet: str, promise: Callable[[str], float]) -> list[str]:
    """The likeliest texts, by prefix beam search.

    When the beam is full, a prefix's probability is multiplied by its `promise`.
    """
    options: list[list[tuple[str, float]]] = [[] for _ in columns]
    rows, classes = np.nonzero(columns[:, 1:] > LEAST_PROBABILITY)
    for row, index in zip(rows.tolist(), (classes + 1).tolist(), strict=True):
        options[row].append((alphabet[index], float(columns[row, index])))
    # For each prefix, the probability of the paths that end in a blank and in its last letter.
    beam: dict[str, list[float]] = {"": [1.0, 0.0]}
    for blank, letters in zip(columns[:, BLANK].tolist(), options, strict=True):
        letters = heapq.nlargest(MOST_CLASSES, letters, key=lambda option: option[1])
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for prefix, (closed, running) in beam.items():
            if blank > LEAST_PROBABILITY or not letters:
                grown[prefix][0] += (closed + running) * blank
            for letter, probability in letters:
                if prefix.endswith(letter):
                    grown[prefix][1] += running * probability
                    grown[prefix + letter][1] += closed * probability
                else:
                    grown[prefix + letter][1] += (closed + running) * probability
        beam = {prefix: paths for prefix, paths in grown.items() if paths[0] or paths[1]}
        if len(beam) > BEAM:
            beam = dict(
                heapq.nlargest(BEAM, beam.items(), key=lambda item: sum(item[1]) * promise(item[0]))
            )
    return list(beam)


def likelihoods(columns: Floats, texts: Sequence[Sequence[int]]) -> Floats:
    """P(text | columns) for texts given as classes: the sum over all alignments."""
    lengths = np.array([len(text) for text in texts])
    states = np.full((len(texts), 2 * lengths.max() + 1), BLANK)
    for row, text in enumerate(texts):
        states[row, 1 : 2 * len(text) : 2] = text
    may_skip_blank = states[:, 2:] != states[:, :-2]
    forward = np.zeros(states.shape)
    forward[:, 0] = 1
    for emitted in columns[:, states]:
        arrived = forward.copy()
        arrived[:, 1:] += forward[:, :-1]
        arrived[:, 2:] += forward[:, :-2] * may_skip_blank
        forward = arrived * emitted
    rows = np.arange(len(texts))
    return forward[rows, 2 * lengths] + forward[rows, 2 * lengths - 1] * (lengths > 0)
