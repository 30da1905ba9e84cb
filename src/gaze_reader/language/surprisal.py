"""Smith and Levy's model: the words that a noisy input could be, and their average surprisal."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.language.confusion import LetterConfusion, checked_q
from gaze_reader.language.context import Context
from gaze_reader.language.context_frequency import FrequencyContext
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.lexicon import Lexicon

POSTER_Q = 1.3
"""The q that the poster fitted to first fixations."""

_CACHED_NEIGHBORS = 500_000
# Leaving out neighbors that are this much less likely moves ANS by under 0.01 bits.
_NEGLIGIBLE_NATS = 15.0


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """A printed word, at index 0, and the words of its length that it could be taken for.

    `mismatch` has a row for each word and a column for each letter: see `LetterConfusion`.
    """

    words: tuple[str, ...]
    mismatch: Floats
    log_frequencies: Floats
    log_priors: Floats

    @cached_property
    def _distances(self) -> Floats:
        return self.mismatch.sum(axis=1)

    def posterior(self, q: float, *, context: bool = True) -> Floats:
        """P(word | input, context), or with word frequency as the prior if not `context`."""
        prior = self.log_priors if context else self.log_frequencies
        scores = prior - checked_q(q) * self._distances
        weights = np.exp(scores - scores.max())
        return weights / weights.sum()

    @property
    def surprisals(self) -> Floats:
        """Each word's raw surprisal, -log2 P(word | context)."""
        return -self.log_priors / np.log(2)

    def average_surprisal(self, q: float, *, context: bool = True) -> float:
        """ANS in bits: the sum over words of raw surprisal times posterior."""
        return float(self.surprisals @ self.posterior(q, context=context))


@dataclass(frozen=True)
class WordSurprisal:
    """Bits for one token; None for a token with no letter or digit."""

    text: str
    surprisal: float | None
    neighborhood_surprisal: float | None
    posterior: float | None


class NeighborhoodModel:
    """Finds neighborhoods. Only the `size` likeliest neighbors by frequency and shape are kept."""

    def __init__(
        self, lexicon: Lexicon, context: Context, confusion: LetterConfusion, size: int = 500
    ) -> None:
        self._context, self._confusion, self._size = context, confusion, size
        self.lexicon = lexicon
        self._frequency = FrequencyContext(lexicon)
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for word in lexicon.words:
            self._by_length[len(word)].append(word)
        self._spellings = lru_cache(maxsize=None)(self._spell_out)
        self._nearest = lru_cache(maxsize=_CACHED_NEIGHBORS // size)(self._find_nearest)

    def neighborhood(
        self, word: str, history: tuple[str, ...] = (), q: float = POSTER_Q, nats: float = np.inf
    ) -> Neighborhood:
        """The neighbors of a lower-case `word`, chosen to suit noise near `q`.

        Those that frequency and shape make `nats` less likely than `word` are left out.
        """
        words, mismatch, log_frequencies = self._nearest(word, checked_q(q), nats)
        log_priors = self._context.log_probabilities(history, words)
        return Neighborhood(words, mismatch, log_frequencies, log_priors)

    def score(self, text: str, q: float = POSTER_Q) -> Iterator[WordSurprisal]:
        """A score for each whitespace-separated token of `text`."""
        for token in tokenize(text):
            if not token.word:
                yield WordSurprisal(token.text, None, None, None)
                continue
            near = self.neighborhood(token.word, token.history, q, _NEGLIGIBLE_NATS)
            raw, posterior = float(near.surprisals[0]), float(near.posterior(q)[0])
            yield WordSurprisal(token.text, raw, near.average_surprisal(q), posterior)

    def _spell_out(self, length: int) -> tuple[list[str], Ints, Floats]:
        """The alphabet of the words of one length, their letters in it, and their frequencies."""
        words = self._by_length[length]
        points = np.frombuffer("".join(words).encode("utf-32-le"), dtype="<u4")
        alphabet, letters = np.unique(points, return_inverse=True)
        log_frequencies = self._frequency.log_probabilities((), words)
        return [*map(chr, alphabet)], letters.reshape(len(words), length), log_frequencies

    def _find_nearest(
        self, word: str, q: float, nats: float
    ) -> tuple[tuple[str, ...], Floats, Floats]:
        alphabet, letters, log_frequencies = self._spellings(len(word))
        mismatch = self._confusion.mismatch(word, alphabet)[np.arange(len(word)), letters]
        own = self._frequency.log_probabilities((), [word])
        against = q * mismatch.sum(axis=1) - log_frequencies + own
        likeliest = np.argsort(against, kind="stable")[: np.count_nonzero(against < nats)]
        same_length = self._by_length[len(word)]
        kept = [i for i in likeliest[: self._size + 1].tolist() if same_length[i] != word]
        del kept[self._size :]
        return (
            (word, *(same_length[i] for i in kept)),
            np.vstack([np.zeros(len(word)), mismatch[kept]]),
            np.append(own, log_frequencies[kept]),
        )
