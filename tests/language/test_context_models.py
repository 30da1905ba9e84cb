import numpy as np
import pytest

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_models import context_for
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.kneser_ney import TrigramCounts
from gaze_reader.language.lexicon import Lexicon

LEXICON = Lexicon.from_counts(
    [("the", 900), ("states", 30), ("stated", 60), ("colours", 9), ("zzyzxq", 1)]
)


def test_english_uses_the_words_before():
    context = context_for("en-GB", LEXICON)
    words = ["states", "stated"]
    assert context.log_probabilities(["in", "the", "united"], words).argmax() == 0
    assert context.log_probabilities(["he", "clearly"], words).argmax() == 1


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
