"""Blocks: the tracks that belong together, under one id for as long as they last."""

from collections.abc import Iterator
from math import prod

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.reading.events import BlockState, TextBlock
from gaze_reader.reading.gaze import Gaze
from gaze_reader.tracking.track import LONE_LETTER, Track
from gaze_reader.tracking.tracker import Tracker

# Print that has been missing for this long is gone, and not just passed over by something.
GONE_SECONDS = 1.5
# The chance that a text is right, though some print in it was not made out.
PARTLY_READ = 0.3


class Blocks:
    """`reported` has the latest record of each block that is remembered."""

    def __init__(self, ids: Iterator[int], gaze: Gaze) -> None:
        self._ids, self._gaze = ids, gaze
        self.reported: dict[int, TextBlock] = {}
        self.has_emptied = False
        self._stale: set[int] = set()
        self._gone: set[Track] = set()

    def include(self, track: Track, neighbours: list[Track]) -> None:
        """Print that was not made out is kept apart from print that was."""
        if track.block is None and (track.told or track.is_print):
            for other in neighbours:
                is_alike = bool(other.told) == bool(track.told)
                is_there = other.is_present or (other.is_covered and other.is_adrift)
                if other.block is not None and is_alike and is_there >= track.is_present:
                    track.block = other.block
                    break
            else:
                track.block = next(self._ids)
        self.note_change(track)

    def note_change(self, track: Track) -> None:
        if track.block is not None:
            self._stale.add(track.block)

    def present(self, tracker: Tracker) -> list[TextBlock]:
        tracks = (track for row in tracker.rows for track in row.tracks)
        blocks = dict.fromkeys(t.block for t in tracks if t.is_there)
        return [self.reported[block] for block in blocks if block in self.reported]

    def is_waiting(self, tracks: list[Track]) -> bool:
        """Whether time alone may make one of them gone."""
        return any(_is_vanishing(track) and track not in self._gone for track in tracks)

    def reports(self, tracker: Tracker, held: set[int], now: float) -> Iterator[TextBlock]:
        """The blocks that have changed, except those with lines in a group that is `held`."""
        gone = {track for track in tracker.tracks if self._is_gone(track, now)}
        for track in [*(gone ^ self._gone).intersection(tracker.tracks), *tracker.merged]:
            self.note_change(track)
        tracker.merged.clear()
        self._gone = gone
        waiting = {track.block for row in tracker.rows if row.group in held for track in row.tracks}
        for block in sorted(self._stale - waiting):
            self._stale.remove(block)
            own = {track for track in tracker.tracks if track.block == block} - gone
            rows = [[track for track in row.tracks if track in own] for row in tracker.rows]
            if record := self._revised(block, [row for row in rows if row]):
                self.reported[block] = record
                self.has_emptied |= record.state == "gone"
                yield record
        remembered = {track.block for track in tracker.tracks} | self._stale
        self.reported = {id_: each for id_, each in self.reported.items() if id_ in remembered}

    def _is_gone(self, track: Track, now: float) -> bool:
        if track.missing_since is None:
            return False
        is_overdue = now - track.missing_since > GONE_SECONDS
        return track in self._gone or (is_overdue and _is_vanishing(track))

    def _revised(self, block: int, rows: list[list[Track]]) -> TextBlock | None:
        last = self.reported.get(block)
        if not rows:
            return last.gone() if last and last.state != "gone" else None
        tracks = [track for row in rows for track in row]
        lines = (" ".join(word.text for track in row for word in track.told) for row in rows)
        text = "\n".join(filter(None, lines))
        is_read = bool(text) and not any(track.is_told_in_part for track in tracks)
        state: BlockState = "read" if is_read else "unreadable"
        if last and (last.text, last.state) == (text, state):
            return None
        confidence = prod(word.confidence for track in tracks for word in track.told)
        if any(len(track.belief.words) > len(track.told) or not track.told for track in tracks):
            confidence *= PARTLY_READ
        if all(track.is_lone_letter for track in tracks):
            confidence *= LONE_LETTER
        latest = max(tracks, key=lambda track: track.best.time)
        sighting, to_its_rays = latest.best, np.linalg.inv(latest.warp).T
        corners = _rectangle([sighting.pixels(_outline(track) @ to_its_rays) for track in tracks])
        x, y, z = self._gaze.true_rays(sighting.camera.rays(corners.mean(axis=0))).tolist()
        return TextBlock(
            block,
            last.revision + 1 if last else 0,
            state,
            text,
            float(confidence * is_read),
            sighting.time,
            tuple((round(x, 1), round(y, 1)) for x, y in corners.tolist()),
            (x, y, z),
        )


def _is_vanishing(track: Track) -> bool:
    """Whether it is missing from a place that is in view, and known well enough to be sure."""
    is_place_known = not any(track.open) and track.reckoning.drift < track.angular_height
    looked_for = track.in_view and (track.motion != "moving" or is_place_known)
    return track.block is not None and track.missing_since is not None and looked_for


def _outline(track: Track) -> Floats:
    return track.outline(track.extent if track.is_told_in_part else track.trusted or track.extent)


def _rectangle(outlines: list[Floats]) -> Floats:
    """Around lines' outlines and square to them, clockwise from the text's own top left."""
    forward = np.sum([outline[len(outline) // 2 - 1] - outline[0] for outline in outlines], axis=0)
    forward = forward / max(np.hypot(*forward), 1e-9)
    axes = np.array([forward, forward[::-1] * (-1, 1)])
    points = np.vstack(outlines) @ axes.T
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ axes
