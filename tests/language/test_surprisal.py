import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.language.confusion_rendered import rendered_confusion
from gaze_reader.language.context_frequency import FrequencyContext
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.surprisal import POSTER_Q, NeighborhoodModel
from gaze_reader.language.surprisal_options import SurprisalOptions

LEXICON = Lexicon.from_counts([("cat", 50), ("cot", 2), ("oat", 8), ("dog", 30), ("bird", 10)])


def small_model(size=10):
    return NeighborhoodModel(LEXICON, FrequencyContext(LEXICON), rendered_confusion(), size)


@given(st.sampled_from(["cat", "cot", "dog"]), st.floats(0, 8))
def test_the_posterior_is_bayes_rule_on_the_rescaled_matrix(seen, q):
    near = small_model().neighborhood(seen)
    confusion = rendered_confusion().rescaled(q)
    rows = [confusion.letters.index(letter) for letter in seen]
    joint = np.array(
        [
            LEXICON.counts[LEXICON.index[word]]
            * confusion.matrix[rows, [confusion.letters.index(letter) for letter in word]].prod()
            for word in near.words
        ]
    )
    assert sorted(near.words) == ["cat", "cot", "dog", "oat"]
    assert near.posterior(q) == pytest.approx(joint / joint.sum())


def test_neighbors_pull_surprisal_towards_theirs_until_noise_vanishes():
    rare, common = small_model().neighborhood("cot"), small_model().neighborhood("cat")
    assert rare.average_surprisal(1) < rare.surprisals[0] == pytest.approx(np.log2(50))
    assert common.average_surprisal(1) > common.surprisals[0]
    assert rare.average_surprisal(50) == pytest.approx(rare.surprisals[0])


def test_a_small_neighborhood_keeps_the_word_and_its_likeliest_rival():
    assert small_model(size=1).neighborhood("cot").words == ("cot", "cat")


def test_every_token_gets_a_score_even_without_neighbors():
    cat, dash, stranger = small_model().score("Cat, -- Zyzzyva")
    assert (cat.text, cat.surprisal) == ("Cat,", pytest.approx(1))
    assert dash.surprisal is None
    assert stranger.neighborhood_surprisal == stranger.surprisal > cat.surprisal


def test_context_moves_the_posterior():
    model = SurprisalOptions().model()
    likely = model.neighborhood("house", ("the", "white"))
    assert likely.posterior(0.3)[0] > 2 * likely.posterior(0.3, context=False)[0]


def test_the_neighbors_that_scoring_leaves_out_do_not_matter():
    model, text = SurprisalOptions().model(), "They petted the dot in the white horse"
    whole = [model.neighborhood(token.word, token.history) for token in tokenize(text)]
    assert [score.neighborhood_surprisal for score in model.score(text)] == pytest.approx(
        [near.average_surprisal(POSTER_Q) for near in whole], abs=0.01
    )
