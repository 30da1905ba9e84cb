"""Spellings of a strip's columns, where a letter may fill several and blanks fill the rest."""

import heapq
from collections.abc import Callable, Sequence

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.ocr.recognition import BLANK, SPACE

BEAM, MOST_CLASSES, FAVOUR = 12, 4, 20
# Paths this far below the greedy one are dropped: no prior could make them win.
LEAST_SHARE = 4e-3


def best_path(columns: Floats) -> tuple[Ints, Floats, Ints]:
    """The classes of the greedy reading, and the centre and the width of each, in columns."""
    path = columns.argmax(axis=1)
    starts = np.flatnonzero(np.diff(path, prepend=-1))
    ends = np.r_[starts[1:], len(path)]
    printed = path[starts] != BLANK
    return path[starts][printed], ((starts + ends) / 2)[printed], (ends - starts)[printed]


def without_outer_spaces(columns: Floats) -> Floats:
    """Spaces before the first letter and after the last are no part of a text, so become blanks."""
    inked = (columns[:, BLANK] + columns[:, SPACE] < 0.5).nonzero()[0].tolist()
    columns = columns.copy()
    for outer in (columns[: inked[0]], columns[inked[-1] + 1 :]) if inked else (columns,):
        outer[:, BLANK] += outer[:, SPACE]
        outer[:, SPACE] = 0
    return columns


def spellings(columns: Floats, alphabet: str, is_known: Callable[[str], bool]) -> dict[str, float]:
    """The likeliest texts, by prefix beam search, each with the probability of its paths found.

    When the beam is full, it favours a prefix that `is_known` to start a word.
    """
    # For each prefix, the probability of all its paths, and of those that end in its last letter.
    beam: dict[str, float] = {"": 1.0}
    running: dict[str, float] = {}
    floor = LEAST_SHARE
    for blank, letters in zip(columns[:, BLANK].tolist(), _options(columns, alphabet), strict=True):
        floor *= max(blank, letters[0][1] if letters else 0)
        grown = {prefix: total * blank for prefix, total in beam.items() if total * blank >= floor}
        arrived: dict[str, float] = {}
        for prefix, total in beam.items() if letters else ():
            for letter, probability in letters:
                if (share := total * probability) < floor:
                    break
                if prefix in running and prefix[-1] == letter:
                    held = running[prefix] * probability
                    arrived[prefix] = arrived.get(prefix, 0.0) + held
                    if (share := share - held) < floor:
                        continue
                longer = prefix + letter
                arrived[longer] = arrived.get(longer, 0.0) + share
        for prefix, share in arrived.items():
            grown[prefix] = grown.get(prefix, 0.0) + share
        if grown:
            beam, running = _pruned(grown, is_known), arrived
    return beam


def _options(columns: Floats, alphabet: str) -> list[list[tuple[str, float]]]:
    """The letters worth trying in each column, likeliest first."""
    options: list[list[tuple[str, float]]] = [[] for _ in range(len(columns))]
    places = (columns > LEAST_SHARE * columns.max(axis=1, keepdims=True)).ravel().nonzero()[0]
    shares = columns.take(places).tolist()
    for share, place in sorted(zip(shares, places.tolist(), strict=True), reverse=True):
        column, letter = divmod(place, columns.shape[1])
        if letter != BLANK and len(options[column]) < MOST_CLASSES:
            options[column].append((alphabet[letter], share))
    return options


def _pruned(beam: dict[str, float], is_known: Callable[[str], bool]) -> dict[str, float]:
    if len(beam) <= BEAM:
        return beam
    ranked = sorted(beam, key=beam.__getitem__, reverse=True)
    kept = [(beam[prefix] * FAVOUR ** is_known(prefix), prefix) for prefix in ranked[:BEAM]]
    heapq.heapify(kept)
    for prefix in ranked[BEAM:]:
        if (favoured := beam[prefix] * FAVOUR) <= kept[0][0]:
            break
        if is_known(prefix):
            heapq.heapreplace(kept, (favoured, prefix))
    return {prefix: beam[prefix] for _, prefix in kept}


def likelihoods(looks: Sequence[Floats], texts: Sequence[Sequence[int]]) -> Floats:
    """P(text | look's columns), (looks, texts), for texts as classes: the sum over alignments."""
    lengths = np.array([len(text) for text in texts])
    states = np.full((2 * lengths.max() + 1, len(texts)), BLANK)
    for index, text in enumerate(texts):
        states[1 : 2 * len(text) : 2, index] = text
    # Floats of the full shape multiply four times as fast as a mask that must be broadcast.
    may_skip_blank = (states[2:] != states[:-2])[..., None] * np.ones(len(looks))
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
