"""Place a view on the mosaic by its print alone, and find what has changed since."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.reading.mosaic import Mosaic
from gaze_reader.reading.view import View
from gaze_reader.tracking import ink as tracking

# Shares of the tracked corners that agree.
SURE, PLAUSIBLE = 0.6, 0.25
MOST_PLACES_SEARCHED = 16


class _Fit(NamedTuple):
    share: float
    placement: Floats


def register(view: View, mosaic: Mosaic, guesses: Iterable[Floats]) -> bool:
    """Set `view.placement` from `guesses` or earlier views; if none fits, to the first guess."""
    view.chart = mosaic.chart
    guesses = list(guesses)
    best = _Fit(0.0, guesses[0])
    for guess in guesses:
        best = max(best, _tracked(view, mosaic, guess), key=lambda fit: fit.share)
        if best.share >= SURE:
            break
    else:
        features = tracking.features(view.ink_bytes)
        earlier = mosaic.placements[:: 1 + len(mosaic.placements) // MOST_PLACES_SEARCHED]
        for guess in guesses + earlier * (len(earlier) > 1):
            best = max(best, _matched(view, features, mosaic, guess), key=lambda fit: fit.share)
            if best.share >= SURE:
                break
    found = best.share >= PLAUSIBLE
    view.placement = best.placement if found else guesses[0]
    return found


def _tracked(view: View, mosaic: Mosaic, guess: Floats, passes: int = 2) -> _Fit:
    view.placement = guess
    grid = view.grid()
    expected = tracking.as_bytes(mosaic.ink.render(grid))
    before, after, tried = tracking.follow(
        expected, view.ink_bytes, mosaic.known(grid), mosaic.text_mask(grid)
    )
    placement, agreeing = _corrected(view, before, after, tolerance=1.5)
    if agreeing and passes > 1 and np.median(np.abs(after - before)) > 4:
        return _tracked(view, mosaic, placement, passes - 1)
    return _Fit(agreeing / max(tried, 1), placement)


def _matched(view: View, features: tracking.Features, mosaic: Mosaic, guess: Floats) -> _Fit:
    view.placement = guess
    grid = view.grid()
    expected = tracking.features(tracking.as_bytes(mosaic.ink.render(grid)), mosaic.known(grid))
    placement, agreeing = _corrected(view, *tracking.match(expected, features), tolerance=3.0)
    return _tracked(view, mosaic, placement) if agreeing else _Fit(0.0, guess)


def _corrected(view: View, before: Points, after: Points, tolerance: float) -> tuple[Floats, int]:
    camera = view.small_camera
    planes = [rays[:, :2] / rays[:, 2:] for rays in map(camera.rays, (before, after))]
    correction, agreeing = tracking.fit_homography(planes[0], planes[1], tolerance / camera.fx)
    placement = correction @ view.placement
    volume = np.linalg.det(placement)
    # No camera sees a page mirrored, or squeezed to a sliver.
    if volume <= 0 or np.linalg.cond(correction[:2, :2]) > 3:
        return view.placement, 0
    return placement / np.cbrt(volume), agreeing


def compare(view: View, mosaic: Mosaic) -> tuple[Image, float]:
    """Where a placed view differs from the mosaic, and how well their text correlates."""
    grid = view.grid()
    expected = mosaic.ink.render(grid)
    # Ink is measured against its surroundings, which a view's edge cuts off.
    known: Image = (mosaic.depth.render(grid, cv2.INTER_NEAREST) > 6).astype(np.uint8)
    known = cv2.erode(known, np.ones((19, 19), np.uint8), borderValue=0)
    in_text = (known & mosaic.text_mask(grid)) > 0
    old, new = expected[in_text], view.ink[in_text]
    old_energy, new_energy = float(old @ old) + 1e-6, float(new @ new) + 1e-6
    likeness = float(old @ new) / (old_energy * new_energy) ** 0.5 if len(old) else 1.0
    # A camera's exposure control changes the contrast of everything at once.
    gain = np.clip((new_energy / old_energy) ** 0.5, 0.5, 2.0) if likeness > 0.8 else 1.0
    floor = 1.0 + 3 * view.noise + 0.12 * view.strength
    return tracking.differences(expected * float(gain), view.ink, floor) & known, likeness
