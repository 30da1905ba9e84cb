"""An interpolated Kneser-Ney trigram model (Chen and Goodman 1998), trained on a user's text."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context import Context
from gaze_reader.language.context_tokens import Token
from gaze_reader.storage import atomic_write

FORMAT = "kneser-ney"
VERSION = 1

# An n-gram is one 63-bit key, oldest word in the highest bits.
_BITS = 21
_START, _UNKNOWN = 0, (1 << _BITS) - 1
MOST_WORDS = _UNKNOWN - 1


@dataclass(frozen=True)
class TrigramCounts:
    """Sorted trigram `keys` and their `counts`. Word i of `vocabulary` has the id i + 1."""

    vocabulary: tuple[str, ...]
    keys: Ints
    counts: Ints

    @classmethod
    def of(cls, tokens: Iterable[Token]) -> "TrigramCounts":
        ids: dict[str, int] = {}
        keys = array("q")
        for token in tokens:
            if not token.word:
                continue
            ids.setdefault(token.word, len(ids) + 1)
            if len(ids) > MOST_WORDS:
                raise GazeReaderError(f"the text has more than {MOST_WORDS:,} different words")
            keys.append(_history_key(token.history, ids) << _BITS | ids[token.word])
        if not keys:
            raise GazeReaderError("the text has no words to train on")
        return cls(tuple(ids), *np.unique(keys, return_counts=True))

    @classmethod
    def from_arrays(cls, stored: Mapping[str, Ints]) -> "TrigramCounts":
        vocabulary = stored["vocabulary"].tobytes().decode().split("\n")
        return cls(tuple(vocabulary), stored["keys"], stored["counts"])

    def save(self, path: Path) -> None:
        vocabulary = np.frombuffer("\n".join(self.vocabulary).encode(), dtype=np.uint8)
        with atomic_write(path) as file:
            np.savez_compressed(
                file,
                format=FORMAT,
                version=VERSION,
                vocabulary=vocabulary,
                keys=self.keys,
                counts=self.counts,
            )


class KneserNey:
    """P(w | h) = max(c(h w) - D, 0) / c(h) + D N(h .) / c(h) P(w | shorter h).

    Below the trigrams, c counts the different words that came before an n-gram. Below the
    unigrams lies `base`, so words that the training text lacks keep their order of frequency.
    """

    def __init__(self, trigrams: TrigramCounts, base: Context) -> None:
        self._ids = {word: index for index, word in enumerate(trigrams.vocabulary, start=1)}
        self._base = base
        # Only the start can precede the start, so these bigrams keep their plain counts.
        opens_sentence = trigrams.keys >> _BITS == _START
        bigrams = _Order.merging(trigrams.keys, np.where(opens_sentence, trigrams.counts, 1), 2)
        unigrams = _Order.merging(bigrams.keys, np.ones_like(bigrams.counts), 1)
        self._orders = (unigrams, bigrams, _Order(trigrams.keys, trigrams.counts))

    def log_probabilities(self, history: Sequence[str], words: Sequence[str]) -> Floats:
        ids = np.array([self._ids.get(word, _UNKNOWN) for word in words], dtype=np.int64)
        key = _history_key(history, self._ids)
        probabilities = np.exp(self._base.log_probabilities(history, words))
        for length, order in enumerate(self._orders):
            probabilities = order.interpolate(_newest(key, length), ids, probabilities)
        return np.log(probabilities)


class _Order:
    """The n-grams of one length."""

    def __init__(self, keys: Ints, counts: Ints) -> None:
        self.keys, self.counts = keys, counts
        self._totals = np.concatenate([[0], np.cumsum(counts)])
        once, twice = int(np.sum(counts == 1)), int(np.sum(counts == 2))
        # Ney's estimate, kept off 0 and 1, where a tiny text would put it.
        self._discount = float(np.clip(once / max(once + 2 * twice, 1), 0.1, 0.95))

    @classmethod
    def merging(cls, longer: Ints, weights: Ints, length: int) -> "_Order":
        keys, group = np.unique(longer & _newest(-1, length), return_inverse=True)
        return cls(keys, np.bincount(group, weights).astype(np.int64))

    def interpolate(self, history: int, ids: Ints, lower: Floats) -> Floats:
        prefix = history << _BITS
        first, end = np.searchsorted(self.keys, [prefix, prefix | _UNKNOWN])
        if first == end:
            return lower
        wanted = prefix | ids
        found = np.minimum(first + np.searchsorted(self.keys[first:end], wanted), end - 1)
        kept = np.where(self.keys[found] == wanted, self.counts[found] - self._discount, 0.0)
        total = self._totals[end] - self._totals[first]
        return (kept + self._discount * (end - first) * lower) / total


def _newest(key: int, words: int) -> int:
    return key & ((1 << _BITS * words) - 1)


def _history_key(history: Sequence[str], ids: Mapping[str, int]) -> int:
    key = _START
    for word in history[-2:]:
        key = key << _BITS | ids.get(word, _UNKNOWN)
    return key
