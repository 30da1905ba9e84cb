"""From printed text to the words and histories that context models take."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gaze_reader.language.lexicon import normal_form

_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]]*$")
_ABBREVIATION = re.compile(r"\W*(?:(?:[^\W\d]\.){2,}|(?:Mrs?|Ms|Dr|Prof|St|[A-HJ-Z])\.)")
_LONGEST_ABBREVIATION = 12
# Enough for every context model, and it keeps a text without full stops linear in time.
_HISTORY_WORDS = 4


class Token(NamedTuple):
    """A run of characters between spaces.

    `word` is its lower-case form without surrounding punctuation, empty for a lone dash, and
    starts at index `offset` of `text`. `history` is the last few words of its sentence.
    """

    text: str
    word: str
    offset: int
    history: tuple[str, ...]


def ends_sentence(text: str) -> bool:
    tail = text[-_LONGEST_ABBREVIATION:]
    return bool(_SENTENCE_END.search(tail)) and not _ABBREVIATION.fullmatch(tail)


def tokens_of(printed: Iterable[str], history: tuple[str, ...] = ()) -> Iterator[Token]:
    """A token for each printed word, in order."""
    for raw in printed:
        text, word, offset, is_last = _parsed(raw)
        yield Token(text, word, offset, history)
        if is_last:
            history = ()
        elif word:
            history = (*history, word)[-_HISTORY_WORDS:]


@lru_cache(1024)
def _parsed(raw: str) -> tuple[str, str, int, bool]:
    text = unicodedata.normalize("NFC", raw)
    core = _CORE.search(text)
    word, offset = (normal_form(core.group()), core.start()) if core else ("", 0)
    return text, word, offset, ends_sentence(text)


def tokenize(text: str) -> Iterator[Token]:
    """The tokens of a text. A blank line ends a sentence, as after a heading."""
    for paragraph in re.split(r"\n[^\S\n]*\n", text):
        yield from tokens_of(paragraph.split())
