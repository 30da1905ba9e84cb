"""Turns tracks into events: words and lines in reading order, and then their blocks."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from gaze_reader.belief.line import WordEstimate, letters
from gaze_reader.intervals import Interval
from gaze_reader.reading.blocks import Blocks
from gaze_reader.reading.events import Event, Line, SceneRead, Word
from gaze_reader.reading.news import LONGEST_WAIT, is_coming_in, is_final, news_of
from gaze_reader.tracking.layout import Row
from gaze_reader.tracking.track import LONE_LETTER, Track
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
        """All that is final. A track `is_busy` while a look at it is worth taking."""
        held: set[int] = set()
        self.is_waiting = False
        rows, in_order = self._tracker.rows, self._tracker.view.motion != "moving"
        for index, (tracks, group) in enumerate(rows):
            # A reported line that is hidden or gone has no more to say.
            tracks = [t for t in tracks if t.is_present or (t.awaits_report and not t.told)]
            if not any(track.awaits_report or not track.belief.examined for track in tracks):
                continue
            if group not in held and not any(map(is_busy, tracks)) and self._is_ready(tracks, now):
                yield from self._report(Row(tracks, group), rows)
                continue
            self.is_waiting = True
            # A second reading of a reported line keeps no later line waiting.
            if not in_order and all(track.told and not track.change for track in tracks):
                continue
            held.add(group)
            if in_order:
                held.update(later.group for later in rows[index:])
                break
        yield from self.blocks.reports(self._tracker, held, now)

    def scene_read(self) -> Iterator[SceneRead]:
        """Once for each run of news, when nothing is left to look at."""
        if not self.is_announced and not self.is_waiting:
            self.is_announced = True
            yield SceneRead(self.words)

    def _is_ready(self, tracks: list[Track], now: float) -> bool:
        view, first = self._tracker.view, tracks[0]
        if view.is_last:
            return True
        if not all(is_final(track, now) for track in tracks):
            return False
        # Lines above it may still be on their way into the view.
        above = first.rays(first.extent, -LINE_ABOVE)
        if first.motion == "moving" and first.in_view and not view.camera.shows(above).all():
            return now - first.born_at > LONGEST_WAIT or not is_coming_in(first, now)
        return True

    def _report(self, row: Row, rows: list[Row]) -> Iterator[Event]:
        tracks = [track for track in row.tracks if self._tracker.identify(track)]
        tracks = [track for track in tracks if track in self._tracker.tracks]
        news = {track: news_of(track) for track in tracks}
        fresh = [track for track in tracks if news[track].words]
        revised = [track for track in tracks if news[track].revision]
        # When a display changes, the words that stay are part of what it now says.
        was_switched = self._tracker.view.is_sudden and any(track.told for track in tracks)
        says_it_all = bool(revised or (fresh and was_switched))
        if says_it_all or not all(track.told for track in fresh):
            self._clear_what_is_replaced(tracks, bool(revised))
        neighbours = [track for other in rows if other.group == row.group for track in other.tracks]
        given = []
        for track in tracks:
            track.tell(news[track].told, news[track].revision)
            words = track.belief.legible if says_it_all and track.is_present else news[track].words
            own = [word for word in words if not self._is_told_elsewhere(track, word)]
            others = [word.place for word in words if word not in own]
            track.told = [word for word in track.told if word.place not in others]
            if track.told or not others:
                self.blocks.include(track, neighbours)
            given += [(track, word) for word in own]
        for track, estimate in given:
            yield self._word(track, estimate)
        if given:
            yield self._line(tracks, [word.text for _, word in given])
        for track in tracks:
            track.was_told_open = any(track.open)

    def _word(self, track: Track, estimate: WordEstimate) -> Word:
        reading = estimate.best
        word = Word(
            estimate.text,
            float(estimate.confidence) * (LONE_LETTER if track.is_lone_letter else 1),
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

    def _line(self, tracks: list[Track], given: list[str]) -> Line:
        """A correction comes as the whole line, and the rest of a line that was cut comes alone."""
        told = [word.text for track in tracks for word in track.told]
        is_correction = len(given) < len(told) and not any(t.was_told_open for t in tracks)
        self._lines, self.is_announced = self._lines + 1, False
        return Line(self._lines - 1, " ".join(told if is_correction else given))

    def _clear_what_is_replaced(self, tracks: list[Track], is_revised: bool) -> None:
        """Text that went as this came, or that lay where this does, is gone. A scene may end so."""
        born_at, has_replaced = min(track.born_at for track in tracks), is_revised
        absent = [t for t in self._tracker.tracks if t.told and not (t.is_present or t in tracks)]
        for old in absent:
            at_once = old.motion != "moving" and born_at in (old.missing_since, old.doubted_at)
            heirs = [track for track in tracks if old.lies_on(track)]
            if at_once or heirs:
                for heir in heirs if at_once and not old.retired else ():
                    heir.block = old.block if heir.block is None else heir.block
                self.blocks.note_change(old)
                self._tracker.drop(old)
                has_replaced = True
        standing = (t for t in self._tracker.tracks if t.told and t.is_present and not t.change)
        if (has_replaced or self.blocks.has_emptied) and not any(standing):
            self.scene.clear()
            self.words = self._lines = 0
        self.blocks.has_emptied = False

    def _is_told_elsewhere(self, track: Track, word: WordEstimate) -> bool:
        """Whether the print is on another track too, as where two pieces of a line overlap."""
        middle, text = track.rays(np.r_[sum(word.place) / 2]), letters([word.text])
        return any(
            text in letters([told.text])
            and other.holds(middle, told.place, track.angular_height)
            and (track.born_at != other.born_at or self._has_spoken(other))
            for other in self._tracker.tracks
            if other is not track and other.is_present
            for told in other.told
        )

    def _has_spoken(self, track: Track) -> bool:
        return track.block in self.blocks.reported or any(own is track for _, own, _ in self.scene)
