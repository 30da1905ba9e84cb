"""Find how far the camera has turned from earlier views, by their print alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.tracking import ink
from gaze_reader.tracking.panorama import Panorama
from gaze_reader.tracking.view import View

# Shares of the followed corners that agree.
CONVINCING, PLAUSIBLE = 0.6, 0.25
MOST_PLACES_SEARCHED = 12


class Fit(NamedTuple):
    share: float
    motion: Floats

    @property
    def found(self) -> bool:
        return self.share >= PLAUSIBLE


def register(view: View, panorama: Panorama, guesses: Sequence[Floats]) -> Fit:
    """The homography from the panorama's rays to the view's; the first guess if none is found."""
    best = Fit(0.0, guesses[0])
    for guess in guesses:
        best = max(best, _followed(view, panorama, guess), key=lambda fit: fit.share)
        if best.share >= CONVINCING:
            return best
    features = ink.features(view.ink_bytes)
    earlier = panorama.views[:-1][:: 1 + len(panorama.views) // MOST_PLACES_SEARCHED]
    for guess in [*guesses, *(each.onto for each in earlier)]:
        best = max(best, _matched(view, features, panorama, guess), key=lambda fit: fit.share)
        if best.share >= CONVINCING:
            break
    return best if best.found else Fit(best.share, guesses[0])


def _followed(view: View, panorama: Panorama, guess: Floats, passes: int = 2) -> Fit:
    expected, known = panorama.expected(view.small_camera, guess)
    before, after, tried = ink.follow(expected, view.ink_bytes, known)
    correction, agreeing = ink.fit_motion(view.small_camera, before, after, 1.5)
    if agreeing and passes > 1 and np.median(np.abs(after - before)) > 4:
        return _followed(view, panorama, correction @ guess, passes - 1)
    return Fit(agreeing / max(tried, 1), correction @ guess)


def _matched(view: View, features: ink.Features, panorama: Panorama, guess: Floats) -> Fit:
    expected = ink.features(*panorama.expected(view.small_camera, guess))
    correction, agreeing = ink.fit_motion(view.small_camera, *ink.match(expected, features), 3.0)
    return _followed(view, panorama, correction @ guess) if agreeing else Fit(0.0, guess)
