"""CMU Sphinx's English trigram model, blended with word frequency."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.language.context import Context

# Written by training/pack_english_trigram.py.
MODEL_FILE = Path(__file__).parent.parent / "data" / "english_trigram.npz"
# The trigram was made for speech. Signs, titles and lists follow word frequency instead.
FREQUENCY_SHARE = 0.1
_LOG_FREQUENCY_SHARE, _LOG_TRIGRAM_SHARE = np.log([FREQUENCY_SHARE, 1 - FREQUENCY_SHARE])
_UNKNOWN = -1
# Where a history's n-grams start is stored only for every so many histories, to save memory.
BLOCK = 256


class EnglishTrigram:
    """Words that the trigram lacks, such as British spellings, keep their plain frequency."""

    def __init__(self, frequency: Context) -> None:
        self._frequency = frequency
        self._model = _english()

    def log_probabilities(self, history: Sequence[str], words: Sequence[str]) -> Floats:
        ids = self._model.ids(words)
        trigram = self._model.after(*self._model.ids(["", "<s>", *history[-2:]][-2:]).tolist())[ids]
        frequency = self._frequency.log_probabilities(history, words)
        blend = np.logaddexp(trigram + _LOG_TRIGRAM_SHARE, frequency + _LOG_FREQUENCY_SHARE)
        return np.where(ids == _UNKNOWN, frequency, blend)


class BackoffTrigram:
    """P(w | h) is stored for some words, and is backoff(h) P(w | shorter h) for the rest."""

    def __init__(self, stored: Mapping[str, Ints]) -> None:
        words = stored["words"].tobytes().decode().split("\n")
        self._ids = {word: index for index, word in enumerate(words)}
        self._unigrams = stored["unigram_costs"] * np.float32(-stored["nats"])
        self._bigrams, self._trigrams = _Order(stored, "bigram"), _Order(stored, "trigram")
        self.after = lru_cache(8)(self._after)

    def ids(self, words: Sequence[str]) -> Ints:
        return np.array([self._ids.get(word, _UNKNOWN) for word in words], dtype=np.int64)

    def _after(self, older: int, newer: int) -> Floats:
        """ln P(word | older, newer), by id. A history ends at a word that is unknown."""
        logs = self._unigrams.copy()
        if newer != _UNKNOWN:
            self._bigrams.condition(logs, newer)
            if older != _UNKNOWN and (bigram := self._bigrams.index(older, newer)) is not None:
                self._trigrams.condition(logs, bigram)
        return logs


class _Order:
    """The n-grams of one length, grouped by history: the index of an n-gram one word shorter."""

    def __init__(self, stored: Mapping[str, Ints], name: str) -> None:
        self._nats = float(stored["nats"])
        self._gaps, self._costs = stored[f"{name}_gaps"], stored[f"{name}_costs"]
        self._backoffs = stored[f"{name}_backoffs"]
        self._counts, self._starts = stored[f"{name}_counts"], stored[f"{name}_starts"]

    def condition(self, logs: Floats, history: int) -> None:
        """Turn the log probabilities after the shorter history into those after `history`."""
        rows, words = self._followers(history)
        logs -= self._nats * float(self._backoffs[history])
        logs[words] = -self._nats * self._costs[rows]

    def index(self, history: int, word: int) -> int | None:
        rows, words = self._followers(history)
        found = np.flatnonzero(words == word)
        return rows.start + int(found[0]) if len(found) else None

    def _followers(self, history: int) -> tuple[slice, Ints]:
        block, within = divmod(history, BLOCK)
        start = int(self._starts[block]) + int(self._counts[history - within : history].sum())
        rows = slice(start, start + int(self._counts[history]))
        low, high = self._gaps[:, rows].astype(np.int64)
        return rows, np.cumsum(high << 8 | low)


@cache
def _english() -> BackoffTrigram:
    with np.load(MODEL_FILE) as stored:
        return BackoffTrigram(stored)
