import numpy as np
import pytest

from gaze_reader import GazeReaderError, Lexicon
from gaze_reader.language.cascade import save_cascade, train_cascade
from gaze_reader.language.context_models import context_for
from gaze_reader.language.context_tokens import tokenize

TEXT = "Please keep this door closed. Always keep this door open. Cats sleep. " * 5
LEXICON = Lexicon.from_words([*(token.word for token in tokenize(TEXT)), "zebra"])


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    path = tmp_path_factory.mktemp("cascade") / "phrases.npz"
    save_cascade(train_cascade(tokenize(TEXT)), path)
    return context_for("en", LEXICON, str(path))


@pytest.mark.parametrize(("first", "last"), [("please", "closed"), ("always", "open")])
def test_it_remembers_further_back_than_a_trigram(context, first, last):
    history = (first, "keep", "this", "door")
    assert np.exp(context.log_probabilities(history, [last])[0]) > 0.9


@pytest.mark.parametrize("history", [(), ("keep",), ("zebra", "door"), ("never", "seen")])
def test_every_word_keeps_a_share_of_a_proper_distribution(context, history):
    shares = np.exp(context.log_probabilities(history, LEXICON.words))
    assert shares.min() > 0
    assert shares.sum() == pytest.approx(1, abs=0.02)


def test_a_text_with_no_words_is_refused():
    with pytest.raises(GazeReaderError, match="no words"):
        train_cascade(tokenize("- ..."))
