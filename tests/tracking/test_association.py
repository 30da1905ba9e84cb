import pytest
from tracks import believe, line_at, tell, track_at, view_at

from gaze_reader.tracking.association import associate, refit


def test_each_detection_goes_to_the_track_that_it_lies_on():
    top, bottom = track_at(100, 400, 100), track_at(100, 400, 130)
    lower, upper, new = line_at(90, 380, 133), line_at(110, 420, 98), line_at(100, 400, 300)
    matches, strays = associate([top, bottom], [lower, new, upper], [])
    assert (matches, strays) == ({top: [upper], bottom: [lower]}, [new])


@pytest.mark.parametrize(
    "other",
    [line_at(430, 600, 100), line_at(100, 400, 100, height=60), line_at(400, 100, 100)],
    ids=["further along", "much larger", "the other way up"],
)
def test_other_print_near_a_track_is_a_stray(other):
    assert associate([track_at(100, 400, 100)], [other], []) == ({}, [other])


def test_a_detection_that_spans_two_tracks_merges_them_into_the_reported_one():
    left = believe(track_at(100, 240, 100), "Fire")
    right = tell(believe(track_at(260, 400, 100), "exit"))
    tracks, merged, whole = [left, right], [], line_at(100, 400, 100)
    assert associate(tracks, [whole], merged) == ({right: [whole]}, [])
    assert (tracks, merged) == ([right], [left])
    assert [word.text for word in right.belief.words] == ["Fire", "exit"]


def test_known_lines_that_the_detector_runs_together_start_no_track():
    tracks = [believe(track_at(100, 400, y), "Fire exit") for y in (100, 124)]
    assert associate(tracks, [line_at(100, 400, 112, height=48)], []) == ({}, [])


def test_a_short_detection_loses_no_sure_words_and_a_long_one_leaves_more_to_read():
    track = believe(track_at(100, 400, 100), "Fire exit")
    extent = track.extent
    refit(track, [line_at(100, 240, 100)], view_at())
    assert track.extent == extent and track.is_settled
    refit(track, [line_at(100, 550, 100)], view_at())
    assert track.unread == [pytest.approx((extent[1], track.extent[1]))]
