from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.intervals import contains, grown, hull, length, overlap, shared, united, without

# Whole numbers, so that an interval can be checked against the set of unit cells that it covers.
intervals = st.builds(lambda at, size: (at, at + size), st.integers(-20, 20), st.integers(1, 15))
several = st.lists(intervals, max_size=6)


def cells(*parts):
    return {cell for part in parts for cell in range(*part)}


@given(intervals, intervals)
def test_sharing_and_containing_agree_with_sets(one, other):
    assert cells(shared(one, other)) == cells(one) & cells(other)
    assert contains(one, other) == (cells(one) >= cells(other))


@given(st.lists(intervals, min_size=1))
def test_the_hull_is_the_least_interval_around_all(parts):
    assert hull(parts) == (min(cells(*parts)), max(cells(*parts)) + 1)


@given(intervals, st.integers(0, 9))
def test_growing_adds_a_margin_at_each_end(interval, margin):
    assert length(grown(interval, margin)) == length(interval) + 2 * margin
    assert grown(grown(interval, margin), -margin) == interval


@given(intervals, intervals)
def test_overlap_is_mutual_and_needs_a_good_part_of_the_shorter(one, other):
    share = len(cells(one) & cells(other)) / min(length(one), length(other))
    assert overlap(one, other) == overlap(other, one)
    assert overlap(one, other) == (share >= 0.5) or 0.25 < share < 0.5


@given(several)
def test_uniting_covers_the_same_cells(parts):
    assert cells(*united(parts)) == cells(*parts)


@given(several, st.integers(0, 5))
def test_united_intervals_are_in_order_and_further_apart_than_the_bridge(parts, bridge):
    joined = united(parts, bridge)
    assert all(after[0] - before[1] > bridge for before, after in pairwise(joined))
    assert cells(*joined) >= cells(*parts)
    assert united(joined, bridge) == joined == united(parts[::-1], bridge)


@given(intervals, several)
def test_taking_parts_out_leaves_the_other_cells(whole, parts):
    left = without(whole, united(parts))
    assert cells(*left) == cells(whole) - cells(*parts)
    assert united(left) == left and all(length(part) > 0 for part in left)
