"""Whether a view shows the same print as a track's own pixels, whatever the light and the blur."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gaze_reader.arrays import Floats, Image, Points
from gaze_reader.geometry.camera import flattened
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import cut_strip
from gaze_reader.intervals import grown, length, shared
from gaze_reader.pixels import grey, percentiles
from gaze_reader.tracking.band import Placement
from gaze_reader.tracking.patches import Patch
from gaze_reader.tracking.track import Track

FEWEST_ROWS, MOST_ROWS = 12, 24
# In line heights: how far the print is searched for, and how far past its ends it is compared.
SEARCH, BEYOND = 0.6, 0.4
# Correlations: above the first only a shift is wrong, and below the second it is other print.
ALIGNED, RELATED = 0.97, 0.55
# Half the height and the width of the blur that may explain a difference, in the strip's pixels.
BLUR = (2, 3)
# Ink has come or gone where this share of a stroke is unexplained, beyond so much of the noise.
LEFT_OVER, LEFT_OVER_AT_REST, NOISE_DEVIATIONS = 0.25, 0.06, 4.0
# A view that is so much less sharp cannot show that the print has changed.
SMEARED = 0.8
# Something lies in front where the paper's colour has changed by this share of the contrast.
COVER_LEVEL = 0.2


class Comparison(NamedTuple):
    """`correction` moves the track onto the print, and `sharpness` is on the track's own scale."""

    likeness: float
    correction: Floats
    differs: bool
    covered: bool
    sharpness: float
    is_smeared: bool


@dataclass(frozen=True)
class _Remembered:
    """A patch, addressed by the pixels of a later view."""

    patch: Patch
    placement: Placement
    unwarp: Floats

    @property
    def image(self) -> Image:
        return self.patch.image

    def locate(self, points: Points) -> Points:
        return self.patch.pixels(self.placement.view.camera.rays(points) @ self.unwarp.T)


def compare(track: Track, placement: Placement) -> Comparison | None:
    """None if the view shows too little of what the track remembers."""
    shown = shared(grown(track.extent, BEYOND * track.height), placement.visible)
    patch = max(track.patches, key=lambda each: length(shared(shown, each.places)), default=None)
    if patch is None or length(shown := shared(shown, patch.places)) < 0.8 * track.height:
        return None
    line, (start, end) = placement.line, placement.arcs(shown)
    rows = int(np.clip(line.height, FEWEST_ROWS, MOST_ROWS))
    pad = round(SEARCH * rows)
    band = start - pad * line.height / rows, end + pad * line.height / rows, 1 + 2 * pad / rows
    new = cut_strip(placement.view, line, *band, rows + 2 * pad)
    old = cut_strip(
        _Remembered(patch, placement, np.linalg.inv(track.warp)), line, *band, rows + 2 * pad
    )
    if old.ndim != new.ndim or old.shape[1] < 2 * pad + rows // 2:
        return None
    inner = np.s_[pad:-pad, pad:-pad]
    old_ink, new_ink = _ink(old, rows), _ink(new, rows)
    likeness, affine = _aligned(old_ink[inner], new_ink)
    affine[:, 2] -= affine[:, :2] @ (pad, pad)
    if likeness < RELATED:
        affine = np.eye(2, 3, dtype=np.float32)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    new_ink = cv2.warpAffine(
        new_ink, affine, old.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    sharper = _sharpness(new_ink[inner]) / _sharpness(old_ink[inner])
    sharp, blurred = (new_ink, old_ink) if sharper > 1 else (old_ink, new_ink)
    differs = likeness < RELATED or _is_unexplained(sharp, blurred, pad, placement.view.is_sudden)
    return Comparison(
        likeness,
        _as_motion(affine, placement, line, band, old.shape),
        differs,
        differs and _is_covered(old[inner], new[inner]),
        patch.sharpness * sharper,
        differs and sharper < SMEARED and likeness > RELATED / 2,
    )


def _ink(strip: Image, rows: int) -> Floats:
    levels = grey(strip).astype(np.float32)
    return cv2.GaussianBlur(levels, (3, 3), 0.6) - cv2.blur(levels, (rows | 1, rows | 1))


def _aligned(template: Floats, strip: Floats) -> tuple[float, Floats]:
    """Their correlation, and the affine map from the template's pixels to the strip's."""
    scores = cv2.matchTemplate(strip, template, cv2.TM_CCOEFF_NORMED)
    _, likeness, _, (x, y) = cv2.minMaxLoc(scores)
    shift = np.array([[1, 0, _peak(scores[y], x)], [0, 1, _peak(scores[:, x], y)]], np.float32)
    if not RELATED / 2 < likeness < ALIGNED:
        return likeness, shift
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 2e-3)
    try:
        refined, affine = cv2.findTransformECC(  # type: ignore[call-overload]
            template, strip, shift.copy(), cv2.MOTION_AFFINE, criteria, None, 1
        )
    except cv2.error:  # It does not converge on unrelated print.
        return likeness, shift
    plausible = np.abs(affine[:, :2] - np.eye(2)).max() < 0.35
    return (refined, affine) if plausible and refined > likeness else (likeness, shift)


def _peak(scores: Floats, best: int) -> float:
    """Between pixels, by a parabola through the best score and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return best
    before, top, after = scores[best - 1 : best + 2].tolist()
    return best + (after - before) / (2 * (2 * top - before - after) + 1e-9)


def _sharpness(ink: Floats) -> float:
    slopes = np.square(np.diff(ink, axis=0)).mean() + np.square(np.diff(ink, axis=1)).mean()
    return float(np.sqrt((slopes + 1e-6) / (ink.var() + 1e-6)))


def _is_unexplained(sharp: Floats, blurred: Floats, pad: int, at_rest: bool) -> bool:
    """Whether ink is left over once the best blur of one strip is taken from the other."""
    (down, across), top = BLUR, pad + (len(sharp) - 2 * pad) // 8
    target = blurred[top:-top, pad:-pad]
    around = sharp[top - down : down - top, pad - across : across - pad]
    shifts = sliding_window_view(around, (2 * down + 1, 2 * across + 1)).reshape(target.size, -1)
    gram = (shifts.T @ shifts).astype(float)
    gram += np.eye(len(gram)) * (1e-4 * gram[0, 0] + 1e-6)
    blur = np.linalg.solve(gram, shifts.T @ target.ravel()).astype(np.float32)
    left_over = np.abs(cv2.blur(target - (shifts @ blur).reshape(target.shape), (3, 3)))
    (stroke,), (usual,) = percentiles(np.abs(target), 99), percentiles(left_over[::2], 50)
    noise = min(NOISE_DEVIATIONS * 1.5 * usual, LEFT_OVER * stroke)
    return bool(left_over.max() > (LEFT_OVER_AT_REST if at_rest else LEFT_OVER) * stroke + noise)


def _is_covered(old: Image, new: Image) -> bool:
    """Whether the paper above and below the print has changed colour along a part of it."""
    rows = len(old)
    margins = np.r_[: rows // 6, -(rows // 6) : 0]
    change = (new[margins].astype(np.float32) - old[margins]).reshape(
        len(margins), old.shape[1], -1
    )
    along = cv2.blur(np.median(change, axis=0), (1, rows // 2))
    dark, light = percentiles(old[::2, ::2], 2, 98)
    return bool(np.ptp(along, axis=0).max() > COVER_LEVEL * (int(light) - int(dark)))


def _as_motion(
    affine: Floats,
    placement: Placement,
    line: TextLine,
    band: tuple[float, float, float],
    shape: tuple[int, ...],
) -> Floats:
    """A strip's affine map, as one of the view's rays."""
    (start, end, grow), (height, width) = band, shape[:2]
    before = np.array([(x, y) for x in (0.1, 0.9) for y in (0.25, 0.75)]) * (width, height)
    planes = []
    for points in (before, before @ affine[:, :2].T + affine[:, 2]):
        pixels = [
            line.at(start + x / width * (end - start), (y / height - 0.5) * grow) for x, y in points
        ]
        planes.append(np.column_stack([flattened(placement.view.camera.rays(pixels)), np.ones(4)]))
    return np.linalg.lstsq(planes[0], planes[1], rcond=None)[0].T
