"""Which tracks are the same print, by their places and by what has been read in them."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from gaze_reader.belief.line import SURE, WordEstimate, letters
from gaze_reader.geometry.kinematics import angle_between
from gaze_reader.tracking.association import HEIGHT_RATIO
from gaze_reader.tracking.track import Told, Track

# How alike two readings of one line are, when either is in doubt.
SAME_TEXT = 0.75
# In heights: how far off a lost track may be, besides its drift.
NEARBY = 2.0


def superseded(tracks: list[Track], found: set[Track]) -> list[Track]:
    """From nearer by, an unreported line may turn out to be two, or a part of another."""
    return [
        track
        for track in tracks
        if track.placement
        and track.belief.words
        and not track.told
        and track not in found
        and any(
            track.lies_on(each) and each.angular_height < HEIGHT_RATIO * track.angular_height
            for each in found
        )
    ]


def found_again(track: Track, tracks: list[Track]) -> Track | None:
    """The reported track, lost in some movement, that a new one is by its place and its text."""
    words = track.belief.legible

    def is_lost(old: Track) -> bool:
        is_elsewhere = old.change and _text(old.belief.legible) != _text(words)
        return old is not track and bool(old.seen_at < track.seen_at or is_elsewhere)

    same = [old for old in tracks if old.told and is_lost(old) and _is_same(old, old.told, track)]
    return min(
        same, key=lambda old: (_text(old.told) != _text(words), _distance(old, track)), default=None
    )


def has_slipped(track: Track) -> bool:
    """Whether it reads otherwise than was told, after a movement that may have misplaced it."""
    text = _text(track.belief.legible)
    return bool(track.change and track.is_adrift and text) and not _alike(text, _text(track.told))


def successor(lost: Track, tracks: list[Track]) -> Track | None:
    """The track as which one that was lost before it was reported is now followed."""
    if lost.told or lost.missing_since is None:
        return None
    later = (track for track in tracks if track.born_at >= lost.seen_at and track is not lost)
    return next((track for track in later if _is_same(lost, lost.belief.legible, track)), None)


def is_remnant(track: Track, tracks: list[Track]) -> bool:
    """Whether a new track is what shows of a reported one, as that fades or is half hidden."""
    words = track.belief.legible
    is_clipped = not track.is_present or track.is_clipped

    def is_part_of(old: Track) -> bool:
        is_lower = old.angular_height > HEIGHT_RATIO * track.angular_height
        return (is_lower and _text(words) in _text(old.told)) or (is_clipped and old.is_present)

    return bool(words and not track.told) and any(
        old.told and is_part_of(old) and old.lies_on(track) for old in tracks
    )


def _is_same(old: Track, said: Sequence[Told | WordEstimate], new: Track) -> bool:
    before, text = _text(said), _text(new.belief.legible)
    if not (before and text and old.is_adrift):
        return False
    if _distance(old, new) > NEARBY * new.angular_height + old.reckoning.drift:
        return False
    low, high = sorted((old.angular_height, new.angular_height))
    if high > low * (HEIGHT_RATIO + old.reckoning.drift) and not old.lies_on(new):
        return False
    doubted = min(word.confidence for word in (*said, *new.belief.legible)) < SURE
    is_part = min(len(text), len(before)) > 3 and (text in before or before in text)
    return text == before or (not text.isdigit() and (is_part or doubted and _alike(text, before)))


def _text(words: Sequence[Told | WordEstimate]) -> str:
    return letters(word.text for word in words)


def _distance(old: Track, new: Track) -> float:
    middle = new.probes.mean(axis=0)
    return min(angle_between(middle, probe) for probe in old.probes)


def _alike(text: str, other: str) -> bool:
    return SequenceMatcher(None, text, other, autojunk=False).ratio() >= SAME_TEXT
