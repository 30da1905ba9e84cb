"""Normal noise that is spread evenly over readers, so that a few give steady means.

Each reader's draw is still standard normal; only the chance clumping between readers is gone.
"""

from statistics import NormalDist

import numpy as np

from gaze_reader.arrays import Floats, Ints

# Irrational strides keep two kinds of noise from lining up with each other.
GOLDEN, SILVER = (5**0.5 - 1) / 2, 2**0.5 - 1
_TAIL = 1e-3


def spread_along(state: Floats, stride: float, rng: np.random.Generator) -> Floats:
    """Readers that are neighbors in `state` get unlike draws (a randomly shifted lattice)."""
    ranks = np.argsort(np.argsort(state, kind="stable"))
    return _normal((ranks * stride + rng.random()) % 1)


def spread_within(groups: Ints, rng: np.random.Generator) -> Floats:
    """The n members of each group draw from n equally likely slices of the distribution."""
    order = np.lexsort((rng.random(len(groups)), groups))
    _, starts, group, sizes = np.unique(
        groups[order], return_index=True, return_inverse=True, return_counts=True
    )
    shares = np.empty(len(groups))
    shares[order] = (np.arange(len(order)) - starts[group] + rng.random(len(order))) / sizes[group]
    return _normal(shares)


def _normal(shares: Floats) -> Floats:
    return np.array([*map(NormalDist().inv_cdf, np.clip(shares, _TAIL, 1 - _TAIL).tolist())])
