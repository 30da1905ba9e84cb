"""Lexicons and maps that several test files share."""

from functools import cache

from hypothesis import strategies as st

from gaze_reader import Lexicon, MapSettings, load_lexicon, train_map

VERBS = load_lexicon("italian_verbs")

# Few letters, so that words share their beginnings, middles and ends.
words = st.text("abcé", min_size=1, max_size=6)
lexicons = st.dictionaries(words, st.integers(1, 50), min_size=1, max_size=12).map(
    lambda counts: Lexicon.from_counts(counts.items())
)


@cache
def verb_map(kind="growing"):
    return train_map(VERBS, MapSettings(kind))
