"""What a look along a track could tell in this view."""

from collections.abc import Iterator
from dataclasses import dataclass

from gaze_reader.belief.line import WordEstimate
from gaze_reader.geometry.strips import noise_ratio
from gaze_reader.intervals import Interval, grown, hull, length, shared, united
from gaze_reader.planning.looks import Look
from gaze_reader.tracking.band import Placement
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.track import QUALITY_POWER, SHORTEST_WORD, Track
from gaze_reader.tracking.view import View

# For each line height of print: the doubt about it before any look, and the time to read it.
BITS_A_HEIGHT, SECONDS_A_HEIGHT = 4.0, 0.03
LOOK_SECONDS = 0.08
# The doubt about a word that only one frame of a moving picture has shown, or that is small.
UNCONFIRMED_BITS = 1.0
# By so much a view's weight exceeds that of a reading which it is worth checking.
OUTDONE = 2.5
# A line of up to so many heights is read whole, since a part of it may be divided wrongly.
SHORT_LINE = 6.0
CERTAIN, RIVAL_BITS = 0.96, 2.5
# The share of doubt that a better view removes. Each view that is only another removes less.
BETTER_VIEW, ANOTHER_VIEW = 0.8, 0.55
# Noise as a share of the contrast: worth averaging away, and too much to try reading through.
NOISY, HOPELESSLY_NOISY = 0.04, 0.12
# In line heights: the room that shows a word to be whole, and the least that holds a letter.
ROOM, NARROWEST = 0.5, 0.25
# A blot that may be a small sign: its length in heights, its height in pixels, and its score.
BLOT_LENGTH, BLOT_PIXELS, LEAST_BLOT_SCORE = 2.5, 160, 0.75
BLOT_GROWTH = 1.15
# The chance that a shape is print is this power of the detector's score, and a look overlooks
# print this often.
SCORE_POWER, OVERLOOKED = 4, 0.3


@dataclass(frozen=True, eq=False)
class Glance(Look):
    """Read a track between two places: from the view, or from its own `stitched` pixels."""

    track: Track
    span: Interval
    stitched: bool = False


@dataclass(frozen=True, eq=False)
class Wait(Look):
    """Average as many frames again."""


@dataclass(frozen=True, eq=False)
class Search(Look):
    """Run the detector finely on a blot in which a glance found no letters."""

    track: Track


def look_at(track: Track, stream: Stream) -> Look | None:
    """The look at a track that the present view offers."""
    if stitch := _stitch(track):
        return stitch
    if track.placement is None or not track.is_present:
        return None
    if search := _search(track, track.placement):
        return search
    glance = None if track.placement.is_read else _glance(track, track.placement)
    return _wait(track, track.placement, stream, glance) or glance


def _search(track: Track, placement: Placement) -> Search | None:
    line = placement.line
    is_blot = line.length < BLOT_LENGTH * line.height and line.height < BLOT_PIXELS
    is_unexplained = bool(track.belief.examined) and not track.trusted
    has_grown = track.size(placement.view) > BLOT_GROWTH * track.looks.searched_size
    if is_blot and is_unexplained and has_grown and line.score > LEAST_BLOT_SCORE:
        return Search(line.score**SCORE_POWER, LOOK_SECONDS, track)
    return None


def _wait(track: Track, placement: Placement, stream: Stream, glance: Glance | None) -> Wait | None:
    view, line, exposure = placement.view, placement.line, stream.exposure
    if track.told or stream.ended or not (exposure and exposure.view is view):
        return None
    bits = glance.bits if glance else sum(_doubt(track, word) for word in track.belief.words)
    bits += not track.belief.words
    tolerable = HOPELESSLY_NOISY if glance else NOISY
    if bits and exposure.can_improve() and noise_ratio(view, line, 0, line.length) > tolerable:
        return Wait(BETTER_VIEW * bits, LOOK_SECONDS + view.exposures * stream.interval)
    return None


def _glance(track: Track, placement: Placement) -> Glance | None:
    """One look that takes in all that is unread or in doubt."""
    wanted = [*_unread(track, placement.visible), *_doubted(track, placement)]
    if not wanted:
        return None
    stretches = [stretch for stretch, _ in wanted] + [track.extent] * (track.aspect < SHORT_LINE)
    span = shared(_between_spaces(track, hull(stretches)), placement.visible)
    if length(placement.arcs(span)) < max(NARROWEST * placement.line.height, 2):
        return None
    return Glance(sum(bits for _, bits in wanted), _seconds(track, span), track, span)


def _unread(track: Track, visible: Interval) -> Iterator[tuple[Interval, float]]:
    """Stretches that the view shows and none has shown whole, each with its bits."""
    for stretch in track.unread:
        # The word beside it may go on into it.
        around, shown = grown(stretch, ROOM * track.height), length(shared(stretch, visible))
        is_enough = shown > min(SHORTEST_WORD * track.height, length(stretch) / 2)
        if is_enough and not track.has_tried(shared(around, visible)):
            yield around, BITS_A_HEIGHT * shown / track.height


def _doubted(track: Track, placement: Placement) -> Iterator[tuple[Interval, float]]:
    """Stretches that have been read, each with the bits that reading it again should bring."""
    gain, (first, last) = _gain(track, placement.view), placement.visible
    if gain and track.belief.examined and not track.belief.words:
        chance_of_print = track.score**SCORE_POWER * OVERLOOKED**track.looks.fruitless
        yield track.extent, gain * chance_of_print * min(track.aspect / BITS_A_HEIGHT, 1)
    for word in track.belief.words:
        if (bits := gain * _doubt(track, word)) and first < word.place[0] < word.place[1] < last:
            yield word.place, bits


def _gain(track: Track, view: View) -> float:
    """The share of the doubt about what has been read that this view should remove."""
    is_pending = not track.told or bool(track.change)
    has_stopped = is_pending and track.motion == "still" and not track.looks.at_rest
    if has_stopped or track.is_better_in(view):
        return BETTER_VIEW
    if is_pending and track.motion == "moving":
        as_good = min(track.quality(view) / track.looks.quality, 1)
        return ANOTHER_VIEW ** (track.looks.repeats + 1) * as_good * track.score**SCORE_POWER
    return 0.0


def _stitch(track: Track) -> Glance | None:
    """A word that is wider than any view, once views have shown all of it between them."""
    if len(track.patches) < 2 or not track.is_present:
        return None
    widest = max(end - start for start, end in (patch.places for patch in track.patches))
    room = ROOM * track.height / 2
    for shown in united(patch.places for patch in track.patches):
        for start, end in track.unread:
            around = start - room, end + room
            is_shown = shown[0] < around[0] and around[1] < shown[1]
            is_too_wide = end - start > 0.7 * widest and track.has_tried(((start + end) / 2,) * 2)
            if is_shown and is_too_wide and not track.has_tried(around):
                span = _between_spaces(track, (start, end))
                bits = BITS_A_HEIGHT * (end - start) / track.height
                return Glance(bits, _seconds(track, span), track, span, stitched=True)
    return None


def _doubt(track: Track, word: WordEstimate) -> float:
    """In bits."""
    # A word in doubt has some rivals, each about as likely.
    bits = RIVAL_BITS * (1 - word.confidence) ** 0.7 * (word.confidence < CERTAIN)
    # A poor view may mislead with no sign of doubt.
    is_outdone = (
        track.placement
        and track.quality(track.placement.view) ** QUALITY_POWER > OUTDONE * word.best.weight
    )
    lone = word.witnesses < 2 and not track.looks.at_rest and (not track.told or bool(track.change))
    return max(bits, UNCONFIRMED_BITS * bool(lone or word.is_small or is_outdone))


def _seconds(track: Track, span: Interval) -> float:
    return LOOK_SECONDS + SECONDS_A_HEIGHT * (span[1] - span[0]) / track.height


def _between_spaces(track: Track, wanted: Interval) -> Interval:
    """Out to the middle of the spaces around the words that it touches, or to the line's ends."""
    places = [word.place for word in track.belief.words]
    touched = [
        wanted,
        *(place for place in places if place[0] < wanted[1] and place[1] > wanted[0]),
    ]
    start, end = min(touched)[0], max(end for _, end in touched)
    before = [place[1] for place in places if place[1] <= start]
    after = [place[0] for place in places if place[0] >= end]
    first = (before[-1] + start) / 2 if before else track.extent[0]
    return first, (end + after[0]) / 2 if after else track.extent[1]
