from gaze_reader import Lexicon, train_map
from gaze_reader.study.ferro_maps import boundary_accuracy, stem_lengths


def test_a_boundary_is_found_at_the_weakest_step_and_ties_share_the_credit():
    trained = train_map(Lexicon.from_words(["canto", "canta", "vedo"]))
    assert boundary_accuracy(trained, {"canto": 4}) == 1
    assert boundary_accuracy(trained, {"canto": 3}) == 0
    assert boundary_accuracy(trained, {"vedo": 3}) == 1 / 3


def test_forms_with_no_ending_are_not_scored():
    assert stem_lengths()["crediamo"] == 4
    assert "fa" not in stem_lengths()
