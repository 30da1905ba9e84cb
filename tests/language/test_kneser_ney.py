import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_frequency import FrequencyContext
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.kneser_ney import KneserNey, TrigramCounts
from gaze_reader.language.lexicon import Lexicon

WORDS = ["a", "b", "c", "d", "never"]


def trained(text, words=WORDS):
    return KneserNey(TrigramCounts.of(tokenize(text)), FrequencyContext(Lexicon.from_words(words)))


@given(
    st.lists(st.sampled_from(["a", "b", "c", "d", "a.", "c."]), min_size=1, max_size=60),
    st.lists(st.sampled_from([*WORDS, "stranger"]), max_size=4),
)
def test_probabilities_sum_to_one_after_any_history(text, history):
    probabilities = np.exp(trained(" ".join(text)).log_probabilities(history, WORDS))
    assert probabilities.sum() == pytest.approx(1)
    assert probabilities.min() > 0


def test_matches_the_formula_worked_by_hand():
    # Trigrams ^^a and ^ab occur twice, abc and abd once: D = 1/3. Bigrams: D = 3/5.
    unigram = (1 - 0.95 + 0.95 * 4 * 0.2) / 4
    bigram = (1 - 0.6 + 0.6 * 2 * unigram) / 2
    trigram = (1 - 1 / 3 + 1 / 3 * 2 * bigram) / 2
    model = trained("a b c. a b d.")
    assert np.exp(model.log_probabilities(["a", "b"], ["c"])) == pytest.approx([trigram])


def test_a_word_bound_to_one_phrase_is_unlikely_elsewhere():
    text = "san francisco. " * 9 + "my glasses. her glasses. two glasses."
    model = trained(text, ["francisco", "glasses"])
    francisco, glasses = model.log_probabilities(["reading"], ["francisco", "glasses"])
    assert glasses > francisco


def test_a_text_without_words_is_refused():
    with pytest.raises(GazeReaderError, match="no words"):
        TrigramCounts.of(tokenize(" -- ... "))
