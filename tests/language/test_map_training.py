import numpy as np
import pytest
from lexicons import VERBS, verb_map

from gaze_reader import GazeReaderError, Lexicon, MapPlanner, MapSettings, evaluate, train_map


@pytest.mark.parametrize("kind", ["thsom", "t2hsom"])
def test_the_papers_maps_predict_letters_with_no_error(kind):
    trained = verb_map(kind)
    score = evaluate(MapPlanner(trained, wary=False), VERBS.words, trained.threshold)
    assert score.accuracy == 1
    # One seed, and rounding differs between processors: three deviations below the mean.
    assert score.prediction_rate > 0.3


def test_the_seed_decides_the_map():
    first, again, other = (
        train_map(VERBS, MapSettings("thsom", seed, size=6, epochs=5)).spatial for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("size", "settings", "message"),
    [
        (2001, {"map": "thsom"}, "2,000 words.*2,001"),
        (100_001, {}, "100,000 words"),
        (0, {}, "from 1 to"),
        (5, {"map": "thsom", "size": 61}, "size is 61"),
        (5, {"map": "thsom", "third_rule": True}, "belongs to the t2hsom"),
        (5, {"size": 30}, "finds its own size"),
    ],
)
def test_work_past_the_limits_is_refused(size, settings, message):
    with pytest.raises(GazeReaderError, match=message):
        train_map(Lexicon.from_words(map(str, range(size))), MapSettings(**settings))
