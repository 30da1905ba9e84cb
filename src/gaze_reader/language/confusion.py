"""Visual noise as a letter confusion matrix, rescaled by Smith and Levy's parameter q."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError

MOST_Q = 100.0


@dataclass(frozen=True, eq=False)
class LetterConfusion:
    """`matrix[i, j]` is P(the letter is `letters[j]` | the input looks like `letters[i]`).

    Its entries are positive and its rows sum to 1.
    """

    letters: str
    matrix: Floats

    def rescaled(self, q: float) -> "LetterConfusion":
        """Entries to the power q, renormalised. Noise is 1/q, so 0 makes all letters alike."""
        powers = (self.matrix / self.matrix.max(axis=1, keepdims=True)) ** checked_q(q)
        return LetterConfusion(self.letters, powers / powers.sum(axis=1, keepdims=True))

    def mismatch(self, seen: Sequence[str], letters: Sequence[str]) -> Floats:
        """ln(P(seen | seen) / P(letter | seen)) at q = 1; shape (seen, letters).

        At any other q it is q times this, because the row's normaliser cancels. A letter that
        the matrix lacks stands in for itself without accents, or else is like no other.
        """
        logs = np.log(self.matrix)
        known = np.diag(logs)[:, None] - logs
        table = np.pad(known, (0, 1), constant_values=known.max())
        # Two different letters in one row, such as e and è, are as close as its closest pair.
        np.fill_diagonal(table, np.inf)
        np.fill_diagonal(table, table.min(axis=1))
        found = table[np.ix_([*map(self._row, seen)], [*map(self._row, letters)])]
        same = np.equal.outer([*map(ord, seen)], [*map(ord, letters)])
        return np.where(same, 0.0, found)

    def _row(self, letter: str) -> int:
        bare = unicodedata.normalize("NFD", letter)[0]
        return self.letters.find(letter if letter in self.letters else bare)


def checked_q(q: float) -> float:
    if not 0 <= q <= MOST_Q:
        raise GazeReaderError(f"q is {q}; it must be from 0 to {MOST_Q:g}")
    return q
