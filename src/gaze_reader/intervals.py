"""Stretches of a number line, each a start and an end."""

from collections.abc import Iterable
from typing import TypeAlias

Interval: TypeAlias = tuple[float, float]


def length(interval: Interval) -> float:
    return interval[1] - interval[0]


def shared(*intervals: Interval) -> Interval:
    """Its length is negative if they share nothing."""
    starts, ends = zip(*intervals, strict=True)
    return max(starts), min(ends)


def hull(intervals: Iterable[Interval]) -> Interval:
    starts, ends = zip(*intervals, strict=True)
    return min(starts), max(ends)


def grown(interval: Interval, margin: float) -> Interval:
    return interval[0] - margin, interval[1] + margin


def contains(outer: Interval, inner: Interval) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def overlap(first: Interval, second: Interval) -> bool:
    """Whether they share a good part of the shorter."""
    return length(shared(first, second)) > 0.4 * min(length(first), length(second))


def united(intervals: Iterable[Interval], bridge: float = 0.0) -> list[Interval]:
    joined: list[Interval] = []
    for start, end in sorted(intervals):
        if joined and start <= joined[-1][1] + bridge:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def without(whole: Interval, parts: list[Interval]) -> list[Interval]:
    """What is left of an interval once `parts`, which are `united`, are taken out."""
    edges = [whole[0], *(edge for part in parts for edge in part), whole[1]]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    clipped = ((max(start, whole[0]), min(end, whole[1])) for start, end in pairs)
    return [(start, end) for start, end in clipped if start < end]
