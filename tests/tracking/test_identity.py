import pytest
from tracks import believe, tell, track_at, view_at

from gaze_reader.tracking.identity import found_again


@pytest.mark.parametrize(
    ("text", "y", "is_same"),
    [("Room 214", 120, True), ("Room 215", 120, False), ("Room 214", 400, False)],
)
def test_a_lost_track_is_found_again_by_its_text_and_its_place(text, y, is_same):
    old = tell(believe(track_at(100, 300, 100, view=view_at(0.0, "moving")), "Room 214"))
    new = believe(track_at(100, 300, y, view=view_at(1.0)), text)
    assert found_again(new, [old, new]) is (old if is_same else None)


def test_a_twin_of_a_sign_that_never_moved_is_another_sign():
    old = tell(believe(track_at(100, 300, 100), "Room 214"))
    new = believe(track_at(100, 300, 130, view=view_at(1.0)), "Room 214")
    assert found_again(new, [old, new]) is None
