import numpy as np
import pytest
from lexicons import VERBS, verb_map

from gaze_reader import GazeReaderError, load_map, save_map
from gaze_reader.language import map_file


@pytest.fixture
def saved(tmp_path):
    save_map(verb_map(), tmp_path / "map.npz")
    return tmp_path / "map.npz"


@pytest.mark.parametrize("kind", ["growing", "thsom"])
def test_a_saved_map_predicts_as_before(kind, tmp_path):
    trained = verb_map(kind)
    save_map(trained, tmp_path / "map.npz")
    loaded = load_map(tmp_path / "map.npz")
    assert (loaded.threshold, loaded.vocabulary) == (trained.threshold, len(VERBS))
    for word in (*VERBS.words, "xylophone"):
        assert loaded.transitions(word) == trained.transitions(word)


def test_a_loaded_map_goes_on_learning(saved):
    loaded = load_map(saved)
    loaded.learn("zebra")
    assert loaded.expect("zeb").letter == "r"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"labels": np.array([{}])}, "damaged"),
        ({"connections": np.array([[0, 10**6]])}, "damaged"),
    ],
)
def test_a_newer_pickled_or_inconsistent_file_is_refused(saved, change, message):
    with np.load(saved) as stored:
        arrays = {**stored, **change}
    np.savez(saved, **arrays)
    with pytest.raises(GazeReaderError, match=message):
        load_map(saved)


@pytest.mark.parametrize("length", [0, 3, 1000])
def test_a_cut_file_is_refused(saved, length):
    saved.write_bytes(saved.read_bytes()[:length])
    with pytest.raises(GazeReaderError, match="damaged"):
        load_map(saved)


def test_a_file_that_unpacks_to_too_much_is_refused(saved, monkeypatch):
    monkeypatch.setattr(map_file, "MAX_BYTES", saved.stat().st_size)
    with pytest.raises(GazeReaderError, match="over the limit"):
        load_map(saved)
