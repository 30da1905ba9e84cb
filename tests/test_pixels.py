import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.pixels import blobs


@given(st.integers(0, 10_000), st.floats(0.05, 0.6))
def test_blobs_share_out_a_mask(seed, density):
    mask = np.random.default_rng(seed).random((20, 30)) < density
    covered = np.zeros(mask.shape, int)
    for box, inside in blobs(mask):
        covered[box] += inside
    assert (covered == mask).all()
