"""What every lexical map offers, and the choice of the threshold at which letters are skipped."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from gaze_reader.arrays import Floats
from gaze_reader.language.letter_code import END

CERTAIN = 0.999_999_999_999
"""The threshold that only a letter with no rival exceeds."""

UNCONNECTED_BITS = 40.0
"""The surprisal given to a step for which the map has no connection."""


class Expectation(NamedTuple):
    """The likeliest next letter, its probability, and that of every letter thought possible."""

    letter: str
    probability: float
    possible: Mapping[str, float]

    @classmethod
    def among(cls, possible: Mapping[str, float]) -> "Expectation":
        letter = max(possible, key=possible.__getitem__, default=END)
        return cls(letter, possible.get(letter, 0.0), possible)


class LetterPredictor(Protocol):
    def expect(self, prefix: str) -> Expectation:
        """What follows `prefix` in a word; the end of the word is the empty string."""


class LexicalMap(ABC):
    """A self-organizing map whose Hebbian temporal connections predict the next letter."""

    threshold: float = CERTAIN
    """A letter is skipped when its probability is above this."""

    vocabulary: int = 0
    """How many different words the map was shown."""

    @abstractmethod
    def expect(self, prefix: str) -> Expectation:
        """What the connections that leave the winner for `prefix` lead to."""

    @abstractmethod
    def winners(self, word: str) -> list[int]:
        """The best matching node for the start symbol, each letter and the end symbol."""

    @abstractmethod
    def transitions(self, word: str) -> list[float]:
        """The probability of each step from one of `winners` to the next."""

    @abstractmethod
    def activity(self, prefix: str) -> Floats:
        """Each node's output, from 0 to 1, after the letters of `prefix`; shape (rows, columns)."""

    def novelty(self, word: str) -> float:
        """From 0 to 1: the surprisal of the word's least expected step, over `UNCONNECTED_BITS`.

        It is 1 if the word takes a step that no connection leads along.
        """
        weakest = min(self.transitions(word))
        return min(math.log2(1 / weakest) / UNCONNECTED_BITS, 1.0) if weakest else 1.0


def strongest_error(predictor: LetterPredictor, word: str) -> float:
    """The highest probability that `predictor` gives to a wrong guess anywhere along `word`."""
    guesses = (predictor.expect(word[:cell]) for cell in range(len(word) + 1))
    pairs = zip(guesses, [*word, END], strict=True)
    return max((guess.probability for guess, letter in pairs if guess.letter != letter), default=0)


def lowest_threshold(errors: Iterable[float], accuracy: float = 1.0) -> float:
    """The lowest threshold that gets `accuracy` of the words right, given their strongest errors.

    It goes in the paper's steps of 0.01, and in finer ones between 0.99 and 1.
    """
    ranked = sorted(errors)
    error = ranked[max(math.ceil(round(accuracy * len(ranked), 6)) - 1, 0)]
    for digits in range(2, 13):
        threshold = math.ceil(error * 10**digits) / 10**digits
        if error <= threshold < 1:
            return threshold
    return 1.0
