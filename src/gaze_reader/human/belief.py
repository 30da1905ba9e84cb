"""What readers believe about the words of one line, given how well they have seen each letter.

This is Smith and Levy's posterior with a q for each letter, which grows with every look. All the
readers of a line are updated in one set of arrays, and the planner sees them one at a time.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.human.eye import Eye
from gaze_reader.human.page import PageLine
from gaze_reader.language.surprisal import Neighborhood
from gaze_reader.planning.planner import Guess

CANDIDATES = 12
# An unknown word may hold any other letter, at about the mean mismatch.
_OTHER_LETTERS = 25
_TYPICAL_MISMATCH = 3.2
_MOST_BITS = 4.0
_NEGLIGIBLE_NATS = 50.0


@dataclass(slots=True)
class LineBelief:
    """One reader's `NoisyBelief`. Its cells span a line, and `best` is its least certain word."""

    _best: Guess
    _doubt: Floats
    _acuity: Floats
    _seconds: Floats

    def best(self) -> Guess:
        return self._best

    def doubt(self) -> Floats:
        return self._doubt

    def acuity(self) -> Floats:
        return self._acuity

    def seconds(self) -> Floats:
        return self._seconds


class LineEvidence:
    """What each reader has seen of a line. `haste` is a standard normal trait of each."""

    def __init__(
        self, line: PageLine, neighborhoods: Sequence[Neighborhood], eye: Eye, haste: Floats
    ) -> None:
        self._eye, self._haste = eye, haste
        self._words = [near.words for near in neighborhoods]
        self._centres = np.arange(line.cells) + 0.5
        self._owner = line.token_at(self._centres)
        self._acuity = eye.acuity(self._centres - self._centres[:, None])
        self._q = np.zeros((len(haste), line.cells))
        self._furthest = np.zeros(len(haste))
        self._priors = np.full((CANDIDATES, len(line.tokens)), -np.inf)
        self._letters = np.zeros((line.cells, len(line.tokens)))
        mismatch = np.zeros((line.cells, *self._priors.shape))
        for index, (token, near) in enumerate(zip(line.tokens, neighborhoods, strict=True)):
            first = line.edges[index] + 1 + token.offset
            cells, kept = slice(first, first + len(token.word)), min(CANDIDATES, len(near.words))
            mismatch[cells, :kept, index] = near.mismatch[:kept].T
            self._priors[:kept, index] = near.log_priors[:kept]
            self._letters[cells, index] = 1
        self._is_letter = self._letters.any(axis=1)
        self._mismatch = mismatch.reshape(line.cells, -1)
        self._differs = (self._mismatch != 0).T.astype(float)

    def look(self, readers: Ints, x: Floats, noise: Floats) -> list[LineBelief]:
        """Let `readers` fixate the positions `x`, and give what each then believes."""
        offsets = self._centres - x[:, None]
        self._q[readers] += self._eye.look(offsets, noise)
        posterior, doubt = self._infer(self._q[readers])
        self._furthest[readers] = np.maximum(self._furthest[readers], x)
        doubt = self._eye.attend(doubt, self._furthest[readers, None] - self._centres)
        seconds = self._eye.seconds(offsets, self._haste[readers])
        weakest = posterior.max(axis=1).argmin(axis=1)
        rivals = posterior[np.arange(len(readers)), :, weakest]
        guesses = zip(
            weakest.tolist(), rivals.argmax(1).tolist(), rivals.max(1).tolist(), strict=True
        )
        return [
            LineBelief(Guess(self._words[word][best], confidence), bits, self._acuity, cost)
            for (word, best, confidence), bits, cost in zip(guesses, doubt, seconds, strict=True)
        ]

    def _infer(self, q: Floats) -> tuple[Floats, Floats]:
        """P(candidate) by reader, candidate and word; and doubt by reader and cell."""
        eye = self._eye
        other = np.exp(-np.minimum(_TYPICAL_MISMATCH * q, _NEGLIGIBLE_NATS))
        odds = _OTHER_LETTERS * other
        unknown = eye.unknown_word * np.exp(
            np.log((1 + odds) / (1 + _OTHER_LETTERS)) @ self._letters
        )
        against = np.minimum(q @ self._mismatch, _NEGLIGIBLE_NATS)
        weights = np.exp(self._priors - against.reshape(len(q), *self._priors.shape))
        total = weights.sum(axis=1) + unknown
        posterior = weights / total[:, None]
        wrong = posterior.reshape(len(q), -1) @ self._differs
        wrong += (unknown / total)[:, self._owner] * odds / (1 + odds)
        # A letter's doubt is -log2 P(it is what it looks like). Even in a word that they are sure
        # of, people want some sight of it, as a misprint would call for.
        doubt = np.log2((1 + eye.unseen_letter * other) / np.maximum(1 - wrong, 1e-9))
        return posterior, np.minimum(doubt, _MOST_BITS) * self._is_letter
