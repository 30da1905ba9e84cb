"""The posterior over what one stretch of print says, given every look at it."""

from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.vision import ctc

# Between a geometric mean (0), where one look can veto the others, and a plain vote (1).
POOLING = 0.5
MOST_CANDIDATES = 24


@dataclass(frozen=True, eq=False)
class Sight:
    """One look's CTC columns.

    `weight` is its share of the say. `lapse` is the chance that it misreads without a trace.
    """

    columns: Floats
    weight: float
    lapse: float


class WordBelief:
    """P(text) ∝ prior(text) · (Σ_k w_k · P(text | sight_k)^p)^(1/p), with a share for the rest.

    Looks at the same pixels are not independent, so their weights sum to one: looking twice
    steadies a reading but cannot make it twice as sure.
    """

    def __init__(self, prior: WordPrior, classes: dict[str, int], alphabet: str) -> None:
        self._prior, self._classes, self._alphabet = prior, classes, alphabet
        self._sights: list[Sight] = []
        self._texts: list[str] = []
        self._evidence = np.zeros(0)
        self._unlisted = 1.0
        self._history: tuple[str, ...] = ()
        self._following = ""
        self.candidates: list[tuple[str, float]] = []

    def see(self, sight: Sight, history: tuple[str, ...]) -> None:
        self._sights.append(sight)
        self._history = history
        found = ctc.spellings(sight.columns, self._alphabet, self._prior.promise)
        spelled = list(dict.fromkeys(self._texts + found))
        coded = [[self._classes[letter] for letter in text] for text in spelled]
        # Spellings that differ only in spare spaces are one text.
        tidy = [" ".join(text.split()) for text in spelled]
        texts = list(dict.fromkeys(tidy))
        same = np.array([[text == other for other in tidy] for text in texts])
        seen = np.array([same @ ctc.likelihoods(look.columns, coded) for look in self._sights])
        weights = np.array([look.weight for look in self._sights])
        weights /= weights.sum()
        evidence = (weights @ seen**POOLING) ** (1 / POOLING)
        unlisted = weights @ np.maximum(1 - seen.sum(axis=1), 0)
        self._unlisted = unlisted + min(look.lapse for look in self._sights)
        self._spelled, self._evidence, self._tidy = spelled, evidence, texts
        self._texts = spelled
        self._weigh()

    def hear_following(self, text: str) -> None:
        """Let the next word speak for the candidates that it would naturally follow."""
        self._following = text
        if len(self.candidates) > 1:
            self._weigh()

    def _weigh(self) -> None:
        texts = self._tidy
        weights = self._prior.log_weights(self._history, texts)
        if self._following:
            fit = [
                self._prior.log_weights(history_after(self._history, text), [self._following])[0]
                for text in texts
            ]
            weights += np.array(fit) - np.average(fit, weights=self._evidence)
        mass = self._evidence * np.exp(weights)
        posterior = mass / (mass.sum() + self._unlisted)
        ranked = np.argsort(-posterior, kind="stable")[:MOST_CANDIDATES]
        self.candidates = [(texts[index], float(posterior[index])) for index in ranked]

    def probability_of(self, word: str) -> float:
        """The probability that the stretch holds `word`, whatever else it holds."""
        return sum(share for text, share in self.candidates if word in text.split())

    def doubt(self, cells: int) -> Floats:
        """Bits of uncertainty in each cell, from where the candidates part from the best."""
        best = self.candidates[0][0]
        differs = np.full(cells, (1 - sum(share for _, share in self.candidates)) / cells)
        for text, share in self.candidates[1:]:
            first, last = _disagreement(best, text, cells)
            differs[first:last] += share / (last - first)
        differs = np.clip(differs, 1e-12, 0.5)
        return -(differs * np.log2(differs) + (1 - differs) * np.log2(1 - differs))


def history_after(history: tuple[str, ...], text: str) -> tuple[str, ...]:
    *_, next_token = tokens_of([*text.split(), ""], history)
    return next_token.history


def _disagreement(best: Sequence[str], other: Sequence[str], cells: int) -> tuple[int, int]:
    same_start = len(commonprefix([best, other]))  # type: ignore[list-item]
    same_end = len(commonprefix([best[::-1], other[::-1]]))  # type: ignore[list-item]
    stretch = cells / max(len(best), 1)
    first = min(int(same_start * stretch), cells - 1)
    return first, max(round((len(best) - same_end) * stretch), first + 1)
