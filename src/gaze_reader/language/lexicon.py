"""Words and how often they occur: from a user's file, or from a language's word list."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.lexicon_file import read_entries
from gaze_reader.language.lexicon_languages import language_words
from gaze_reader.text_files import read_text

ITALIAN_VERBS = "italian_verbs"
"""The name that stands for the shipped verbs wherever a lexicon or a model file is asked for."""

ITALIAN_VERBS_PATH = Path(__file__).parent.parent / "data" / "italian_verbs.tsv"
MAX_FILE_BYTES = 64 * 2**20
MAX_WORDS = 1_000_000
MAX_WORD_LENGTH = 64


def normal_form(word: str) -> str:
    """The spelling that lexicons hold: lower-case, NFC, with straight apostrophes."""
    # "İ".lower() is two characters, and a letter must stay in one cell.
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower().replace("’", "'"))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Distinct words in normal form, each with a positive count."""

    words: tuple[str, ...]
    counts: Floats

    @classmethod
    def from_counts(cls, entries: Iterable[tuple[str, float]]) -> "Lexicon":
        """Normalise the words and add up the counts of duplicates."""
        totals: dict[str, float] = {}
        for word, count in entries:
            word = normal_form(word)
            if not 0 < len(word) <= MAX_WORD_LENGTH:
                raise GazeReaderError(
                    f"the word {word[:80]!r} has {len(word)} characters; "
                    f"it must have from 1 to {MAX_WORD_LENGTH}"
                )
            if not 0 < count < 1e100:
                raise GazeReaderError(f"the count of {word!r} is {count}; it must be positive")
            totals[word] = totals.get(word, 0.0) + count
            if len(totals) > MAX_WORDS:
                raise GazeReaderError(f"a lexicon holds at most {MAX_WORDS:,} words")
        return cls(tuple(totals), np.array(list(totals.values()), dtype=float))

    @classmethod
    def from_words(cls, words: Iterable[str]) -> "Lexicon":
        """Each occurrence counts once."""
        return cls.from_counts((word, 1.0) for word in words)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's position in `words`."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def merged(self, other: "Lexicon") -> "Lexicon":
        """The words of both, with counts added. This lexicon's words keep their positions."""
        positions = np.array([self.index.get(word, -1) for word in other.words], dtype=int)
        known = positions >= 0
        counts = np.concatenate([self.counts, other.counts[~known]])
        counts[positions[known]] += other.counts[known]
        return Lexicon(self.words + tuple(compress(other.words, ~known)), counts)


def load_lexicon(path: str | Path) -> Lexicon:
    """Read a table with the columns `word` and `count`, a list of words, or running text."""
    if str(path) == ITALIAN_VERBS:
        path = ITALIAN_VERBS_PATH
    text = read_text(Path(path).expanduser(), MAX_FILE_BYTES)
    try:
        lexicon = Lexicon.from_counts(read_entries(text))
    except GazeReaderError as error:
        raise GazeReaderError(f"lexicon {path}: {error}") from None
    if not lexicon:
        raise GazeReaderError(f"lexicon {path}: it holds no words")
    return lexicon


def language_lexicon(language: str, size: int = 50_000) -> Lexicon:
    """A language's `size` commonest words, commonest first, counted per million words of text."""
    if not 1 <= size <= MAX_WORDS:
        raise GazeReaderError(f"the lexicon size is {size}; it must be from 1 to {MAX_WORDS:,}")
    return Lexicon(*language_words(language, size))
