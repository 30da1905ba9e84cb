"""The interface of context models: how likely a word is after the words before it."""

from collections.abc import Sequence
from typing import Protocol

from gaze_reader.arrays import Floats


class Context(Protocol):
    """Words are lower-case, without surrounding punctuation."""

    def log_probabilities(self, history: Sequence[str], words: Sequence[str]) -> Floats:
        """ln P(word | history) for each lexicon word in `words`; always finite.

        `history` is the sentence so far, oldest word first, and may hold unknown words.
        """
