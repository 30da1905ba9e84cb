"""Tracks in reading order, and grouped into signs and paragraphs."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.detection.order import reading_order
from gaze_reader.geometry.chart import Chart
from gaze_reader.geometry.kinematics import rolled
from gaze_reader.geometry.lines import TextLine
from gaze_reader.tracking.track import Track

# In heights of the lower print: the widest gaps between the lines of a block, and within a line.
LINE_GAP, WORD_GAP = 0.8, 1.5
HEIGHT_RATIO = 2.8
_POINTS = 7
_FOCAL = 600.0


class Row(NamedTuple):
    """The tracks of one printed line. Rows of one `group` stand together."""

    tracks: list[Track]
    group: int


def lay_out(tracks: list[Track], roll: float) -> list[Row]:
    """Each group is ordered alone, since signs that stand apart may slant differently."""
    clutter = [track for track in tracks if track.is_clutter]
    tracks = [track for track in tracks if not track.is_clutter]
    lines = _on_one_page(tracks, roll) if tracks else []
    groups, rows = _groups(lines), []
    for group, members in _runs(lines, groups):
        for row in reading_order([lines[index] for index in members]):
            pieces = _split_at_gaps([members[index] for index in row], lines)
            rows += [Row([tracks[index] for index in piece], group) for piece in pieces]
    return rows + [Row([track], len(lines) + index) for index, track in enumerate(clutter)]


def _runs(lines: list[TextLine], groups: list[int]) -> list[tuple[int, list[int]]]:
    """The groups in order. One is cut in two only by a column, as that under a title may be."""
    rows = reading_order(lines) if len(set(groups)) > 1 else [list(range(len(lines)))]
    order = [(groups[index], number, index) for number, row in enumerate(rows) for index in row]
    runs: list[tuple[int, list[int]]] = []
    unfinished: dict[int, list[int]] = {}
    for group, run in groupby(order, key=lambda each: each[0]):
        _, numbers, members = zip(*run, strict=True)
        if len(set(numbers)) > 2:
            unfinished = {group: unfinished[group]} if group in unfinished else {}
        if group not in unfinished:
            runs.append((group, unfinished.setdefault(group, [])))
        unfinished[group] += members
    return runs


def with_absent(rows: list[Row], earlier: list[Row], absent: set[Track]) -> list[Row]:
    """Tracks that are hidden or out of view keep the places that they had among the others."""
    rows = [Row(list(row.tracks), row.group) for row in rows]
    row_of = {track: row for row in rows for track in row.tracks}
    spare, departed = max((row.group for row in rows), default=0) + 1, 0
    for index, old in enumerate(earlier):
        own = [track for track in old.tracks if track in absent]
        if not own:
            continue
        if row := next((row_of[track] for track in old.tracks if track in row_of), None):
            for track in own:
                row.tracks.insert(old.tracks.index(track), track)
        else:
            mates = [
                (at > index, abs(at - index), track)
                for at, other in enumerate(earlier)
                for track in other.tracks
                if other.group == old.group and track in row_of
            ]
            if mates:
                is_below, _, mate = min(mates, key=lambda each: each[:2])
                row = Row(own, row_of[mate].group)
                rows.insert(rows.index(row_of[mate]) + (not is_below), row)
            else:
                rows.insert(departed, row := Row(own, spare + index))
                departed += 1
        row_of |= dict.fromkeys(own, row)
    return rows


def chart_around(rays: Floats, roll: float) -> Floats:
    """The rotation that turns rays so that their middle is ahead, and the camera upright."""
    upright = rolled(roll)
    turned = rays / np.linalg.norm(rays, axis=1, keepdims=True) @ upright.T
    ahead = turned.min(axis=0) + turned.max(axis=0) + (0, 0, 1e-6)
    ahead /= np.linalg.norm(ahead)
    right = np.cross((0, 1, 1e-6), ahead)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(ahead, right), ahead]) @ upright


def _on_one_page(tracks: list[Track], roll: float) -> list[TextLine]:
    whole = [track.placement.line for track in tracks if track.placement and track.is_all_in_view]
    if len(whole) == len(tracks) and not roll:
        return whole
    turn, chart = chart_around(np.vstack([track.probes for track in tracks]), roll), Chart(_FOCAL)
    lines = []
    for track in tracks:
        places = np.linspace(*track.extent, _POINTS)
        tops, bottoms = (chart.points(track.rays(places, side) @ turn.T) for side in (-0.5, 0.5))
        lines.append(TextLine.along_edges(tops, bottoms, track.score))
    return lines


def _split_at_gaps(row: list[int], lines: list[TextLine]) -> list[list[int]]:
    pieces = [row[:1]]
    for before, after in zip(row, row[1:], strict=False):
        first, second = lines[before], lines[after]
        low, high = sorted((first.height, second.height))
        gap = first.along(second.spine[0]) - first.length
        if gap > WORD_GAP * low or high > HEIGHT_RATIO * low:
            pieces.append([])
        pieces[-1].append(after)
    return pieces


def _groups(lines: list[TextLine]) -> list[int]:
    """A number for each line, the same for those that lie above or just beside one another."""
    groups, heights = np.arange(len(lines)), np.array([line.height for line in lines])
    points = np.array([line.at(np.linspace(0, line.length, _POINTS)) for line in lines])
    for index, line in enumerate(lines if len(lines) > 1 else []):
        lower, higher = np.minimum(heights, line.height), np.maximum(heights, line.height)
        reach = (lower + higher) / 2 + LINE_GAP * lower
        low, high = points[index].min(axis=0), points[index].max(axis=0)
        margin = (reach + WORD_GAP * lower)[:, None]
        near = ((points.min(axis=1) < high + margin) & (points.max(axis=1) > low - margin)).all(1)
        near &= (groups != groups[index]) & (higher < HEIGHT_RATIO * lower)
        if near.any():
            offsets = line.offsets(points[near].reshape(-1, 2))
            along, apart = (each.reshape(-1, _POINTS) for each in offsets)
            beyond = np.abs(along - line.length / 2) - line.length / 2
            stacked = (beyond < 0) & (apart < reach[near, None])
            beside = (beyond < WORD_GAP * lower[near, None]) & (apart < lower[near, None] / 2)
            groups[np.isin(groups, groups[near][(stacked | beside).any(axis=1)])] = groups[index]
    return groups.tolist()
