"""Which detections are which tracks, by their shapes."""

import math

import numpy as np

from gaze_reader.arrays import Floats, Points
from gaze_reader.geometry.lines import TextLine
from gaze_reader.intervals import contains, grown, hull
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import View

# Two bands are one line if their spines are this many heights apart, and their heights alike.
SAME_ROW, HEIGHT_RATIO = 0.4, 1.7
SAME_WAY = 0.7
LEAST_SHARED, MOSTLY = 0.25, 0.6
# In heights. A settled track keeps its shape unless a detection goes this much further.
LEAST_EXTENSION = 0.7
# In heights.
MOST_DRIFT = 10.0


def associate(
    tracks: list[Track], detections: list[TextLine], merged: list[Track]
) -> tuple[dict[Track, list[TextLine]], list[TextLine]]:
    """The detections on each track that has any, and those on none.

    Tracks that one detection spans are merged into the first of them, and taken out of `tracks`.
    """
    placed = [track for track in tracks if track.placement and not _is_astray(track)]
    boxes = np.array([_box(track.placement.line) for track in placed if track.placement])
    matches: dict[Track, list[TextLine]] = {}
    strays = []
    for line in sorted(detections, key=lambda line: -line.length) if placed else detections:
        box = _box(line)
        touching = (
            (boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2]) if placed else np.empty((0, 2))
        )
        near = [placed[i] for i in np.flatnonzero(touching.all(axis=1)) if placed[i] in tracks]
        same = [track for track in near if _is_on(track, line)]
        if any(track.is_present for track in same):
            # One that was lost in a movement has only been carried onto this line.
            same = [track for track in same if track.is_present or not track.is_adrift]
        if same:
            first, *others = sorted(same, key=lambda track: (not track.told, track.born_at))
            for other in others:
                matches.setdefault(first, []).extend(matches.pop(other, []))
                first.absorb(other)
                tracks.remove(other)
                merged.append(other)
            matches.setdefault(first, []).append(line)
        elif not _is_covered(line, [track for track in near if track.is_present and track.trusted]):
            strays.append(line)
    return matches, strays


def refit(track: Track, lines: list[TextLine], view: View) -> list[TextLine]:
    """Give a track the shape of its detections. Returns those that turn out to be other lines."""
    assert track.placement
    first, *others = sorted(lines, key=lambda line: -line.length)
    kept, slack = track.trusted, LEAST_EXTENSION * track.height
    inner = grown(track.placement.visible, -track.height)
    if unseen := [(end, end) for end in track.extent if not inner[0] < end < inner[1]]:
        kept = hull([*unseen, kept or unseen[0]])
    start, end = track.place_of(view.camera.rays(first.spine[[0, -1]])).tolist()
    known = kept and contains(grown(kept, slack), (start, end))
    if not (known and track.is_settled and not any(track.open)):
        track.reshape(first, view, kept)
    strays = []
    for line in others:
        if _is_on(track, line):
            track.reshape(line, view, track.extent)
        else:
            strays.append(line)
    track.belief.trim(grown(track.extent, track.height / 2))
    track.score = max(first.score, (track.score + first.score) / 2)
    track.detections += 1
    track.confirm(view)
    return strays


def _is_astray(track: Track) -> bool:
    """Whether what is now in its place may well be other print."""
    is_lost = not track.is_present and track.reckoning.drift > MOST_DRIFT * track.angular_height
    return track.retired or is_lost


def _direction(line: TextLine) -> Points:
    chord = line.spine[-1] - line.spine[0]
    return chord / np.hypot(*chord)


def _box(line: TextLine) -> Floats:
    return np.r_[line.spine.min(axis=0) - line.height / 2, line.spine.max(axis=0) + line.height / 2]


def _is_on(track: Track, line: TextLine) -> bool:
    if track.placement is None:
        return False
    shorter, longer = sorted((track.placement.line, line), key=lambda each: each.length)
    along, apart = longer.offsets(shorter.at(np.linspace(0.05, 0.95, 12) * shorter.length))
    shared = (along > 0) & (along < longer.length)
    if not shared.any() or (
        shared.mean() < LEAST_SHARED and shared.mean() * shorter.length < shorter.height
    ):
        return False
    if _direction(shorter) @ _direction(longer) < SAME_WAY:
        return False
    heights = np.interp(along[shared], longer.knots, longer.heights).mean(), shorter.height
    level = np.mean(apart[shared] < SAME_ROW * min(heights)) > MOSTLY
    return bool(level and abs(math.log(heights[0] / heights[1])) < math.log(HEIGHT_RATIO))


def _is_covered(line: TextLine, tracks: list[Track]) -> bool:
    """Whether a detection is lines that are known, run together or broken up."""
    points = np.vstack(
        [line.at(np.linspace(0.1, 0.9, 7) * line.length, side) for side in (-0.2, 0, 0.2)]
    )
    covered = np.zeros(len(points), bool)
    for known in (track.placement.line for track in tracks if track.placement):
        along, apart = known.offsets(points)
        covered |= (along > 0) & (along < known.length) & (apart < known.height / 2)
    return bool(covered.mean() > MOSTLY)
