"""How readings are compared with labels, and how results are printed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher


def plain_words(texts: Iterable[str]) -> list[str]:
    """Split at spaces, hyphens and slashes, with case, accents and punctuation dropped."""
    parts = re.split(r"[\s/-]", unicodedata.normalize("NFKD", " ".join(texts)).lower())
    return [word for part in parts if (word := "".join(filter(str.isalnum, part)))]


def word_f1(readings: Iterable[Iterable[str]], labels: Iterable[Iterable[str]]) -> float:
    """F1 over bags of plain words, pooled over all pictures."""
    right = total = 0
    for read, label in zip(readings, labels, strict=True):
        found, wanted = Counter(plain_words(read)), Counter(plain_words(label))
        right += (found & wanted).total()
        total += found.total() + wanted.total()
    return 2 * right / total


def word_error(readings: Sequence[Iterable[str]], labels: Sequence[Iterable[str]]) -> float:
    """The share of one-word pictures whose plain letters are not exactly the label's."""
    pairs = zip(readings, labels, strict=True)
    wrong = sum("".join(plain_words(a)) != "".join(plain_words(b)) for a, b in pairs)
    return wrong / len(labels)


def verbatim(read: Sequence[str], label: Sequence[str]) -> list[bool]:
    """For each word read, whether it is exactly the label's word at its place."""
    right = [False] * len(read)
    for start, _, size in SequenceMatcher(None, read, label, autojunk=False).get_matching_blocks():
        right[start : start + size] = [True] * size
    return right


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
