"""What has been read of a scene, so that each word is reported once."""

from dataclasses import dataclass, field, replace

import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.geometry.lines import TextLine
from gaze_reader.reading.chart import Sheet
from gaze_reader.reading.cuts import is_on
from gaze_reader.reading.mosaic import Mosaic, touches
from gaze_reader.reading.repeats import SURE, Verdict, judged, resembles
from gaze_reader.reading.view import View
from gaze_reader.reading.word_steps import ReadWord

# How long words that were hidden, blurred or lost track of are still recognised as reported.
MEMORY_SECONDS = 5.0
MOST_STALE = 500
# How a stretch was tried; the panorama is the last resort.
IN_VIEW, IN_PANORAMA = 1, 2
_PAINTED_THICKNESS = 0.6


@dataclass(eq=False)
class Passage:
    """A stretch of a line and the words read on it.

    One that was `blurred` is tried again. One that is `adrift` has its band on an earlier chart.
    """

    band: TextLine
    words: list[ReadWord]
    blurred: bool = False
    adrift: bool = False
    lost_at: float = 0.0
    found: list[ReadWord] = field(default_factory=list)

    @property
    def missing(self) -> list[ReadWord]:
        """The words of a stale passage that have not been found again."""
        return [word for word in self.words if word not in self.found]


class Ledger:
    """A passage counts as read while its pixels stay. Once they change it is `stale`.

    It is then read again, and only its text can tell whether it is news.
    """

    def __init__(self, stale: list[Passage] | None = None) -> None:
        self.passages: list[Passage] = []
        self.stale = stale or []
        self.read, self.tried = Sheet(np.uint8), Sheet(np.uint8)

    def record(self, tried: TextLine, passage: Passage | None, effort: int = IN_VIEW) -> None:
        """Note a stretch that was looked at, and the part of it that held whole words."""
        self.tried.paint(tried.outline(_PAINTED_THICKNESS), effort)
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

    def release_slipped(self, mosaic: Mosaic, now: float) -> None:
        """Text that parallax moves by a pixel at a time never changes, yet leaves its place."""
        slipped = [passage for passage in self.passages if not mosaic.has_text_along(passage.band)]
        if slipped:
            self._retire(slipped, now)

    def handed_over(self, now: float) -> list[Passage]:
        """All the words, for a scene that goes on from this one."""
        self._retire(self.passages, now)
        return [replace(old, words=old.missing, adrift=True) for old in self.stale if old.missing]

    def covers(self, word: ReadWord) -> bool:
        return bool(self.read.at(word.outline.mean(axis=0)[None])[0])

    def beside(self, band: TextLine, moving: bool) -> list[Passage]:
        """Passages so close to `band` that it may be part of one, found again a little aside."""
        return [p for p in self.passages if p.words and _overlap(p.band, band, float(moving))]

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

    def judge(self, band: TextLine, words: list[ReadWord], moving: bool) -> Verdict:
        """Which of `words` are news. What stood here counts, and what was lost track of nearby."""
        here = [old for old in self.stale if _overlap(band, old.band)] + self.beside(band, moving)
        elsewhere = [
            old.missing
            for old in self.stale
            if old not in here
            and resembles(words, old.missing, 0.5 if moving or old.adrift else 1.0)
        ]
        verdict = judged(
            words, [old.missing if old.adrift else old.words for old in here], elsewhere
        )
        if here and moving and all(word.confidence < SURE for word in verdict.news):
            return Verdict(verdict.words if verdict.found else [], [], verdict.found)
        return verdict

    def accept(self, band: TextLine, verdict: Verdict, moving: bool) -> None:
        """Note the stale words that have been found again, and forget those written over."""
        if not moving and len(verdict.news) == len(verdict.words) >= 3:
            # It is another page after all, and not the last one found again.
            self.stale = [old for old in self.stale if not old.adrift]
        for old in self.stale:
            written_over = verdict.news and not verdict.found and not old.adrift
            written_over = written_over and _overlap(band, old.band)
            written_over = written_over and band.length > 0.6 * old.band.length
            old.words = [] if written_over else old.words
            old.found = [word for word in old.words if word in old.found or word in verdict.found]
        self.stale = [old for old in self.stale if old.words]


def _overlap(first: TextLine, second: TextLine, slack: float = 0.0) -> bool:
    shorter, longer = sorted((first, second), key=lambda line: line.length)
    points = shorter.at(np.array([0.3, 0.7]) * shorter.length)
    return any(is_on(longer, point, slack) for point in points)
