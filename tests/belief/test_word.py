import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.belief.word import Sight, WordBelief
from gaze_reader.language.context_models import context_for
from gaze_reader.language.lexicon import language_lexicon
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.ocr.recognition import RESERVED

ALPHABET = RESERVED + "abcdefghijklmnopqrstuvwxyz"
CLASSES = {letter: index for index, letter in enumerate(ALPHABET)}
LEXICON = language_lexicon("en")
PRIOR = WordPrior(LEXICON, context_for("en", LEXICON))


def sight(*cells):
    """Each cell is a letter, or the probabilities of several."""
    columns = np.zeros((2 * len(cells), len(ALPHABET)))
    columns[1::2, 0] = 1
    for column, cell in zip(columns[::2], cells, strict=True):
        for letter, probability in ({cell: 1} if isinstance(cell, str) else cell).items():
            column[CLASSES[letter]] = probability
    return Sight(columns, weight=1.0, lapse=0.01)


def belief_from(*sights, history=()):
    belief = WordBelief(PRIOR, CLASSES, ALPHABET, history)
    for seen in sights:
        belief.see(seen)
    return belief


def test_the_prior_breaks_a_tie_but_never_overrules_a_clear_letter():
    assert belief_from(sight(*"hous", {"c": 0.6, "e": 0.4})).candidates[0][0] == "house"
    assert belief_from(sight(*"hous", {"c": 0.995, "e": 0.005})).candidates[0][0] == "housc"


def test_context_on_either_side_chooses_between_known_words():
    doubtful = sight("p", {"e": 0.5, "a": 0.5}, *"rson")
    assert belief_from(doubtful, history=("the", "only")).candidates[0][0] == "person"
    belief = belief_from(sight({"l": 0.45, "c": 0.55}, *"os"))
    belief.hear_following("angeles")
    assert belief.candidates[0][0] == "los"


def test_doubt_lies_in_the_doubtful_cell():
    assert belief_from(sight("b", {"a": 0.5, "e": 0.5}, *"ll")).doubt(4).argmax() == 1


def test_only_rivals_leave_doubt_in_a_fixated_cell():
    unknown, torn = (
        belief_from(sight(*"xqzv")),
        belief_from(sight("b", {"a": 0.5, "e": 0.5}, *"ll")),
    )
    assert unknown.doubt(4, fixated=True).sum() < 1e-6 < 0.01 < unknown.doubt(4).sum()
    assert torn.doubt(4, fixated=True)[1] > 0.5


@given(st.integers(0, 10_000), st.integers(1, 6))
def test_the_same_pixels_seen_twice_add_nothing_and_the_posterior_is_proper(seed, length):
    shares = np.random.default_rng(seed).dirichlet([0.3] * 4, length)
    seen = sight(*(dict(zip("aeot", row, strict=True)) for row in shares))
    once, twice = belief_from(seen), belief_from(seen, seen)
    assert np.allclose(*([share for _, share in b.candidates] for b in (once, twice)))
    assert 0 < sum(share for _, share in once.candidates) < 1
