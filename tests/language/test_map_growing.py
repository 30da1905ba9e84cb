import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexicons import VERBS, lexicons, verb_map, words

from gaze_reader import (
    GrowingMap,
    MapPlanner,
    ceiling,
    evaluate,
    language_lexicon,
    novelty_auc,
    read_symbols,
    train_map,
)


@given(lexicons, words)
def test_it_reaches_the_ceiling_and_finds_just_the_other_words_wholly_novel(lexicon, word):
    trained = train_map(lexicon)
    score = evaluate(MapPlanner(trained, wary=False), lexicon.words)
    assert score.accuracy == 1
    assert score.prediction_rate >= ceiling(lexicon) - 1e-9
    assert (trained.novelty(word) == 1) == (word not in lexicon)


@given(lexicons, st.lists(words | st.just("zed"), max_size=6), words)
def test_learning_adds_its_words_and_harms_no_other(lexicon, lessons, other):
    trained, known = train_map(lexicon), {*lexicon.words, *lessons}
    for word in lessons:
        trained.learn(word)
    planner = MapPlanner(trained, wary=False)
    assert all(read_symbols(planner, word).correct for word in known)
    assert (trained.novelty(other) < 1) == (other in known)
    assert trained.vocabulary == len(known)


def test_an_untrained_map_reads_every_letter():
    reading = read_symbols(MapPlanner(GrowingMap.untrained()), "robot")
    assert (reading.guess.text, reading.gazes) == ("robot", (0, 1, 2, 3, 4, 5))


@pytest.mark.parametrize("language", ["en", "fi"])
def test_it_holds_a_thousand_words_in_fewer_nodes_than_they_have_prefixes(language):
    lexicon = language_lexicon(language, 1000)
    trained = train_map(lexicon)
    score = evaluate(MapPlanner(trained, wary=False), lexicon.words)
    assert (score.accuracy, score.prediction_rate) == (1, pytest.approx(ceiling(lexicon)))
    prefixes = {word[: end + 1] for word in lexicon.words for end in range(len(word))}
    assert len(trained.network.labels) < len(prefixes)


def test_the_winner_is_the_most_active_node_of_the_whole_sheet():
    trained = verb_map()
    for word in VERBS.words:
        for length, node in enumerate(trained.winners(word)[:-1]):
            assert trained.activity(word[:length])[trained.network.sheet.cells[node]] == 1


def test_nodes_for_one_letter_lie_together():
    network = verb_map().network
    cells, labels = np.array(network.sheet.cells), np.array(network.labels)
    distances = np.linalg.norm(cells[:, None] - cells, axis=2)
    alike = labels[:, None] == labels
    assert distances[alike & (distances > 0)].mean() < 0.5 * distances[~alike].mean()


def test_novelty_tells_unseen_forms_from_trained_ones():
    assert novelty_auc(verb_map(), VERBS.words, ["mangiamo", "sentite", "parlate", "f"]) == 1
    assert novelty_auc(verb_map(), VERBS.words, VERBS.words) == 0.5
