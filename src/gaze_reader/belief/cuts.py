"""The chance that a word is whole, where the frame's edge or something in front may cut it."""

import math

import cv2
import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.belief.steps import Pixels
from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import cut_strip, shows
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.pixels import percentiles

WHOLE = 0.6
"""A word that is less likely to be whole is withheld."""

ROWS = 32
# In line heights: how far beyond a word a cut is looked for, and how much of the word is measured.
REACH, LAST_LETTERS = 1.0, 3.0
# The odds of a whole word grow by e for each such share of the height by which the gap before the
# edge exceeds those between its letters. Ink that touches the edge has these odds.
GAP_SCALE, TOUCHING = 0.035, 0.3
SURE_SPACE = 0.4
# Before any look at the gap: most edges of objects beside a word are its own sign's.
ODDS_AT_FRAME, ODDS_AT_OBJECT = 1.5, 30.0
# Cr and Cb of skin, whatever its tone. A hand cuts words as the frame's edge does.
SKIN = ((140, 173), (77, 122))
# Ink, and whatever covers it, differ from the paper by these shares of the print's contrast.
INK_LEVEL, COVER_LEVEL = 0.45, 0.2
# Half the height of the print, and the chance that letters clipped along it are read right.
HALF_PRINT, CLIPPED = 0.3, 0.85
# A picture that a line fills to these shares of its width and height was cropped to fit it.
CROP = (0.7, 0.45)


def chance_whole(
    view: Pixels, line: TextLine, extent: tuple[float, float], text: str, prior: WordPrior
) -> float:
    """For a word with its ink between two arc lengths, by the gap beside it and by the lexicon."""
    size = view.image.shape[1::-1]
    if not view.is_live and (np.ptp(line.outline(), axis=0) > np.multiply(CROP, size)).all():
        return 1.0
    corners = np.vstack([line.at(extent, side * HALF_PRINT) for side in (-1, 1)])
    chance = 1.0 if shows(view, corners).all() else CLIPPED
    for way, (inner, outer) in ((-1, extent[::-1]), (1, extent)):
        is_last = (outer if way < 0 else line.length - outer) < 1.5 * line.height
        if is_last and (edge := _edge_near(view, line, inner, outer, way)):
            odds, is_object = edge
            by_lexicon = prior.odds_of_ending(text, way)
            if is_object:
                # No later view will show more of a word that ends with its sign.
                odds *= ODDS_AT_OBJECT * by_lexicon ** (1 if prior.is_novel(text) else 0.5)
                chance *= 1.0 if odds > 1 else odds / (1 + odds)
            else:
                odds *= ODDS_AT_FRAME * by_lexicon
                chance *= min(odds / (1 + odds), 0.99)
    return chance


def _edge_near(
    view: Pixels, line: TextLine, inner: float, outer: float, way: int
) -> tuple[float, bool] | None:
    """The odds, by the gap, that the word ends short of an edge, and if it may be a sign's."""
    inner = outer - way * min(abs(outer - inner), LAST_LETTERS * line.height)
    beyond = outer + way * REACH * line.height
    strip = cut_strip(view, line, min(inner, beyond), max(inner, beyond), 1.0, ROWS)[:, ::way]
    width = strip.shape[1]
    end = max(round(width * (outer - inner) / (beyond - inner)), 2)
    colours = cv2.blur(strip, (3, 3)).reshape(ROWS, width, -1).astype(np.float32)
    paper = np.median(colours[[0, 1, -2, -1], : max(end * 2 // 3, 1)], axis=(0, 1))
    unlike = np.abs(colours - paper).max(axis=2)
    unlike /= max(*percentiles(unlike[:, :end], 95), 1)
    is_covered = (unlike > COVER_LEVEL).mean(axis=0) > 0.9
    in_frame = shows(view, line.at(np.linspace(inner, beyond, width)))
    is_covered[: end // 2], in_frame[: end // 2 + 1] = False, True
    frame_edge = [*in_frame.tolist(), False].index(False)
    cover = int(np.flatnonzero(~is_covered[:frame_edge])[-1]) + 1
    is_object = frame_edge - cover > ROWS // 3
    if not is_object and frame_edge == width:
        return None
    edge = max(cover - 2, 1) if is_object else frame_edge
    is_ink = unlike[ROWS // 6 : -ROWS // 6, :edge].max(axis=0) > INK_LEVEL
    starts, ends = np.flatnonzero(np.diff(np.r_[True, is_ink, True])).reshape(-1, 2).T
    gaps = ((ends - starts) / ROWS)[starts > 0]
    # A sliver of the next word may follow the space.
    is_final = ends[starts > 0] > min(edge - ROWS // 4, end)
    gap = gaps[is_final].max(initial=0)
    if gap > SURE_SPACE:
        return None
    excess = gap - (np.percentile(gaps[~is_final], 75) if (~is_final).any() else 0.1)
    odds = max(math.exp(excess / GAP_SCALE), TOUCHING if is_ink[-1] else 1.0)
    return odds, is_object and _is_skin(strip[:, cover:frame_edge]) <= _is_skin(strip[:, :end])


def _is_skin(pixels: Image) -> bool:
    if pixels.ndim < 3:
        return False
    chroma = cv2.mean(cv2.cvtColor(np.ascontiguousarray(pixels), cv2.COLOR_BGR2YCrCb))[1:3]
    return all(low <= part <= high for part, (low, high) in zip(chroma, SKIN, strict=True))
