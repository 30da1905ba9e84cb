from dataclasses import replace

import numpy as np
import pytest

from gaze_reader.human.belief import LineEvidence
from gaze_reader.human.eye import Eye
from gaze_reader.human.page import DEFAULT_WIDTH, lay_out
from gaze_reader.human.paths import previous
from gaze_reader.human.readers import NEIGHBORS, HumanReaders
from gaze_reader.language.surprisal_options import SurprisalOptions

ENGLISH = (
    "The lighthouse keeper climbed the spiral staircase every evening, and he polished the "
    "enormous lens until it gleamed. Ships that passed in the night never knew his name, but "
    "their captains trusted the steady signal. In winter the supply boat was often delayed by "
    "storms, so he kept a careful inventory of the paraffin and flour in the cellar."
)
ITALIAN = (
    "Il guardiano del faro saliva ogni sera la scala a chiocciola e lucidava la grande lente. "
    "Le navi che passavano nella notte non conoscevano il suo nome, ma i comandanti si fidavano "
    "di quel segnale. In inverno la barca dei rifornimenti arrivava spesso in ritardo."
)


@pytest.fixture(scope="module")
def model():
    return SurprisalOptions().model(NEIGHBORS)


def words_of(readers, text):
    return [word for scan in readers.read(text) for word in scan.words()]


@pytest.mark.parametrize(("language", "text"), [("en", ENGLISH), ("it", ITALIAN)], ids=["en", "it"])
def test_short_words_are_skipped_and_long_ones_dwelt_on(language, text):
    words = words_of(HumanReaders(SurprisalOptions(language).model(NEIGHBORS)), text)
    lengths = [len(word.text) for word in words]
    assert np.corrcoef(lengths, [word.skip_rate for word in words])[0, 1] < -0.7
    assert np.corrcoef(lengths, [word.gaze_ms for word in words])[0, 1] > 0.5
    assert 0.3 < np.mean([word.skip_rate for word in words]) < 0.55
    assert 190 < np.mean([word.first_fixation_ms for word in words]) < 235


def test_a_predictable_word_is_skipped_more_and_read_faster_than_its_length_explains(model):
    usual, odd = (
        words_of(HumanReaders(model, 200), f"He lived in the United {word} for many years")[5]
        for word in ("States", "Muffin")
    )
    assert usual.skip_rate > odd.skip_rate + 0.05
    assert usual.first_fixation_ms < odd.first_fixation_ms - 15


def test_only_known_line_breaks_shorten_the_fixations_beside_them(model):
    def last_of_line(width):
        scans = list(HumanReaders(model).read(ENGLISH, width))[:-1]
        return np.mean(
            [np.nanmean(scan.ms[scan.paths.x > scan.paths.line.edges[-2]]) for scan in scans]
        )

    assert last_of_line(width=DEFAULT_WIDTH) < last_of_line(width=None) - 15


def test_a_short_line_is_entered_near_its_middle(model):
    _, short = HumanReaders(model).read("The way\nout")
    assert 1.5 < np.median(short.paths.x[:, 0]) < 2.5


def test_readers_refixate_and_regress(model):
    paths = next(HumanReaders(model).read(ENGLISH)).paths
    regressions = paths.made & (paths.token < previous(paths.token, -1))
    assert 0.03 < regressions.sum() / paths.made.sum() < 0.3
    assert 0.05 < paths.refixation.sum() / paths.made.sum() < 0.3


def test_the_planner_decides_when_a_line_is_done(model):
    content = replace(Eye(), least_rate=1e6)
    assert all(
        scan.ms.shape == (5, 1) for scan in HumanReaders(model, 5, eye=content).read(ENGLISH)
    )


def test_a_look_removes_doubt_near_the_fovea_only(model):
    [line] = lay_out("lighthouse keepers polished enormous lenses")
    eye = replace(Eye(), lookback=1e6)
    evidence = LineEvidence(line, HumanReaders(model).neighborhoods(line), eye, np.zeros(2))
    left, right = evidence.look(np.arange(2), np.array([4.0, 39.0]), np.zeros(2))
    assert left.doubt()[3:7].max() < 0.1 < 1 < right.doubt()[3:7].min()
    assert left.best().confidence < 0.5


def test_the_seed_alone_decides_the_result(model):
    runs = [words_of(HumanReaders(model, 3, seed), ENGLISH) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
