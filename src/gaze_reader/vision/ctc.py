"""Spellings of a strip's columns, where a letter may fill several and blanks fill the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.vision.recognition import BLANK, SPACE

BEAM, MOST_CLASSES = 12, 4
# Paths this far below the greedy one are dropped: no prior could make them win.
LEAST_SHARE = 2e-3


def best_path(columns: Floats) -> tuple[Ints, Floats, Ints]:
    """The classes of the greedy reading, and the centre and the width of each, in columns."""
    path = columns.argmax(axis=1)
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    ends = np.r_[starts[1:], len(path)]
    printed = path[starts] != BLANK
    return path[starts][printed], ((starts + ends) / 2)[printed], (ends - starts)[printed]


def without_outer_spaces(columns: Floats) -> Floats:
    """Spaces before the first letter and after the last are no part of a text, so become blanks."""
    inked = columns[:, BLANK] + columns[:, SPACE] < 0.5
    outer = ~(np.maximum.accumulate(inked) & np.maximum.accumulate(inked[::-1])[::-1])
    columns = columns.copy()
    columns[outer, BLANK] += columns[outer, SPACE]
    columns[outer, SPACE] = 0
    return columns


def spellings(columns: Floats, alphabet: str, promise: Callable[[str], float]) -> dict[str, float]:
    """The likeliest texts, by prefix beam search, each with the probability of its paths found.

    When the beam is full, a prefix's probability is multiplied by its `promise`.
    """
    options: list[list[tuple[str, float]]] = [[] for _ in columns]
    rows, classes = np.nonzero(columns[:, 1:] > LEAST_SHARE * columns.max(axis=1, keepdims=True))
    shares = columns[rows, classes + 1]
    for option in np.argsort(-shares).tolist():
        options[rows[option]].append((alphabet[classes[option] + 1], float(shares[option])))
    # For each prefix, the probability of the paths that end in a blank and in its last letter.
    beam: dict[str, list[float]] = {"": [1.0, 0.0]}
    floor = LEAST_SHARE
    for blank, letters in zip(columns[:, BLANK].tolist(), options, strict=True):
        floor *= max(blank, letters[0][1] if letters else 0)
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for prefix, (closed, running) in beam.items():
            total, last = closed + running, prefix[-1:]
            if total * blank >= floor:
                grown[prefix][0] += total * blank
            for letter, probability in letters[:MOST_CLASSES]:
                if total * probability < floor:
                    break
                if letter != last:
                    grown[prefix + letter][1] += total * probability
                    continue
                grown[prefix][1] += running * probability
                if closed * probability >= floor:
                    grown[prefix + letter][1] += closed * probability
        beam = grown or beam
        if len(beam) > BEAM:
            ranked = sorted(beam, key=lambda prefix: -sum(grown[prefix]) * promise(prefix))
            beam = {prefix: grown[prefix] for prefix in ranked[:BEAM]}
    return {text: sum(paths) for text, paths in beam.items()}


def likelihoods(looks: Sequence[Floats], texts: Sequence[Sequence[int]]) -> Floats:
    """P(text | look's columns), (looks, texts), for texts as classes: the sum over alignments."""
    lengths = np.array([len(text) for text in texts])
    states = np.full((2 * lengths.max() + 1, len(texts)), BLANK)
    for index, text in enumerate(texts):
        states[1 : 2 * len(text) : 2, index] = text
    may_skip_blank = (states[2:] != states[:-2])[..., None]
    # Sure blanks at the end change no probability, and let all looks advance together.
    emissions = np.empty((max(map(len, looks)), *states.shape, len(looks)))
    emissions[:] = (states == BLANK)[..., None]
    for index, columns in enumerate(looks):
        emissions[: len(columns), ..., index] = columns[:, states]
    forward = np.zeros(emissions.shape[1:])
    forward[0] = 1
    for emitted in emissions:
        arrived = forward.copy()
        arrived[1:] += forward[:-1]
        arrived[2:] += forward[:-2] * may_skip_blank
        forward = arrived * emitted
    each = np.arange(len(texts))
    ends_in_letter = forward[2 * lengths - 1, each] * (lengths > 0)[:, None]
    return (forward[2 * lengths, each] + ends_in_letter).T
