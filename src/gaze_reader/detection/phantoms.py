"""Where a picture has little text, the detector takes a bare card or wall for one huge letter."""

import cv2
import numpy as np

from gaze_reader.arrays import Floats, Image
from gaze_reader.geometry.lines import CORE_PROBABILITY
from gaze_reader.pixels import grey

# In map pixels. No phantom is thinner.
LEAST_THICKNESS = 24
# Most of a real core lies near an edge of its letters, as a share of the core's thickness.
NEAR_EDGE, MOST_BARE = 0.25, 0.25
# As shares of the steepest slope in the core, and in its surroundings.
EDGE_LEVEL, FAINTEST_EDGE = 0.3, 0.12
# Too low to be traced as a line, and high enough to be detected again at the next scale.
WORTH_A_LOOK = 0.9 * CORE_PROBABILITY


def without_phantoms(probability: Floats, pixels: Image) -> Floats:
    """The map without its cores that are mostly bare, and with a hint on whatever ink they hid."""
    cores = (probability > CORE_PROBABILITY).astype(np.uint8)
    if not cv2.erode(cores, np.ones((LEAST_THICKNESS * 2 // 3,) * 2, np.uint8)).any():
        return probability
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cores)
    probability = probability.copy()
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > LEAST_THICKNESS**2) + 1:
        left, top, width, height, _ = stats[label]
        margin = min(width, height) // 2
        box = np.s_[
            max(top - margin, 0) : top + height + margin,
            max(left - margin, 0) : left + width + margin,
        ]
        _clear_if_bare(probability[box], labels[box] == label, grey(pixels[box]))
    return probability


def _clear_if_bare(probability: Floats, core: Image, pixels: Image) -> None:
    thickness = 2 * _distance_out_of(core).max()
    if thickness < LEAST_THICKNESS:
        return
    smooth = cv2.GaussianBlur(pixels, (3, 3), 0)
    slope = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = slope > max(EDGE_LEVEL * slope[core].max(), FAINTEST_EDGE * slope.max())
    if np.mean(_distance_out_of(~edges)[core] > NEAR_EDGE * thickness) < MOST_BARE:
        return
    halo = cv2.dilate(core.view(np.uint8), np.ones((9, 9), np.uint8)) > 0
    probability[halo | (probability <= CORE_PROBABILITY)] = 0
    # The outline of the card itself is no ink.
    _, marks, stats, _ = cv2.connectedComponentsWithStats(edges.view(np.uint8))
    ink = edges & (stats[:, cv2.CC_STAT_HEIGHT] < 0.7 * thickness)[np.asarray(marks, np.intp)]
    probability[ink] = np.maximum(probability[ink], WORTH_A_LOOK)


def _distance_out_of(mask: Image) -> Floats:
    framed = np.pad(mask.view(np.uint8), 1)
    return cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]
