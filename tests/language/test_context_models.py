import numpy as np
import pytest

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_models import context_for
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.kneser_ney import TrigramCounts
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.trigram import FREQUENCY_SHARE

LEXICON = Lexicon.from_counts(
    [("the", 900), ("states", 30), ("stated", 60), ("colours", 9), ("zzyzxq", 1)]
)


def test_english_uses_the_words_before():
    context = context_for("en-GB", LEXICON)
    words = ["states", "stated"]
    assert context.log_probabilities(["in", "the", "united"], words).argmax() == 0
    assert context.log_probabilities(["he", "clearly"], words).argmax() == 1


@pytest.mark.parametrize(
    ("history", "word", "nats"),
    [
        ("", "the", -2.92),
        ("thank", "you", -0.17),
        ("in the united", "states", -0.12),
        ("of the", "lighthouse", -11.61),
        ("mind the", "gap", -4.65),
        ("of the", "of", -6.3),
        ("purple walrus", "teapot", -14.95),
        ("qqq the", "door", -6.53),
        ("the qqq", "door", -9.12),
    ],
)
def test_english_scores_are_those_of_pocketsphinx_5(history, word, nats):
    context = context_for("en", Lexicon.from_counts([(word, 1), ("zzyzxq", 10**12)]))
    (score,) = context.log_probabilities(history.split(), [word])
    assert score - np.log(1 - FREQUENCY_SHARE) == pytest.approx(nats, abs=0.2)


def test_words_that_the_trigram_lacks_keep_their_frequency():
    scores = context_for("en", LEXICON).log_probabilities(["qqq"], ["colours", "zzyzxq", "qqq"])
    assert np.exp(scores) == pytest.approx([0.009, 0.001, 0.0005])


def test_other_languages_use_frequency():
    scores = context_for("it", LEXICON).log_probabilities(["united"], ["states", "stated"])
    assert np.exp(scores) == pytest.approx([0.03, 0.06])


def test_a_trained_file_replaces_the_default(tmp_path):
    path = tmp_path / "context.npz"
    TrigramCounts.of(tokenize("La città è bella. Una casa è vuota.")).save(path)
    context = context_for("it", LEXICON, str(path))
    assert context.log_probabilities(["città", "è"], ["vuota", "bella"]).argmax() == 1


@pytest.mark.parametrize("content", [b"", b"some text", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    path = tmp_path / "context.npz"
    path.write_bytes(content)
    with pytest.raises(GazeReaderError, match="not a context model"):
        context_for("en", LEXICON, str(path))


def test_a_file_from_a_later_release_is_refused(tmp_path):
    np.savez(tmp_path / "context.npz", format="kneser-ney", version=99)
    with pytest.raises(GazeReaderError, match="version 99"):
        context_for("en", LEXICON, str(tmp_path / "context.npz"))
