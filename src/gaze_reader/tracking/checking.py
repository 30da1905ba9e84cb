"""Places the tracks in a view, and checks each against its own pixels."""

from typing import NamedTuple

from gaze_reader.arrays import Image
from gaze_reader.tracking.appearance import RELATED, Comparison, compare
from gaze_reader.tracking.search import painted
from gaze_reader.tracking.stream import HOLD_AFTER_MOVEMENT
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import View

# Correlations with a track's own pixels: enough to move it there, and to be sure of its place.
WELL_ALIGNED, ALIKE = 0.75, 0.9


class Check(NamedTuple):
    """The tracks whose print is no longer what it was, and whether motion has blurred the view."""

    differing: dict[Track, Comparison]
    is_smeared: bool


def check(tracks: list[Track], view: View, changed: Image | None, turned: bool) -> Check:
    """`changed` marks where the thumbnail differs from the last one checked. None is anywhere."""
    differing, smeared = {}, []
    for track in tracks:
        track.place(view)
        track.in_view = track.placement is not None
        if not (track.placement and _is_disturbed(track, view, changed)):
            continue
        if track.is_clutter and view.motion == "moving":
            continue
        if (comparison := compare(track, track.placement)) is None:
            continue
        if track.is_present and track.belief.legible:
            smeared.append(comparison.is_smeared)
        _align(track, comparison, view)
        if _still_matches(track, comparison, view, turned):
            track.missing_since, track.retired = None, False
            if comparison.likeness > ALIKE:
                track.confirm(view)
        else:
            differing[track] = comparison
    return Check(differing, sum(smeared) > len(smeared) / 2)


def _is_disturbed(track: Track, view: View, changed: Image | None) -> bool:
    """A sign may stand still in a busy picture, so each track has a `motion` of its own."""
    if track.has_moved(view):
        track.moved_at = view.now
    at_rest = view.now - track.moved_at >= HOLD_AFTER_MOVEMENT and track.missing_since is None
    disturbed = (
        changed is None or not at_rest or bool((painted(view, [track], 1.0) & changed).any())
    )
    track.motion = view.motion if disturbed else "still"
    return disturbed


def _align(track: Track, comparison: Comparison, view: View) -> None:
    is_other_print = comparison.differs and (track.retired or view.is_sudden)
    if comparison.likeness > WELL_ALIGNED and not is_other_print:
        track.move(comparison.correction)
        track.place(view)
    if comparison.likeness > RELATED / 2:
        track.sharpness = comparison.sharpness


def _still_matches(track: Track, comparison: Comparison, view: View, turned: bool) -> bool:
    if not comparison.differs:
        return True
    least = RELATED if track.is_present else WELL_ALIGNED
    if track.retired or comparison.likeness < least:
        return False
    # Unreported words gain more from every view than a small change costs. A line wider than the
    # view looks a little different from each pose, and reading it again would never end.
    if turned and (not track.is_all_in_view or (not track.told and comparison.likeness > ALIKE)):
        return True
    return view.motion == "moving" and not track.told
