import cv2
import pytest
from lexicons import verb_map

from gaze_reader import GazeReaderError, Reader, ReadingOptions, Word, save_map
from gaze_reader.cli.main import main
from gaze_reader.language.learner import READINGS_NEEDED
from gaze_reader.sim.page import render_page


@pytest.fixture
def start(tmp_path):
    """Starts a reader, as after a restart."""
    store = str(tmp_path / "learned.db")
    return lambda **options: Reader(ReadingOptions(**{"learn": True, "learned": store} | options))


def read(reader, picture, times=1):
    readings = [list(reader.read_image(picture)) for _ in range(times)]
    return [event for event in readings[-1] if isinstance(event, Word)]


def test_under_map_a_new_word_comes_to_take_fewer_fixations_even_after_a_restart(start):
    options = {"language": "it", "planner": "map", "model": "italian_verbs"}
    reader, page = start(**options), render_page("mangiamo mettiamo")
    before = read(reader, page)
    after = read(reader, page, READINGS_NEEDED)
    assert [word.text for word in before] == [word.text for word in after]
    assert (before[0].novel, after[0].novel) == (True, False)
    assert after[0].fixations <= 0.7 * before[0].fixations
    assert read(start(**options), page) == after


def test_under_bayes_a_new_word_joins_the_lexicon_until_it_is_removed(start, tmp_path, capsys):
    page, listing = render_page("the zorbatron"), ["learned", "--learned", f"{tmp_path}/learned.db"]
    assert read(start(), page, READINGS_NEEDED)[1].novel
    assert not read(start(), page)[1].novel
    assert main(listing) == 0
    assert capsys.readouterr().out == f"word\tcount\nzorbatron\t{READINGS_NEEDED}\n"
    assert main([*listing, "--remove", "zorbatron", "typo"]) == 2
    assert main([*listing, "--remove", "Zorbatron"]) == 0
    assert read(start(), page)[1].novel


@pytest.mark.parametrize("planner", ["bayes", "map"])
def test_a_misreading_that_recurs_is_not_learned(start, planner, tmp_path, capsys):
    text = "quillfern marnwick\nbrindlemoor thessaline"
    page = render_page(text, 32)
    blurs = [cv2.GaussianBlur(page, (0, 0), sigma) for sigma in (3.4, 4.0, 4.6)]
    reader = start(planner=planner)
    texts = {word.text for picture in blurs for word in read(reader, picture, READINGS_NEEDED)}
    assert texts - set(text.split())
    main(["learned", "--learned", f"{tmp_path}/learned.db"])
    assert set(capsys.readouterr().out.split()[2::2]) <= set(text.split())


def test_nothing_is_stored_unless_learning_is_on(start, tmp_path):
    read(start(learn=False), render_page("zorbatron"))
    assert not list(tmp_path.iterdir())


def test_a_fixed_map_cannot_learn(start, tmp_path):
    save_map(verb_map("thsom"), tmp_path / "fixed.npz")
    with pytest.raises(GazeReaderError, match="fixed map"):
        start(planner="map", model=str(tmp_path / "fixed.npz"))
