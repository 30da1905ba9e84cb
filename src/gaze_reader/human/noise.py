"""Normal noise that is spread evenly over readers, so that a few give steady means.

Each reader's draw is still standard normal; only the chance clumping between readers is gone.
"""

from statistics import NormalDist

import numpy as np

from gaze_reader.arrays import Floats, Ints

# Irrational strides keep two kinds of noise from lining up with each other.
GOLDEN, SILVER = (5**0.5 - 1) / 2, 2**0.5 - 1
_TAIL = 1e-3
_quantile = NormalDist().inv_cdf


class WordNoise:
    """The draws for each word step round the distribution by `stride`, from a random start."""

    def __init__(self, words: int, stride: float, rng: np.random.Generator) -> None:
        self._shares, self._stride = rng.random(words).tolist(), stride

    def draw(self, words: Ints, state: Floats) -> Floats:
        """A value for each of `words`. Readers that are neighbors in `state` get unlike ones."""
        order, shares = np.argsort(state, kind="stable"), np.empty(len(words))
        for reader, word in zip(order.tolist(), words[order].tolist(), strict=True):
            shares[reader] = self._shares[word] = (self._shares[word] + self._stride) % 1
        return _normal(shares)


def spread_within(groups: Ints, rng: np.random.Generator) -> Floats:
    """The n members of each group draw from n equally likely slices of the distribution."""
    order = np.lexsort((rng.random(len(groups)), groups))
    _, starts, group, sizes = np.unique(
        groups[order], return_index=True, return_inverse=True, return_counts=True
    )
    shares = np.empty(len(groups))
    shares[order] = (np.arange(len(order)) - starts[group] + rng.random(len(order))) / sizes[group]
    return _normal(shares)


def factors_within(groups: Ints, spread: float, rng: np.random.Generator) -> Floats:
    """Log-normal factors around 1. Those of a group of three or more average exactly 1."""
    factors = np.exp(spread * spread_within(groups, rng) - spread**2 / 2)
    sizes, sums = np.bincount(groups)[groups], np.bincount(groups, factors)[groups]
    return np.where(sizes < 3, factors, factors * sizes / sums)


def _normal(shares: Floats) -> Floats:
    return np.array([*map(_quantile, shares.clip(_TAIL, 1 - _TAIL).tolist())])
