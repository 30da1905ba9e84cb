"""How long a fixation lasts: neighborhood surprisal, with frequency and layout as controls."""

from collections.abc import Mapping, Sequence

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.human.noise import factors_within
from gaze_reader.human.paths import LinePaths, following, previous
from gaze_reader.language.surprisal import POSTER_Q, Neighborhood

MILLISECONDS: Mapping[str, float] = {
    "base": 197.04,
    "surprisal": 0.94,
    "rarity": 0.57,
    "launch distance": 0.45,
    "refixation": -19.48,
    "punctuation": -6.1,
    "paragraph entry": -21.16,
    "paragraph end": 58.93,
    "undersweep": -83.72,
    "after undersweep": 14.49,
    "line exit": -20.87,
    "line end": -15.37,
}
"""What one unit of each cause adds, fitted to passages 1 to 45 of the Provo corpus."""

SHORTEST_MS = 80
# The standard deviation of the logarithm of readers' durations around their mean.
_SPREAD = 0.35
_USUAL_SACCADE, _LONG_SACCADE = 8, 15


def causes(paths: LinePaths, neighborhoods: Sequence[Neighborhood]) -> dict[str, Floats]:
    """The value of each cause for each fixation. Surprisal (ANS) and rarity are in bits."""
    line, x, token = paths.line, paths.x, paths.token
    surprisal, rarity = np.transpose([*map(_bits, neighborhoods)])
    saccade = np.nan_to_num(x - previous(x, np.nan), nan=_USUAL_SACCADE)
    entry, last_token = ~previous(paths.made, False), token == len(line.tokens) - 1
    # A word's duration should not hang on where a paragraph happened to be wrapped.
    sweeps_in = line.as_seen and not line.opens_paragraph
    sweeps_out = line.as_seen and not line.closes_paragraph
    # A return sweep that fell short is corrected at once, with little reading in between.
    undersweep = entry & (following(x, np.nan) < x) & sweeps_in
    return {
        "base": np.ones_like(x),
        "surprisal": surprisal[token],
        "rarity": rarity[token],
        "launch distance": saccade.clip(0, _LONG_SACCADE),
        "refixation": paths.refixation,
        "punctuation": np.array([not each.text[-1:].isalnum() for each in line.tokens])[token],
        "paragraph entry": entry & line.opens_paragraph,
        "paragraph end": last_token & line.closes_paragraph,
        "undersweep": undersweep,
        "after undersweep": previous(undersweep, False),
        "line exit": ~following(paths.made, False) & sweeps_out,
        "line end": last_token & sweeps_out,
    }


def durations_ms(
    paths: LinePaths, neighborhoods: Sequence[Neighborhood], rng: np.random.Generator
) -> Floats:
    """Whole milliseconds for each fixation, log-normal around its causes' sum; else NaN."""
    values = causes(paths, neighborhoods)
    means = np.sum([weight * values[name] for name, weight in MILLISECONDS.items()], axis=0)
    kinds = 3 * paths.token + paths.first + paths.first_pass
    factors = np.full(paths.x.shape, np.nan)
    factors[paths.made] = factors_within(kinds[paths.made], _SPREAD, rng)
    return np.maximum(means * factors, SHORTEST_MS).round()


def _bits(near: Neighborhood) -> tuple[float, float]:
    """ANS at the poster's q, and -log2 frequency. A token with no letters has neither."""
    if not near.words[0]:
        return 0.0, 0.0
    return near.average_surprisal(POSTER_Q), -near.log_frequencies[0] / np.log(2)
