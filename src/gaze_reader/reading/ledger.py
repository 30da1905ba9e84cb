"""What has been read of a scene, so that each word is reported once."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from gaze_reader.arrays import Image, Points
from gaze_reader.reading.chart import Sheet
from gaze_reader.reading.mosaic import touches
from gaze_reader.reading.view import View
from gaze_reader.reading.word_steps import ReadWord
from gaze_reader.vision.lines import TextLine

SURE = 0.9
# How long words that were hidden, blurred or lost track of are still recognised as reported.
MEMORY_SECONDS = 5.0
MOST_STALE = 500
_PAINTED_THICKNESS = 0.6


@dataclass(eq=False)
class Passage:
    """A stretch of a line and the words read on it. One that was `blurred` is tried again."""

    band: TextLine
    words: list[ReadWord]
    blurred: bool = False
    lost_at: float = 0.0


class Ledger:
    """A passage counts as read while its pixels stay. Once they change it is `stale`.

    It is then read again, and only its text can tell whether it is news.
    """

    def __init__(self, stale: list[Passage] | None = None) -> None:
        self.passages: list[Passage] = []
        self.stale = stale or []
        self.read, self.tried = Sheet(np.uint8), Sheet(np.uint8)

    def record(self, tried: TextLine, passage: Passage | None) -> None:
        """Note a stretch that was looked at, and the part of it that held whole words."""
        self.tried.paint(tried.outline(_PAINTED_THICKNESS), 1)
        if passage:
            self.passages.append(passage)
            self.read.paint(passage.band.outline(_PAINTED_THICKNESS), 1)

    def share_touched(self, view: View, changed: Image) -> float:
        """The share of the words in view that lie on a passage which has `changed`."""
        in_view = [p for p in self.passages if p.words and view.shows(p.band.spine).any()]
        touched = [touches(view, passage.band, changed) for passage in in_view]
        return (
            float(np.average(touched, weights=[len(p.words) for p in in_view])) if in_view else 1.0
        )

    def revise(self, view: View, changed: Image, now: float) -> None:
        """Mark the passages that `changed` touches as stale, and forget those long stale."""
        self.stale = [old for old in self.stale if now - old.lost_at < MEMORY_SECONDS]
        lost = [p for p in self.passages if p.blurred and not view.moving]
        if changed.any():
            lost += [p for p in self.passages if p not in lost and touches(view, p.band, changed)]
        if lost or changed.any():
            self._retire(lost, now)

    def handed_over(self, now: float) -> list[Passage]:
        """All the words, for a scene that goes on from this one."""
        self._retire(self.passages, now)
        return self.stale

    def covers(self, word: ReadWord) -> bool:
        return bool(self.read.at(word.outline.mean(axis=0)[None])[0])

    def had_words_on(self, band: TextLine) -> bool:
        return any(_overlap(band, old.band) for old in self.stale)

    def _retire(self, passages: list[Passage], now: float) -> None:
        for passage in passages:
            passage.lost_at = now
        self.stale = [*self.stale, *(p for p in passages if p.words)][-MOST_STALE:]
        kept = [passage for passage in self.passages if passage not in passages]
        self.passages, self.read, self.tried = [], Sheet(np.uint8), Sheet(np.uint8)
        for passage in kept:
            self.record(passage.band, passage)

    def news(self, band: TextLine, words: list[ReadWord], moving: bool) -> list[ReadWord]:
        """Those of `words` to report: all of a line that says something else, or what it adds.

        Where a word was read better before, that reading takes its place in `words`.
        """
        # In a moving picture, a line may slip off the place where it counts as read.
        slipped = [replace(p) for p in self.passages if moving and _overlap(p.band, band)]
        known = {old: _alignment(words, old.words) for old in self.stale + slipped}
        fresh = set(range(len(words)))
        for old in sorted(known, key=lambda old: -len(known[old])):
            pairs = {new: was for new, was in known[old].items() if new in fresh}
            if not pairs or _contradicts(words, fresh, old.words, pairs):
                continue
            fresh -= set(pairs)
            for new, was in pairs.items():
                words[new] = _better(words[new], old.words[was])
            old.words = [word for at, word in enumerate(old.words) if at not in pairs.values()]
        sure = {index for index in fresh if words[index].confidence >= SURE}
        replaced = bool(words) and len(sure) == len(words)
        # Scraps of a line that was reported before are no news either.
        if len(fresh) < len(words) or (moving and self.had_words_on(band)):
            fresh = sure
        self.stale = [
            old for old in self.stale if old.words and not (replaced and _overlap(band, old.band))
        ]
        return [words[index] for index in sorted(fresh)]


def _better(new: ReadWord, old: ReadWord) -> ReadWord:
    if len(old.text) * old.confidence > len(new.text) * new.confidence:
        return replace(new, text=old.text, confidence=old.confidence)
    return new


def _key(word: ReadWord) -> str:
    return word.text.casefold().strip(".,:;!?'\"")


def _alignment(new: list[ReadWord], old: list[ReadWord]) -> dict[int, int]:
    """Which of the old words each new one is, in order."""
    pairs: dict[int, int] = {}
    matcher = SequenceMatcher(None, [*map(_key, new)], [*map(_key, old)], autojunk=False)
    for _, new_start, new_end, old_start, old_end in matcher.get_opcodes():
        for index in range(new_start, new_end):
            at_end = index in (0, len(new) - 1)
            for was in range(old_start, old_end):
                if _same(new[index], old[was], at_end):
                    pairs[index], old_start = was, was + 1
                    break
    return pairs


def _same(new: ReadWord, old: ReadWord, at_end: bool) -> bool:
    now, then = _key(new), _key(old)
    half_hidden = at_end and now.isalpha() and (then.startswith(now) or then.endswith(now))
    if now == then or half_hidden:
        return True
    doubted = min(new.confidence, old.confidence) < SURE
    return doubted and SequenceMatcher(None, now, then).ratio() >= 0.6


def _contradicts(
    new: list[ReadWord], fresh: set[int], old: list[ReadWord], pairs: dict[int, int]
) -> bool:
    """Whether a word that was clearly read stands where the old passage had another."""
    anchors = [(-1, -1), *sorted(pairs.items()), (len(new), len(old))]
    return any(
        old_end - old_start > 1
        and any(i in fresh and new[i].confidence >= SURE for i in range(new_start + 1, new_end))
        for (new_start, old_start), (new_end, old_end) in zip(anchors, anchors[1:], strict=False)
    )


def _overlap(first: TextLine, second: TextLine) -> bool:
    return is_on(first, second.at(second.length / 2))


def is_on(line: TextLine, point: Points) -> bool:
    beside = line.at(np.clip(line.along(point), 0, line.length))
    return bool(np.hypot(*(point - beside)) < line.height / 2)
