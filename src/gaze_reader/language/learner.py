"""Decide which readings to learn from. A misreading, once learned, is believed ever after."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator

from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.learned_words import LearnedWords
from gaze_reader.language.lexicon import MAX_WORD_LENGTH

READINGS_NEEDED = 3

# The least confidence for a word of the language, for any other, and for one that could be a
# slip for a known word.
SURE_OF_WORD = 0.8
SURE_OF_STRANGER = 0.95
SURE_OF_SUSPECT = 0.999

_SHORTEST_STRANGER = 3
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_LOOKALIKES = (
    *(("i", "l"), ("i", "j"), ("l", "t"), ("f", "t"), ("c", "e"), ("c", "o"), ("e", "o")),
    *(("a", "o"), ("b", "h"), ("h", "n"), ("n", "u"), ("u", "v"), ("v", "y"), ("g", "q")),
    *(("m", "rn"), ("m", "in"), ("m", "n"), ("d", "cl"), ("w", "vv"), ("l", "ll"), ("", "i")),
    ("", "l"),
)


class Learner:
    """Learns a word once it has been read with confidence several times.

    `knows` tells whether the reader needs no lesson on a word. `vocabulary` holds the words that
    are known to exist, which may be many more.
    """

    def __init__(
        self, store: LearnedWords, knows: Callable[[str], bool], vocabulary: Container[str]
    ) -> None:
        self._store, self._knows, self._vocabulary = store, knows, vocabulary

    def wants(self, text: str) -> bool:
        """Whether the printed `text` is a word, and a new one."""
        word = next(tokens_of([text])).word
        is_word = len(word) <= MAX_WORD_LENGTH and _WORD.fullmatch(word)
        return bool(is_word) and word not in self._store.learned and not self._knows(word)

    def observe(self, text: str, confidence: float) -> str | None:
        """Take in a word as printed. Returns its normal form if it has just been learned."""
        token = next(tokens_of([text]))
        word, printed = token.word, token.text[token.offset :]
        if not self.wants(text) or confidence < self._confidence_needed(word, printed):
            return None
        return word if self._store.add_reading(word, READINGS_NEEDED) else None

    def _confidence_needed(self, word: str, printed: str) -> float:
        if word in self._vocabulary:
            return SURE_OF_WORD
        odd_case = not (printed.isupper() or printed[1:].islower())
        if odd_case or len(word) < _SHORTEST_STRANGER or any(map(self._exists, _slips(word))):
            return SURE_OF_SUSPECT
        return SURE_OF_STRANGER

    def _exists(self, word: str) -> bool:
        return word in self._vocabulary or word in self._store.learned or self._knows(word)


def _slips(word: str) -> Iterator[str]:
    """The words that one confusion of similar shapes, or stray accents, would turn into `word`."""
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    if bare != word:
        yield bare
    for pair in _LOOKALIKES:
        for read, printed in (pair, pair[::-1]):
            for cell in range(len(word) + 1):
                if word.startswith(read, cell):
                    yield word[:cell] + printed + word[cell + len(read) :]
