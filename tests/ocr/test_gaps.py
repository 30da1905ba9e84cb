import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.ocr.gaps import InkProfile

LETTER = 12


@given(st.lists(st.sampled_from([0, 6, 10, 20]), max_size=6))
def test_the_gaps_between_bars_are_measured(gaps):
    lefts = 10 + np.cumsum([0, *gaps]) + LETTER * np.arange(len(gaps) + 1)
    strip = np.full((32, lefts[-1] + LETTER + 10), 240, np.uint8)
    for left in lefts:
        strip[4:-4, left : left + LETTER] = 20
    cells = lefts + LETTER / 2
    middles, widths = InkProfile(strip, 0, strip.shape[1]).gaps(cells)
    assert np.allclose(widths, gaps, atol=2)
    assert ((cells[:-1] <= middles) & (middles <= cells[1:])).all()
    assert np.allclose(middles[widths > 0], ((cells[:-1] + cells[1:]) / 2)[widths > 0], atol=1)
