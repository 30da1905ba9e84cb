"""The context model that ignores context: every word is as likely as it is common."""

from collections.abc import Sequence

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.language.lexicon import Lexicon


class FrequencyContext:
    """P(word) is the word's share of the lexicon's counts; a stranger gets half the least share."""

    def __init__(self, lexicon: Lexicon) -> None:
        counts = np.asarray(lexicon.counts, dtype=float)
        shares = np.log(counts / counts.sum())
        self._shares = dict(zip(lexicon.words, shares.tolist(), strict=True))
        self._stranger = float(shares.min() - np.log(2))

    def log_probabilities(self, history: Sequence[str], words: Sequence[str]) -> Floats:
        return np.array([self._shares.get(word, self._stranger) for word in words], dtype=float)
