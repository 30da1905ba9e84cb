"""The posterior over what one stretch of print says, given every look at it."""

import re
from dataclasses import dataclass
from math import exp
from operator import mul
from os.path import commonprefix

import numpy as np
from numpy.typing import ArrayLike

from gaze_reader.arrays import Floats
from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.ocr import ctc
from gaze_reader.ocr.recognition import FOREIGN, RESERVED

# Between a geometric mean (0), where one look can veto the others, and a plain vote (1).
POOLING = 0.5
LEAST_RIVAL, NEGLIGIBLE = 0.002, 1e-4
MOST_SURPRISE = 1.5
TINY = 1e-300
# A word in Latin letters, which an arrow or a bullet may touch.
LATIN_WORD = re.compile(r"(?<!\S){0}?([^\s{0}]+){0}?(?!\S)".format(RESERVED[FOREIGN]))
LEAST_RIVAL_OF_A_SYMBOL = 0.05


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

    def __init__(
        self, prior: WordPrior, classes: dict[str, int], alphabet: str, history: tuple[str, ...]
    ) -> None:
        self._prior, self._classes, self._alphabet = prior, classes, alphabet
        self._history, self._following = history, ""
        self._sights: list[Sight] = []
        self._spellings: list[str] = []
        self._evidence: dict[str, float] = {}
        self._unlisted, self._literal = 1.0, ""
        self.candidates: list[tuple[str, float]] = []

    def see(self, sight: Sight) -> None:
        sight = Sight(ctc.without_outer_spaces(sight.columns), sight.weight, sight.lapse)
        self._sights.append(sight)
        found = ctc.spellings(sight.columns, self._alphabet, self._prior.starts_a_word)
        self._spellings = list(dict.fromkeys([*self._spellings, *found]))
        by_sight = self._likelihoods() if len(self._sights) > 1 else [list(found.values())]
        # Spellings that differ only in spare spaces are one text.
        texts = [" ".join(spelling.split()) for spelling in self._spellings]
        votes, all_weight = dict.fromkeys(texts, 0.0), sum(look.weight for look in self._sights)
        self._unlisted = min(look.lapse for look in self._sights)
        for look, likelihoods in zip(self._sights, by_sight, strict=True):
            seen, say = dict.fromkeys(texts, 0.0), look.weight / all_weight
            for text, likelihood in zip(texts, likelihoods, strict=True):
                seen[text] += likelihood
            for text, likelihood in seen.items():
                votes[text] += say * likelihood**POOLING
            self._unlisted += say * max(1 - sum(likelihoods), 0)
        self._evidence = {text: vote ** (1 / POOLING) + TINY for text, vote in votes.items()}
        self._literal = max(votes, key=lambda text: (not is_foreign(text), votes[text]))
        self._weigh()

    def _likelihoods(self) -> list[list[float]]:
        coded = [[self._classes[letter] for letter in text] for text in self._spellings]
        return ctc.likelihoods([sight.columns for sight in self._sights], coded).tolist()

    def hear_following(self, text: str) -> None:
        """Let the next word speak for the candidates that it would naturally follow."""
        self._following = text
        if len(self.candidates) > 1 and self.candidates[1][1] > LEAST_RIVAL:
            self._weigh()

    def _weigh(self) -> None:
        evidence, log_odds = self._evidence, self._prior.log_odds
        odds = {text: log_odds(self._history, text) for text in evidence}
        if self._following:
            fit = [log_odds(history_after(self._history, text), self._following) for text in odds]
            usual = sum(map(mul, fit, evidence.values())) / sum(evidence.values())
            odds = {text: odds[text] + own - usual for text, own in zip(odds, fit, strict=True)}
        mass = {text: share * exp(odds[text]) for text, share in evidence.items()}
        # If the letters spell something odd, such as an address, their misreadings are odd too.
        strangeness = min(odds[max(evidence, key=evidence.__getitem__)] + MOST_SURPRISE, 0)
        total = sum(mass.values()) + self._unlisted * exp(strangeness)
        ranked = sorted(mass, key=mass.__getitem__, reverse=True)
        self.candidates = [(text, mass[text] / total) for text in ranked]

    def exchange(self, text: str, other: str) -> None:
        """Give each of two candidates the other's probability."""
        swapped = {text: other, other: text}
        self.candidates = [(swapped.get(name, name), share) for name, share in self.candidates]

    def is_novel(self) -> bool:
        return self._prior.is_novel(self.candidates[0][0])

    def prior_overrules(self) -> bool:
        """Whether the best text is another than the Latin letters alone would give."""
        return self.candidates[0][0] != self._literal or is_foreign(self._literal)

    def prefer_latin(self) -> None:
        """One foreign letter among several Latin ones is a misreading, if anything else fits.

        At an end of the word it may well be a symbol, and a short word needs the lexicon's support.
        """
        foreign = [word for word in self.candidates[0][0].split() if is_foreign(word)]
        if "".join(foreign).count(RESERVED[FOREIGN]) != 1:
            return
        ranked = sorted(self.candidates, key=lambda candidate: is_foreign(candidate[0]))
        (text, probability), letters = ranked[0], len(foreign[0])
        is_likely = probability > LEAST_RIVAL_OF_A_SYMBOL
        if letters > 3:
            is_misread = is_likely or not LATIN_WORD.match(foreign[0])
        else:
            is_known = not any(map(self._prior.is_novel, text.split()))
            is_misread = letters > 1 and is_likely and is_known
        if is_misread:
            self.candidates = ranked

    def probability_of(self, word: str) -> float:
        """The probability of one word of the best text, whatever the others are."""
        listed = sum(share for _, share in self.candidates)
        agreeing = sum(share for text, share in self.candidates if word in LATIN_WORD.findall(text))
        # The word bears only its own letters' part of the chance that no candidate is right.
        return agreeing / listed * listed ** (len(word) / len(self.candidates[0][0]))

    def rivals_of(self, word: str) -> tuple[tuple[str, float], ...]:
        """The other readings of one word of the best text, where they divide it the same way."""
        best = self.candidates[0][0].split()
        if word not in best:
            return ()
        rivals: dict[str, float] = {}
        for text, share in self.candidates:
            others = text.split()
            if share > LEAST_RIVAL and len(others) == len(best) and word not in others:
                rival = others[best.index(word)]
                rivals[rival] = rivals.get(rival, 0.0) + share
        return tuple(rivals.items())

    def doubt(self, cells: int, fixated: ArrayLike = False) -> Floats:
        """Bits that a look could remove from each cell, from where candidates part from the best.

        The chance that none of them is right counts only where a cell has not been `fixated`: a
        further look decides between rivals, but seldom finds a new one.
        """
        best, unlisted = self.candidates[0][0], 1 - sum(share for _, share in self.candidates)
        differs = np.where(fixated, 0.0, np.full(cells, unlisted / cells))
        for text, share in self.candidates[1:]:
            if share < NEGLIGIBLE:
                continue
            first, last = _disagreement(best, text, cells)
            differs[first:last] += share / (last - first)
        differs = np.clip(differs, 1e-12, 0.5)
        return -(differs * np.log2(differs) + (1 - differs) * np.log2(1 - differs))


def is_foreign(text: str) -> bool:
    return RESERVED[FOREIGN] in text


def history_after(history: tuple[str, ...], text: str) -> tuple[str, ...]:
    *_, next_token = tokens_of([*text.split(), ""], history)
    return next_token.history


def _disagreement(best: str, other: str, cells: int) -> tuple[int, int]:
    same_start = len(commonprefix([best, other]))
    same_end = len(commonprefix([best[::-1], other[::-1]]))
    stretch = cells / max(len(best), 1)
    first = min(int(same_start * stretch), cells - 1)
    return first, max(round((len(best) - same_end) * stretch), first + 1)
