from hypothesis import given
from hypothesis import strategies as st
from tracks import track_at

from gaze_reader.tracking.layout import lay_out, with_absent


def tracks_of(rows):
    return [row.tracks for row in rows]


def paragraph(left, top, lines=2):
    return [track_at(left, left + 200, top + 34 * line) for line in range(lines)]


@given(st.permutations(range(6)))
def test_each_sign_is_a_group_in_reading_order_however_its_lines_were_found(order):
    tracks = paragraph(40, 100, 3) + paragraph(400, 100, 3)
    rows = lay_out([tracks[index] for index in order], 0.0)
    assert tracks_of(rows) == [[track] for track in tracks]
    groups = [row.group for row in rows]
    assert groups == [groups[0]] * 3 + [groups[-1]] * 3 and groups[0] != groups[-1]


def test_pieces_a_space_apart_are_one_row_and_those_far_apart_are_two_groups():
    first, near, far = track_at(40, 150, 200), track_at(170, 280, 200), track_at(450, 600, 200)
    rows = lay_out([far, near, first], 0.0)
    assert tracks_of(rows) == [[first, near], [far]]
    assert rows[0].group != rows[1].group


def test_a_wide_gap_or_much_larger_print_starts_another_group():
    for other in (track_at(40, 240, 200), track_at(40, 440, 160, height=90)):
        first, second = lay_out([track_at(40, 240, 100), other], 0.0)
        assert first.group != second.group


def test_clutter_joins_no_signs_and_comes_last():
    top, clutter, bottom = paragraph(40, 100, 3)
    clutter.looks.fruitless = 5
    rows = lay_out([top, clutter, bottom], 0.0)
    assert tracks_of(rows) == [[top], [bottom], [clutter]]
    assert len({row.group for row in rows}) == 3


@given(st.sets(st.integers(0, 2), max_size=2))
def test_hidden_lines_keep_their_place_in_their_sign(hidden):
    tracks = paragraph(40, 100, 3)
    absent = {tracks[index] for index in hidden}
    present = lay_out([track for track in tracks if track not in absent], 0.0)
    rows = with_absent(present, lay_out(tracks, 0.0), absent)
    assert tracks_of(rows) == [[track] for track in tracks]
    assert {row.group for row in rows} == {row.group for row in present}
