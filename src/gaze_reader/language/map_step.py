"""The learning step of the paper's map, compiled. docs/ferro.md has the equations.

Clipping at zero leaves a node few incoming connections, so each node keeps a short list of them.
"""

from typing import NamedTuple

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.language.compilation import compiled
from gaze_reader.language.letter_code import CODE_SIZE
from gaze_reader.language.map_fixed import TIED

# Spatial weights and codes are held one higher than they are. Distances stay the same, and a
# weight on its way to 0 never becomes a denormal number, which would be many times slower.
OFFSET = np.float32(1)

# Connections are summed this many at a time, so the unused slots of a list must hold zeros.
_LANES = 4


class Synapses(NamedTuple):
    """What learning changes. Node i hears from `sources[i, :used[i]]` through `strengths`."""

    spatial: Floats  # (code size, nodes)
    sources: Ints
    strengths: Floats
    used: Ints

    @classmethod
    def from_weights(cls, spatial: Floats, temporal: Floats) -> "Synapses":
        """From the paper's w (nodes, code size) and m (to, from)."""
        nodes = len(temporal)
        padding = ((0, 0), (0, _LANES))
        return cls(
            np.ascontiguousarray(spatial.T + OFFSET, np.float32),
            np.pad(np.tile(np.arange(nodes, dtype=np.uint16), (nodes, 1)), padding),
            np.pad(temporal.astype(np.float32), padding),
            np.full(nodes, nodes, np.uint16),
        )

    def weights(self) -> tuple[Floats, Floats]:
        """The paper's w and m."""
        nodes, slots = np.nonzero(np.arange(self.sources.shape[1]) < self.used[:, None])
        temporal = np.zeros((len(self.used),) * 2, np.float32)
        temporal[nodes, self.sources[nodes, slots]] = self.strengths[nodes, slots]
        return self.spatial.T - OFFSET, temporal


class Rates(NamedTuple):
    """One epoch's learning rates by offset on the grid, with the winner at the centre."""

    spatial: Floats
    temporal: Floats
    outside: Floats  # of the third temporal rule
    beta: np.float32


@compiled(nogil=True)
def present(symbols: Ints, codes: Floats, synapses: Synapses, rates: Rates) -> Ints:
    """Show the symbols one by one, learning from each, and return the winners.

    Symbol 0 starts a word, and `codes` includes `OFFSET`.
    """
    nodes = len(synapses.used)
    side = (len(rates.spatial) + 1) // 2
    spatial_reach, temporal_reach = _reach(rates.spatial), _reach(rates.temporal)
    third_rule = rates.outside.any()
    before, now = np.zeros(nodes, np.float32), np.zeros(nodes, np.float32)
    winners = np.empty(len(symbols), np.int64)
    for step, symbol in enumerate(symbols):
        _spatial_activation(codes[symbol], synapses.spatial, now)
        if symbol:
            _add_temporal_activation(synapses, before, now)
        winner = winners[step] = _normalise(now, before)
        _learn_spatial(codes[symbol], synapses.spatial, rates, winner, side, spatial_reach, now)
        if symbol:
            _learn_temporal(synapses, rates, winners[step - 1], winner, side, temporal_reach)
            if third_rule:
                _depress_outside(synapses, rates, winners[step - 1], winner, side)
    return winners


@compiled()
def _reach(rates: Floats) -> int:
    """How many rows from the winner a rate is still above zero."""
    return np.count_nonzero(rates[len(rates) // 2]) // 2  # type: ignore[return-value]


@compiled(fastmath=True)
def _spatial_activation(code: Floats, spatial: Floats, out: Floats) -> None:
    for node in range(len(out)):
        squares = np.float32(0)
        for cell in range(CODE_SIZE):
            difference = code[cell] - spatial[cell, node]
            squares += difference * difference
        out[node] = np.float32(CODE_SIZE**0.5) - np.sqrt(squares)


@compiled(fastmath=True)
def _add_temporal_activation(synapses: Synapses, before: Floats, out: Floats) -> None:
    _, sources, strengths, used = synapses
    for node in range(len(out)):
        total, first = out[node], np.uint64(0)
        while first < used[node]:
            for lane in range(_LANES):
                slot = first + np.uint64(lane)
                total += strengths[node, slot] * before[sources[node, slot]]
            first += np.uint64(_LANES)
        out[node] = total


@compiled(fastmath=True)
def _normalise(activation: Floats, out: Floats) -> int:
    best = activation[0]
    for node in range(len(activation)):
        if activation[node] > best:
            best = activation[node]
    scale = np.float32(1) / best
    for node in range(len(activation)):
        out[node] = activation[node] * scale
    winner = 0
    while out[winner] < np.float32(TIED):
        winner += 1
    return winner


@compiled(fastmath=True)
def _learn_spatial(
    code: Floats, spatial: Floats, rates: Rates, winner: int, side: int, reach: int, gains: Floats
) -> None:
    row, column = divmod(winner, side)
    top, bottom = max(row - reach, 0), min(row + reach + 1, side)
    for y in range(top, bottom):
        for x in range(side):
            gains[y * side + x] = rates.spatial[y - row + side - 1, x - column + side - 1]
    # One unbroken run of nodes, for the sake of vector instructions.
    run = gains[top * side : bottom * side]
    for cell in range(len(code)):
        value, weights = code[cell], spatial[cell, top * side : bottom * side]
        for node in range(len(run)):
            weights[node] += run[node] * (value - weights[node])


@compiled(fastmath=True)
def _learn_temporal(
    synapses: Synapses, rates: Rates, previous: int, winner: int, side: int, reach: int
) -> None:
    """Near the winner, strengthen the connection from `previous` and weaken all the others."""
    _, sources, strengths, used = synapses
    row, column = divmod(winner, side)
    one = np.float32(1)
    for y in range(max(row - reach, 0), min(row + reach + 1, side)):
        for x in range(max(column - reach, 0), min(column + reach + 1, side)):
            rate = rates.temporal[y - row + side - 1, x - column + side - 1]
            if rate == 0:
                continue
            node, kept, from_previous = np.uint64(y * side + x), np.uint64(0), np.float32(0)
            for slot in range(np.uint64(used[node])):
                source, strength = sources[node, slot], strengths[node, slot]
                from_previous = strength if source == previous else from_previous
                strength -= rate * (strength + rates.beta)
                strengths[node, slot] = 0
                sources[node, kept], strengths[node, kept] = source, strength
                kept += np.uint64((strength > 0) & (source != previous))
            sources[node, kept] = previous
            from_previous += rate * (one - from_previous + rates.beta)
            strengths[node, kept] = min(from_previous, one)
            used[node] = kept + np.uint64(1)


@compiled(fastmath=True)
def _depress_outside(
    synapses: Synapses, rates: Rates, previous: int, winner: int, side: int
) -> None:
    """The third rule: weaken the connections from `previous` to nodes far from the winner."""
    _, sources, strengths, used = synapses
    row, column = divmod(winner, side)
    for node in range(len(used)):
        for slot in range(used[node]):
            if sources[node, slot] == previous:
                y, x = divmod(node, side)
                rate = rates.outside[y - row + side - 1, x - column + side - 1]
                strength = strengths[node, slot]
                strengths[node, slot] = max(strength - rate * (strength + rates.beta), 0)
                break
