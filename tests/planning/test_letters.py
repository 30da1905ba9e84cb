import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import VERBS, lexicons, verb_map, words

from gaze_reader import (
    EntropyPlanner,
    Lexicon,
    MapPlanner,
    PrefixPlanner,
    Rivals,
    read_symbols,
    train_map,
)
from gaze_reader.planning.evaluation import letters_fixated

planners = st.sampled_from(
    [PrefixPlanner, EntropyPlanner, lambda lexicon: MapPlanner(train_map(lexicon))]
)


@given(lexicons, planners, words)
def test_an_answer_agrees_with_every_look_and_lists_the_rest_as_predicted(lexicon, kind, word):
    planner = kind(lexicon)
    reading = read_symbols(planner, word)
    guess = reading.guess
    assert len(set(reading.gazes)) == len(reading.gazes)
    assert all(guess.text[cell : cell + 1] == word[cell : cell + 1] for cell in reading.gazes)
    assert set(guess.predicted) == set(range(len(guess.text))) - set(reading.gazes)
    assert (guess.confidence < 1) == bool(guess.predicted)
    assert planner.knows(word) == (word in lexicon)
    assert reading.correct or word not in lexicon


@pytest.mark.parametrize("kind", ["growing", "thsom"])
def test_a_contradicting_look_sends_the_gaze_back_over_the_skipped_cells(kind):
    reading = read_symbols(MapPlanner(verb_map(kind)), "mangiamo")
    assert (reading.guess.text, reading.guess.predicted) == ("mangiamo", ())
    assert list(reading.gazes) != sorted(reading.gazes)


def test_the_papers_planner_takes_an_unknown_word_for_a_known_one():
    assert read_symbols(MapPlanner(verb_map(), wary=False), "mangiamo").guess.text == "mettiamo"


def test_a_wider_vocabulary_shows_which_skipped_letter_to_check():
    assert not read_symbols(MapPlanner(verb_map()), "guerda").correct
    rivals = Rivals(Lexicon.from_words(["guerda"]))
    assert read_symbols(MapPlanner(verb_map(), rivals=rivals), "guerda").correct


def test_spot_checks_leave_most_of_the_saving():
    planner = MapPlanner(verb_map())
    assert letters_fixated([read_symbols(planner, word) for word in VERBS.words]) < 0.66


def test_the_likeliest_word_follows_the_looks_so_far():
    planner = MapPlanner(verb_map())
    assert planner.likeliest({0: "g"}).text == "guarda"
    assert planner.likeliest({0: "g", 5: "i", 6: "a"}).text == "guardiamo"
    assert planner.likeliest({0: "x"}) is None
