"""Turns tracks into events: words and lines in reading order, and then their blocks."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from gaze_reader.belief.line import WordEstimate, letters
from gaze_reader.intervals import Interval
from gaze_reader.reading.blocks import Blocks
from gaze_reader.reading.events import Event, Line, SceneRead, Word
from gaze_reader.reading.news import LONGEST_WAIT, is_coming_in, is_final, news_of
from gaze_reader.tracking.association import found_again, has_reappeared
from gaze_reader.tracking.layout import Row
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.tracker import Tracker

MOST_WORDS_KEPT = 5000
# In line heights: where the line before a block's first would be.
LINE_ABOVE = 1.6


class Reporter:
    """`scene` has the latest words of the scene, each with its track and its place on it."""

    def __init__(self, tracker: Tracker, blocks: Blocks) -> None:
        self._tracker, self.blocks = tracker, blocks
        self.scene: deque[tuple[Word, Track, Interval]] = deque(maxlen=MOST_WORDS_KEPT)
        self.words = self._lines = 0
        self.first_word: Word | None = None
        self.is_waiting = False
        self.is_announced = False

    def reports(self, now: float, is_busy: Callable[[Track], bool]) -> Iterator[Event]:
        """All that is final. A track `is_busy` while a look at it, or before it, is worth taking."""
        held: set[int] = set()
        rows, in_order = self._tracker.rows, self._tracker.view.motion != "moving"
        for index, row in enumerate(rows):
            # A line that is hidden or gone has no more to say.
            row = row._replace(
                tracks=[t for t in row.tracks if t.is_present or t.awaits_report and not t.told]
            )
            if not any(track.awaits_report or not track.belief.examined for track in row.tracks):
                continue
            if row.group in held or not self._is_ready(row, now, is_busy):
                held.add(row.group)
                if in_order:
                    held.update(later.group for later in rows[index:])
                    break
            else:
                yield from self._report(row, rows)
        self.is_waiting = bool(held)
        yield from self.blocks.reports(self._tracker, held, now)

    def scene_read(self) -> Iterator[SceneRead]:
        """Once for each run of news, when nothing is left to look at."""
        if not self.is_announced and not self.is_waiting:
            self.is_announced = True
            yield SceneRead(self.words)

    def _is_ready(self, row: Row, now: float, is_busy: Callable[[Track], bool]) -> bool:
        if any(map(is_busy, row.tracks)):
            return False
        view = self._tracker.view
        if view.is_last:
            return True
        if not all(is_final(track, now) for track in row.tracks):
            return False
        # Lines above it may still be on their way into the view.
        first = row.tracks[0]
        above = first.rays(first.extent, -LINE_ABOVE)
        if first.motion == "moving" and first.in_view and not view.camera.shows(above).all():
            return now - first.born_at > LONGEST_WAIT or not is_coming_in(first, now)
        return True

    def _report(self, row: Row, rows: list[Row]) -> Iterator[Event]:
        tracks = [track for track in row.tracks if track in self._tracker.tracks]
        for track in [
            t
            for t in tracks
            if t.missing_since is not None and has_reappeared(t, self._tracker.tracks)
        ]:
            tracks.remove(track)
            self._tracker.drop(track)
        news = {}
        for track in tracks:
            if not track.told and (old := found_again(track, self._tracker.tracks)):
                track.succeed(old)
                if old.is_present and old.in_view:  # It had slipped onto other print.
                    old.told, old.change, old.awaits_report = [], "", True
                else:
                    self._tracker.drop(old)
            news[track] = news_of(track)
        # When a display changes, the words that stay are part of what it now says.
        sudden = self._tracker.view.is_sudden and any(track.told for track in tracks)
        whole = any(each.revision or (each.words and sudden) for each in news.values())
        if whole or any(each.words and not track.told for track, each in news.items()):
            self._clear_what_is_replaced(tracks, [t for t in tracks if news[t].revision])
        given = []
        for track, each in news.items():
            track.tell(each.told, each.revision)
            self.blocks.include(
                track, [t for other in rows if other.group == row.group for t in other.tracks]
            )
            words = track.belief.legible if whole and track.is_present else each.words
            given += [(track, word) for word in words if not self._is_told_elsewhere(track, word)]
        for track, estimate in given:
            yield self._word(track, estimate)
        if given:
            is_whole = len(given) < sum(len(track.told) for track in tracks) and not any(
                t.was_told_open for t in tracks
            )
            texts = (
                [told.text for track in tracks for told in track.told]
                if is_whole
                else [word.text for _, word in given]
            )
            self._lines, self.is_announced = self._lines + 1, False
            yield Line(self._lines - 1, " ".join(texts))
        for track in tracks:
            track.was_told_open = any(track.open)

    def _word(self, track: Track, estimate: WordEstimate) -> Word:
        reading = estimate.best
        word = Word(
            estimate.text,
            float(estimate.confidence),
            reading.box,
            self._lines,
            estimate.fixations,
            reading.word.predicted,
            reading.word.novel,
            track.block or 0,
            reading.time,
        )
        self.scene.append((word, track, estimate.place))
        self.first_word = self.first_word if self.words else word
        self.words += 1
        return word

    def _clear_what_is_replaced(self, tracks: list[Track], revised: list[Track]) -> None:
        """Text that went as this came, or that lay where this does, is gone. A scene may end so."""
        born_at, replaced = min(track.born_at for track in tracks), bool(revised)
        for old in [old for old in self._tracker.tracks if old.told and not old.is_present]:
            at_once = old.motion != "moving" and born_at in (old.missing_since, old.doubted_at)
            if old not in tracks and (at_once or any(old.lies_on(track) for track in tracks)):
                if at_once and not old.retired:
                    for track in tracks:
                        track.block = (
                            old.block if track.block is None and old.lies_on(track) else track.block
                        )
                self.blocks.remove(old)
                self._tracker.drop(old)
                replaced = True
        standing = (t for t in self._tracker.tracks if t.told and t.is_present and not t.change)
        if (replaced or self.blocks.has_emptied) and not any(standing):
            self.scene.clear()
            self.words = self._lines = 0
        self.blocks.has_emptied = False

    def _is_told_elsewhere(self, track: Track, word: WordEstimate) -> bool:
        """Whether the print is on another track too, as where two pieces of a line overlap."""
        middle, text = track.rays(np.r_[sum(word.place) / 2]), letters([word.text])
        for other in self._tracker.tracks:
            for told in other.told if other is not track and other.is_present else ():
                if text in letters([told.text]) and other.holds(
                    middle, told.place, track.angular_height
                ):
                    if (
                        track.born_at != other.born_at
                        or other.block in self.blocks.reported
                        or any(own is other for _, own, _ in self.scene)
                    ):
                        track.told = [each for each in track.told if each.place != word.place]
                        return True
        return False
