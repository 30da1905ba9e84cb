import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.networks.quantization import integer_weights

matrices = st.builds(
    lambda seed, pairs: np.random.default_rng(seed).standard_t(2, (2 * pairs, 5)),
    st.integers(0, 10_000),
    st.integers(1, 40),
)


@given(matrices)
def test_each_weight_moves_by_at_most_half_a_step(weights):
    integers, scales = integer_weights(weights)
    assert (np.abs(integers * scales - weights) <= scales * 0.5001).all()


@given(matrices)
def test_neighbouring_products_fit_in_sixteen_bits(weights):
    pairs = integer_weights(weights)[0].astype(int).reshape(-1, 2, 5)
    assert 255 * np.abs(pairs.sum(axis=1)).max() < 2**15
