from contextlib import closing

import pytest

from gaze_reader.language.learned_words import LearnedWords
from gaze_reader.language.learner import READINGS_NEEDED, Learner

KNOWN = {"modern", "hello", "cafe"}


@pytest.fixture
def learner(tmp_path):
    with closing(LearnedWords(tmp_path / "learned.db", "en")) as store:
        yield Learner(store, KNOWN.__contains__, KNOWN)


def test_a_word_is_learned_once_after_enough_confident_readings(learner):
    lessons = [learner.observe("(Gripper),", 0.97) for _ in range(READINGS_NEEDED + 1)]
    assert lessons == [None] * (READINGS_NEEDED - 1) + ["gripper", None]


@pytest.mark.parametrize(
    ("text", "confidence"),
    [
        ("gripper", 0.9),
        ("rnodern", 0.99),
        ("helio", 0.99),
        ("cafë", 0.99),
        ("griPPer", 0.99),
        ("he11o", 1.0),
        ("hello", 1.0),
        ("-", 1.0),
    ],
)
def test_doubtful_readings_likely_slips_and_known_words_are_not_learned(learner, text, confidence):
    assert not any(learner.observe(text, confidence) for _ in range(10))
