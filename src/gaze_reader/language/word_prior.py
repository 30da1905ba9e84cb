"""How much a reading is to be expected: as a known word, as a number, or as something new.

Weights are bounded, so they settle what the letters leave open and never overrule clear letters.
"""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.language.context import Context
from gaze_reader.language.context_tokens import Token, tokens_of
from gaze_reader.language.lexicon import Lexicon, normal_form

# Natural logarithms of odds against a well-formed unknown word.
KNOWN = 3.3
PER_NAT_OF_CONTEXT = 0.3
RAREST = -17.0
MOST = 5.0
NUMBER = 1.5
ODD_FORM, MOST_ODDITIES = -2.0, 2
SPLIT = -1.0
# The odds that a word ends where its punctuation does, and that a number ends at any digit.
PUNCTUATED, PART_OF_A_NUMBER = 20.0, 0.5

_JOINERS = re.compile(r"[-/–—]")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_ODD_FORMS = re.compile(
    r"""[^\W\d_]\d+[^\W\d_]     # a digit among letters
    | \d[OoIl]\d | ^[OIl]\d\d   # a letter that passes for a digit
    | [a-z]I[a-z] | [A-Z]l[A-Z]
    | [^\W\d_]{2}[01]\b | \b[01][^\W\d_]{3}
    | [^\W\d_]{2}[.,;:!?][^\W\d_]{2}
    | [^\w\-'’‘"“”„«»¿¡.,;:!?()/&%$€£@#°+–—…]
    """,
    re.VERBOSE,
)


_CAMEL_HUMP = re.compile(r"(?<=[a-z])[A-HJ-Z](?=[a-z]{2})")


def _is_usual_case(word: str) -> bool:
    rest = _CAMEL_HUMP.sub("", word)[1:]
    return rest == rest.lower() or word == word.upper()


class WordPrior:
    def __init__(self, lexicon: Lexicon, context: Context) -> None:
        self._lexicon = lexicon
        self._context = context
        self.log_odds = lru_cache(4096)(self._log_odds)
        self._of_part = lru_cache(4096)(self._weigh_part)
        self._spelt_towards = lru_cache(2)(self._sort_towards)
        self.starts_a_word = lru_cache(4096)(self._starts_a_word)

    def is_novel(self, text: str) -> bool:
        word = next(tokens_of([text])).word
        return word not in self._lexicon and not all(
            part in self._lexicon for part in _JOINERS.split(word)
        )

    @cached_property
    def relies_on_accents(self) -> bool:
        """Whether accents are common enough to tell known words apart."""
        common = self._lexicon.words[:2000]
        return sum(not word.isascii() for word in common) > len(common) / 100

    def _starts_a_word(self, prefix: str) -> bool:
        """Whether the last word of an unfinished text could become a known one."""
        start = normal_form(prefix.rpartition(" ")[2].strip(".,;:!?\"'(“‘"))
        position = bisect_left(self._sorted, start)
        return position < len(self._sorted) and self._sorted[position].startswith(start)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._lexicon.words)

    def odds_of_ending(self, text: str, way: int) -> float:
        """The odds that `text` ends (1) or starts (-1) a word, and is not part of a longer one."""
        word = next(tokens_of([text])).word
        if not word.replace("'", "").isalpha():
            return PART_OF_A_NUMBER
        if not text[::way][-1].isalnum():
            return PUNCTUATED
        words, totals = self._spelt_towards(way)
        first, last = (bisect_left(words, word[::way] + more) for more in ("\0", "\U0010ffff"))
        own = self._lexicon.counts[self._lexicon.index[word]] if word in self._lexicon else 0.0
        # The rarest word's count stands for all that the lexicon lacks.
        rare = self._lexicon.counts.min()
        return float((own + rare) / (totals[last] - totals[first] + rare))

    def _sort_towards(self, way: int) -> tuple[list[str], Floats]:
        """The words, spelt backwards if `way` is -1, in order, and their counts summed up."""
        spelt = [word[::way] for word in self._lexicon.words]
        order = sorted(range(len(spelt)), key=spelt.__getitem__)
        return [spelt[index] for index in order], np.r_[0, self._lexicon.counts[order].cumsum()]

    def _log_odds(self, history: tuple[str, ...], text: str) -> float:
        """The log odds of a printed text, which may be several words or none."""
        tokens = list(tokens_of(text.split(), history))
        if not tokens:
            return 0.0
        # A mean over the letters, or else cutting a word in two would earn it twice.
        familiar = sum(self._familiarity(token) * len(token.text) for token in tokens)
        odd = min(sum(map(self._oddities, tokens)), MOST_ODDITIES)
        return familiar / len(text) + odd * ODD_FORM + (len(tokens) - 1) * SPLIT

    def _familiarity(self, token: Token) -> float:
        parts = [token.word] if token.word in self._lexicon else _JOINERS.split(token.word)
        return min(self._of_part(token.history, part) for part in parts)

    def _weigh_part(self, history: tuple[str, ...], word: str) -> float:
        if _NUMBER.fullmatch(word):
            return NUMBER
        if word not in self._lexicon:
            return 0.0
        expected = max(float(self._context.log_probabilities(history, [word])[0]) - RAREST, 0.0)
        # Almost any two letters are in a word list, so being there says little of them.
        return min(KNOWN * min(len(word) / 4, 1) + PER_NAT_OF_CONTEXT * expected, MOST)

    @staticmethod
    def _oddities(token: Token) -> int:
        parts = _JOINERS.split(token.text[token.offset :])
        mixed_case = not all(map(_is_usual_case, parts))
        return mixed_case + len(_ODD_FORMS.findall(token.text))
