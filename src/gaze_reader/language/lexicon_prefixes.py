"""Exact statistics of what follows each prefix in a lexicon."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from operator import itemgetter

from gaze_reader.language.lexical_map import Expectation
from gaze_reader.language.lexicon import Lexicon


class PrefixStatistics:
    def __init__(self, lexicon: Lexicon) -> None:
        order = sorted(range(len(lexicon)), key=lexicon.words.__getitem__)
        self._words = [lexicon.words[index] for index in order]
        self._counts = lexicon.counts[order]
        self._cached = lru_cache(2**14)(self._count)

    def expect(self, prefix: str) -> Expectation:
        return self._cached(prefix)

    def _count(self, prefix: str) -> Expectation:
        totals, cell = {}, len(prefix)
        start = bisect_left(self._words, prefix)
        stop = bisect_right(self._words, prefix, start, key=itemgetter(slice(cell)))
        letter_of = itemgetter(slice(cell, cell + 1))
        while start < stop:
            letter = letter_of(self._words[start])
            after = bisect_right(self._words, letter, start, stop, key=letter_of)
            totals[letter], start = float(self._counts[start:after].sum()), after
        total = sum(totals.values())
        return Expectation.among({letter: count / total for letter, count in totals.items()})


def ceiling(lexicon: Lexicon) -> float:
    """The highest prediction rate at which a left-to-right skipper reads every word correctly."""
    statistics = PrefixStatistics(lexicon)
    shares = [
        sum(len(statistics.expect(word[:cell]).possible) == 1 for cell in range(len(word) + 1))
        / (len(word) + 1)
        for word in sorted(lexicon.words)
    ]
    return sum(shares) / len(shares)
