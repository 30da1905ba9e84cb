import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_reader.sim.page import PAPER, PASSAGE, render_page
from gaze_reader.tracking import ink

PAGE = render_page(PASSAGE, 18)
INK = ink.ink(PAGE)


def moved(x, y):
    shift = np.array([[1, 0, x], [0, 1, y]], float)
    return cv2.warpAffine(PAGE, shift, PAGE.shape[::-1], borderValue=PAPER)


@settings(max_examples=15)
@given(st.floats(-6, 6), st.floats(-6, 6))
def test_print_is_followed_to_a_fraction_of_a_pixel_in_other_light(x, y):
    after, everywhere = ink.as_bytes(ink.ink(moved(x, y) // 3)), np.ones_like(PAGE)
    start, end, tried = ink.follow(ink.as_bytes(INK), after, everywhere)
    assert len(start) > 0.7 * tried
    assert np.median(end - start, axis=0) == pytest.approx((x, y), abs=0.2)


def test_print_is_matched_over_a_long_way():
    pair = (ink.features(ink.as_bytes(ink.ink(p))) for p in (PAGE, moved(150, 20)))
    start, end = ink.match(*pair)
    assert np.median(end - start, axis=0) == pytest.approx((150, 20), abs=1)


@given(st.integers(0, 1000))
def test_a_homography_is_found_among_wrong_pairs(seed):
    chance = np.random.default_rng(seed)
    truth = np.eye(3) + chance.uniform(-0.1, 0.1, (3, 3))
    before = chance.uniform(-0.5, 0.5, (60, 2))
    right = cv2.perspectiveTransform(before[None], truth)[0]
    after = np.vstack([right[:40], chance.uniform(-0.5, 0.5, (20, 2))])
    found, agreeing = ink.fit_homography(before, after, 0.002)
    assert agreeing >= 40
    assert cv2.perspectiveTransform(before[None], found)[0] == pytest.approx(right, abs=0.002)
