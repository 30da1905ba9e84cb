"""Blocks: the tracks that belong together, under one id for as long as they last."""

from collections.abc import Iterator
from math import prod

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.reading.events import TextBlock
from gaze_reader.reading.gaze import Gaze
from gaze_reader.tracking.track import Track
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
            alike = (
                n.block
                for n in neighbours
                if n.block is not None
                and n.is_present >= track.is_present
                and bool(n.told) == bool(track.told)
            )
            track.block = next(alike, None)
            if track.block is None:
                track.block = next(self._ids)
        if track.block is not None:
            self._stale.add(track.block)

    def remove(self, track: Track) -> None:
        if track.block is not None:
            self._stale.add(track.block)

    def present(self, tracker: Tracker) -> list[TextBlock]:
        tracks = (track for row in tracker.rows for track in row.tracks)
        blocks = dict.fromkeys(t.block for t in tracks if t.is_there)
        return [self.reported[block] for block in blocks if block in self.reported]

    def is_waiting(self, tracks: list[Track]) -> bool:
        """Whether time alone may make one of them gone."""
        return any(self._is_vanishing(track) and track not in self._gone for track in tracks)

    def reports(self, tracker: Tracker, held: set[int], now: float) -> Iterator[TextBlock]:
        """The blocks that have changed, except those with lines in a group that is `held`."""
        gone = {
            track
            for track in tracker.tracks
            if track.missing_since is not None
            and (
                track in self._gone
                or self._is_vanishing(track)
                and now - track.missing_since > GONE_SECONDS
            )
        }
        remembered = {track.block for track in tracker.tracks}
        changed = (gone ^ self._gone) & set(tracker.tracks)
        self._stale |= {track.block for track in changed if track.block is not None}
        self._stale |= {t.block for t in tracker.merged if t.block is not None}
        tracker.merged.clear()
        self._gone = gone
        waiting = {track.block for row in tracker.rows if row.group in held for track in row.tracks}
        for block in sorted(self._stale - waiting):
            self._stale.remove(block)
            rows = [
                [t for t in row.tracks if t.block == block and t not in gone]
                for row in tracker.rows
            ]
            if record := self._revised(block, [row for row in rows if row]):
                self.reported[block] = record
                self.has_emptied |= record.state == "gone"
                yield record
        for block in self.reported.keys() - remembered - self._stale:
            del self.reported[block]

    @staticmethod
    def _is_vanishing(track: Track) -> bool:
        looked_for = track.in_view and (track.motion != "moving" or not any(track.open))
        return track.block is not None and track.missing_since is not None and looked_for

    def _revised(self, block: int, rows: list[list[Track]]) -> TextBlock | None:
        last = self.reported.get(block)
        if not rows:
            return last.gone() if last and last.state != "gone" else None
        tracks = [track for row in rows for track in row]
        lines = (" ".join(word.text for track in row for word in track.told) for row in rows)
        text = "\n".join(filter(None, lines))
        is_read = bool(text) and not any(track.is_told_in_part for track in tracks)
        if last and (last.text, last.state == "read", last.state == "gone") == (
            text,
            is_read,
            False,
        ):
            return None
        confidence = prod(word.confidence for track in tracks for word in track.told)
        if any(len(track.belief.words) > len(track.told) or not track.told for track in tracks):
            confidence *= PARTLY_READ
        best = max(tracks, key=lambda track: track.best.time)
        onto = best.best.warp @ np.linalg.inv(best.warp)
        rays = [
            track.outline(track.extent if track.is_told_in_part else track.trusted or track.extent)
            @ onto.T
            for track in tracks
        ]
        corners = _rectangle([best.best.camera.pixels(each) for each in rays])
        x, y, z = self._gaze.true_rays(best.best.camera.rays(corners.mean(axis=0))).tolist()
        return TextBlock(
            block,
            last.revision + 1 if last else 0,
            "read" if is_read else "unreadable",
            text,
            float(confidence * is_read),
            best.best.time,
            tuple((round(x, 1), round(y, 1)) for x, y in corners.tolist()),
            (x, y, z),
        )


def _rectangle(outlines: list[Floats]) -> Floats:
    """Around lines' outlines and square to them, clockwise from the text's own top left."""
    forward = sum(outline[len(outline) // 2 - 1] - outline[0] for outline in outlines)
    forward = forward / max(np.hypot(*forward), 1e-9)
    axes = np.array([forward, forward[::-1] * (-1, 1)])
    points = np.vstack(outlines) @ axes.T
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ axes
