import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stills import reader_with
from tracks import line_at

from gaze_reader.belief.cuts import WHOLE, chance_whole
from gaze_reader.belief.steps import Picture
from gaze_reader.sim.page import PAPER, render_page

SIZE, MARGIN = 32, 100
words = st.sampled_from(["garden", "LARGO", "the", "Zorblat", "214", "exit."])
ends = st.sampled_from(["start", "end"])


def chance(text, end="end", gap=MARGIN, cover=None):
    """With the frame's edge, or something of the grey level `cover`, `gap` pixels from one end."""
    page = render_page(text, SIZE)
    rows, columns = np.nonzero(page < 128)
    width = np.ptp(columns) + 1
    page = np.pad(
        page[:, columns.min() : columns.max() + 1], [(0, 0), (MARGIN,) * 2], constant_values=PAPER
    )
    kept = slice(MARGIN - gap, None) if end == "start" else slice(MARGIN + width + gap)
    if cover is None:
        image, left = page[:, kept], gap if end == "start" else MARGIN
    else:
        image, left = np.full_like(page, cover), MARGIN
        image[:, kept] = page[:, kept]
    line = line_at(left, left + width, (rows.min() + rows.max()) / 2, 1.3 * SIZE)
    prior = reader_with().line_reader.prior
    return chance_whole(Picture(image, is_live=True), line, (0, width), text, prior)


@given(words, ends, st.integers(-4, 50), st.none() | st.integers(0, 255))
def test_the_chance_is_a_probability(text, end, gap, cover):
    assert 0 <= chance(text, end, gap, cover) <= 1


@given(words, ends, st.integers(SIZE * 2 // 3, MARGIN), st.none() | st.integers(0, 160))
def test_a_word_with_a_clear_space_beside_it_is_whole(text, end, gap, cover):
    assert chance(text, end, gap, cover) == 1


@given(words, ends, st.integers(0, SIZE // 2))
def test_more_room_before_the_edge_never_makes_a_word_less_likely_to_be_whole(text, end, gap):
    assert chance(text, end, gap + 4) >= chance(text, end, gap) - 1e-9


@pytest.mark.parametrize("cover", [None, 150])
@pytest.mark.parametrize(("text", "end"), [("RGO", "start"), ("passp", "end"), ("ation", "start")])
def test_a_part_of_a_word_that_touches_an_edge_is_not_whole(text, end, cover):
    assert chance(text, end, 0, cover) < WHOLE


def test_the_lexicon_tells_a_word_from_the_start_of_a_longer_one_at_the_same_gap():
    assert chance("passp", gap=3) < WHOLE < chance("passport", gap=3)
