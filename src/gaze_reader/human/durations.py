"""How long a fixation lasts: a base, plus the word's neighborhood surprisal, plus motor effects."""

from collections.abc import Mapping

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.human.noise import spread_within
from gaze_reader.human.paths import LinePaths, following, previous

MILLISECONDS: Mapping[str, float] = {
    "base": 203.0,
    "surprisal": 1.4,
    "off centre": -2.5,
    "refixation": -18.0,
    "undersweep": -80.0,
    "after undersweep": 12.0,
    "line exit": -21.0,
    "line end": -14.0,
    "paragraph end": 56.0,
}
"""What one unit of each cause adds, fitted to passages 1 to 45 of the Provo corpus."""

SHORTEST_MS = 80
# The standard deviation of the logarithm of readers' durations around their mean.
_SPREAD = 0.35
_FAR_CELLS = 12


def causes(paths: LinePaths, surprisals: Floats) -> dict[str, Floats]:
    """The value of each cause for each fixation. `surprisals` is each token's ANS in bits."""
    line, x, token = paths.line, paths.x, paths.token
    centres = (line.edges[:-1] + 1 + line.edges[1:]) / 2
    # A return sweep that fell short is corrected at once, with little reading in between.
    undersweep = ~previous(paths.made, False) & (following(x, np.nan) < x)
    undersweep &= not line.opens_paragraph
    last_token = token == len(line.tokens) - 1
    return {
        "base": np.ones_like(x),
        "surprisal": surprisals[token],
        "off centre": np.minimum(np.abs(x - centres[token]), _FAR_CELLS),
        "refixation": paths.refixation,
        "undersweep": undersweep,
        "after undersweep": previous(undersweep, False),
        "line exit": ~following(paths.made, False) & (not line.closes_paragraph),
        "line end": last_token & (not line.closes_paragraph),
        "paragraph end": last_token & line.closes_paragraph,
    }


def durations_ms(
    paths: LinePaths, surprisals: Floats, weights: Mapping[str, float], rng: np.random.Generator
) -> Floats:
    """Whole milliseconds for each fixation, log-normal around its causes' sum; else NaN."""
    values = causes(paths, surprisals)
    means = np.sum([weight * values[name] for name, weight in weights.items()], axis=0)
    kinds = 3 * paths.token + paths.first + paths.first_pass
    noise = np.full(paths.x.shape, np.nan)
    noise[paths.made] = spread_within(kinds[paths.made], rng)
    return np.maximum(means * np.exp(_SPREAD * noise - _SPREAD**2 / 2), SHORTEST_MS).round()
