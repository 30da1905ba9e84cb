"""When a track's reading is final, and what is new in it since it was last reported."""

from difflib import SequenceMatcher
from statistics import fmean
from typing import NamedTuple

from gaze_reader.belief.line import SURE, WordEstimate, letters
from gaze_reader.geometry.lines import SURE_SCORE
from gaze_reader.intervals import hull
from gaze_reader.tracking.track import Told, Track

# A moving text is waited for until it has not come nearer or further into view for this long.
ARRIVAL_SECONDS = 0.7
LONGEST_WAIT = 10.0
# A line that keeps coming in, as a ticker does, is given in pieces this far apart.
LONGEST_ENTRANCE = 5.0
# Sure words wait less long: for a view that has stopped improving, and in all.
STEADY_SECONDS, SURE_SECONDS = 0.3, 1.5
LEAST_MOVING, LEAST_NUMBER, SHORT_WORD = 0.4, 0.6, 0.6
MISSING_SECONDS, HIDDEN_SECONDS = 0.5, 2.5
# A line that only moving frames have shown is withheld below this confidence; less if two agree.
GUESSWORK, CONFIRMED_GUESSWORK = 0.75, 0.4
# A line that reads otherwise in a view this much poorer has not been shown to have changed.
POORER = 0.75
# Two texts are unrelated below this likeness, and a change at rest counts from this confidence.
UNRELATED, LIKELY = 0.4, 0.5


class News(NamedTuple):
    """`words` are to be reported, and the line then stands as `told`. A `revision` replaces it."""

    words: list[WordEstimate]
    told: list[Told]
    revision: bool = False


def is_final(track: Track, now: float) -> bool:
    """Whether a later frame is not worth waiting for: the track is sure, or has had its chance."""
    if track.missing_since is not None:
        was_clear = track.score >= SURE_SCORE and not (track.belief.words and track.is_clipped)
        is_hidden = was_clear and track.is_covered and track.is_adrift
        return now - track.missing_since > (HIDDEN_SECONDS if is_hidden else MISSING_SECONDS)
    if not track.in_view or track.motion == "still":
        return True
    words = track.belief.words
    if track.motion == "moving" and not track.unread and _is_leaving(track):
        return True
    if track.is_settled and not any(track.open) and not any(word.is_small for word in words):
        if track.motion == "unknown" and not track.told:
            return True
        steady = (
            now - track.approach.improved_at > STEADY_SECONDS or now - track.born_at > SURE_SECONDS
        )
        if steady and (track.looks.at_rest or all(word.witnesses > 1 for word in words)):
            return True
    if any(track.open) and track.trusted and now - track.told_at > LONGEST_ENTRANCE:
        return True
    stalled = track.motion == "moving" and now - track.approach.improved_at > ARRIVAL_SECONDS
    return stalled or now - track.born_at > LONGEST_WAIT and not track.told


def is_coming_in(track: Track, now: float) -> bool:
    """Whether it is new, or has lately been moving away from the edge of the view."""
    recent = [room for time, room in track.approach.clearances if now - time <= ARRIVAL_SECONDS]
    return now - track.born_at < ARRIVAL_SECONDS or (bool(recent) and recent[-1] - recent[0] > 0.5)


def _is_leaving(track: Track) -> bool:
    """Whether the edge of the view now cuts words that were seen whole."""
    if track.placement is None or not track.belief.words:
        return False
    ends = track.rays(hull(word.place for word in track.belief.words))
    return not track.placement.view.camera.shows(ends).all()


def news_of(track: Track) -> News:
    words, told = _credible(track), track.told
    fresh = [Told(word.text, word.confidence, word.place) for word in words]
    if not told or not words:
        return News(words, fresh or told)
    if [word.text for word in words] == [word.text for word in told]:
        return News([], fresh)
    if track.change and _is_rewritten(track, words):
        return News(words, fresh, revision=True)
    return _amended(track, words, fresh)


def _amended(track: Track, words: list[WordEstimate], fresh: list[Told]) -> News:
    """What was told, with the words that have been added to it or have corrected it."""
    news = News([], [])
    before, now = [letters([w.text]) for w in track.told], [letters([w.text]) for w in words]
    for kind, first, last, start, end in SequenceMatcher(None, before, now, False).get_opcodes():
        old, new = track.told[first:last], words[start:end]
        least = (LIKELY if track.looks.at_rest else SURE) if track.change else 0.0
        if kind == "insert" and _least(new) >= least:
            news.words.extend(new)
            news.told.extend(fresh[start:end])
        elif kind in ("equal", "replace") and not track.change and _corrects(new, old):
            known = letters(word.text for word in old)
            news.words.extend(word for word in new if letters([word.text]) not in known)
            news.told.extend(fresh[start:end])
        else:
            news.told.extend(old)
    return news


def _credible(track: Track) -> list[WordEstimate]:
    words = track.belief.legible
    if not words or track.looks.at_rest:
        return words
    words = [word for word in words if word.confidence >= _least_for(word)]
    if not words:
        return []
    confidence = fmean(word.confidence for word in words for _ in word.text)
    confirmed = max(word.witnesses for word in words) > 1
    vanished = track.missing_since is not None and track.in_view and track.motion == "moving"
    is_scrap = len(letters(word.text for word in words)) < 3
    if (vanished or is_scrap) and not confirmed or is_scrap and confidence < SURE:
        return []
    return words if confidence >= (CONFIRMED_GUESSWORK if confirmed else GUESSWORK) else []


def _least_for(word: WordEstimate) -> float:
    """No lexicon stands behind a number, and it says little of one or two letters."""
    if len(word.text) < 3 and word.text.isalpha():
        return SHORT_WORD
    if not any(map(str.isdigit, word.text)):
        return LEAST_MOVING
    return LEAST_NUMBER if word.witnesses > 1 else SURE


def _is_rewritten(track: Track, words: list[WordEstimate]) -> bool:
    """Whether changed pixels and other words are other print, and not blur or a hand in front."""
    now, then = (letters(word.text for word in run) for run in (words, track.told))
    if track.change == "covered" or track.is_cut:
        remnants = sum(len(part) for word in words if (part := letters([word.text]))[1:-1] in then)
        if remnants > len(now) / 2 or then in now:
            return False
    likeness = SequenceMatcher(None, now, then, False).ratio()
    if likeness > UNRELATED and track.looks.quality < POORER * track.told_quality:
        return False
    changed = [word for word in words if word.text not in (old.text for old in track.told)]
    if track.motion == "still" and track.looks.at_rest:
        return likeness < UNRELATED or _least(changed) > LIKELY
    is_confirmed = all(word.witnesses > 1 for word in words)
    return _least(changed) >= SURE and (likeness < UNRELATED or is_confirmed)


def _corrects(new: list[WordEstimate], old: list[Told]) -> bool:
    """Whether more views of the same print have made another reading the better one."""
    differs = [word.text for word in new] != [word.text for word in old]
    return differs and _least(new) >= SURE


def _least(words: list[WordEstimate]) -> float:
    return min((word.confidence for word in words), default=1.0)
