from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tracks import reading

from gaze_reader.belief.line import MOST_READINGS, LineBelief, WordEstimate, letters

TEXTS = ["gate", "gale", "late"]
weights = st.floats(0.01, 1)


@st.composite
def readings(draw):
    text, rival = draw(st.permutations(TEXTS))[:2]
    confidence = draw(st.floats(0, 1))
    rivals = ((rival, (1 - confidence) * draw(st.floats(0, 1))),)
    whole = draw(st.just(1.0) | st.floats(0, 1))
    return reading(text, confidence=confidence, weight=draw(weights), rivals=rivals, whole=whole)


def pooled(first, *others):
    word = WordEstimate([first])
    for other in others:
        word.add(other)
    return word


def line_of(*views):
    belief = LineBelief()
    for view in views:
        belief.add((0, 10), view, 1.0)
    return belief


def texts(words):
    return [word.text for word in words]


@given(st.lists(readings(), min_size=1, max_size=10))
def test_pooling_gives_a_probability_for_a_text_that_was_read(many):
    word = pooled(*many)
    assert 0 <= word.confidence <= 1 + 1e-9
    assert word.text in {each.word.text for each in many}
    assert 1 <= word.witnesses <= len(word.readings) <= MOST_READINGS


@given(readings())
def test_one_reading_keeps_its_confidence_times_its_chance_of_being_whole(one):
    assert pooled(one).confidence == pytest.approx(one.word.confidence * one.word.whole)


@given(st.lists(st.sampled_from(TEXTS), min_size=2, max_size=10), st.randoms())
def test_the_order_of_readings_does_not_matter(said, chance):
    many = [reading(text, (0, 1), chance.uniform(0.1, 1), 0.8**n) for n, text in enumerate(said)]
    first, second = pooled(*many), pooled(*chance.sample(many, len(many)))
    assert (first.text, first.witnesses) == (second.text, second.witnesses)
    assert first.confidence == pytest.approx(second.confidence)


@given(st.lists(st.floats(0.1, 1), min_size=1, max_size=12), st.integers(0, 12))
def test_a_sharp_reading_outweighs_any_number_of_poor_ones(confidences, when):
    many = [reading("gale", confidence=each, weight=0.5**3) for each in confidences]
    many.insert(when, reading("gate", confidence=0.95))
    assert pooled(*many).text == "gate"


@given(st.floats(0.05, 0.95), weights)
def test_agreement_raises_confidence_and_a_rival_or_a_blank_lowers_it(confidence, weight):
    first = reading("gate", confidence=confidence)
    same, other = (reading(text, (0, 1), confidence, weight) for text in ("gate", "gale"))
    assert pooled(first, other).confidence < confidence < pooled(first, same).confidence
    assert line_of([first], []).words[0].confidence < confidence


def test_a_whole_reading_replaces_cut_ones_and_only_then_is_legible():
    cut = [reading("RGO", (2, 5), whole=0.2)]
    belief = line_of(cut, cut, cut)
    assert belief.legible == [] and belief.unread((0, 10), 0.5) == [(2, 5)]
    belief.add((0, 10), [reading("LARGO", (0, 5), 0.9, 0.3)], 0.3)
    assert texts(belief.legible) == ["LARGO"] and belief.unread((0, 10), 0.5) == []


def test_a_cut_word_is_unread_as_far_as_any_view_has_shown_it():
    longer, surer = reading("Sund", (2, 9), 0.5, whole=0.01), reading("Su", (2, 5), whole=0.01)
    assert line_of([longer], [surer]).unread((0, 14), 0.5) == [(2, 9), (10, 14)]


@pytest.mark.parametrize("way", [1, -1])
def test_the_sharper_view_decides_where_the_spaces_are(way):
    poor = [reading("noway", (0, 6), weight=0.2)]
    sharp = [reading("no", (0, 2)), reading("way", (3, 6))]
    assert texts(line_of(*[poor, sharp][::way]).words) == ["no", "way"]


@given(st.lists(st.sets(st.integers(0, 4)), max_size=6), st.randoms())
def test_words_stay_single_and_in_order_whichever_views_show_them(views, chance):
    def seen(index):
        start = 2 * index + chance.uniform(-0.2, 0.2)
        return reading(f"word{index}", (start, start + 1.5))

    words = line_of(*([seen(index) for index in view] for view in views)).words
    assert len(words) == len(set().union(*views))
    assert all(before.place[1] < after.place[0] for before, after in pairwise(words))


def test_a_view_of_one_part_casts_no_doubt_on_the_rest_and_leaves_it_unread():
    belief = LineBelief()
    belief.add((0, 3), [reading("gate", (0, 2), 0.9)], 1.0)
    belief.add((6, 10), [], 1.0)
    assert belief.words[0].confidence == pytest.approx(0.9)
    assert belief.unread((0, 10), 0.5) == [(3, 6)]


def test_absorbing_a_piece_moves_its_words_and_repeats_none():
    belief = line_of([reading("fire", (0, 4)), reading("exit", (5, 9))])
    piece = line_of([reading("exit", (0, 4)), reading("only", (5, 9))])
    belief.absorb(piece, lambda place: (place[0] + 5, place[1] + 5))
    assert texts(belief.words) == ["fire", "exit", "only"]
    assert (belief.words[-1].place, belief.examined) == ((10, 14), [(0, 15)])


def test_letters_ignore_spaces_case_and_punctuation():
    assert letters(["Room", "A-113,"]) == letters(["rooma", "113"]) != letters(["Room", "A-118"])
