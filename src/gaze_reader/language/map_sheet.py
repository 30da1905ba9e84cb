"""The spatial layer of a growing map: a Kohonen grid whose free cells are recruited as nodes."""

import numpy as np

from gaze_reader.arrays import Floats, Ints

FREE = -1

_FIRST_SIDE = 8
_ORDERING_STEPS = 600
_FULLEST = 0.75
_SAMPLE = 256
_NEIGHBOUR_RATE = 0.5


class Sheet:
    """`weights` is (rows, columns, code size); `owners` holds each cell's node, or `FREE`."""

    def __init__(self, weights: Floats, owners: Ints) -> None:
        self.weights, self.owners = weights, owners
        self._locate_nodes()

    @classmethod
    def ordered(cls, codes: Floats, frequencies: Floats, seed: int) -> "Sheet":
        """A small grid of free cells, on which Kohonen's rule has put similar codes together."""
        random = np.random.default_rng(seed)
        weights = random.random((_FIRST_SIDE, _FIRST_SIDE, codes.shape[1]), dtype=np.float32)
        cells = np.indices(weights.shape[:2]).transpose(1, 2, 0)
        shown = random.choice(len(codes), _ORDERING_STEPS, p=frequencies / frequencies.sum())
        for code, decay in zip(codes[shown], np.geomspace(1, 0.15, len(shown)), strict=True):
            winner = cells.reshape(-1, 2)[np.linalg.norm(weights - code, axis=2).argmin()]
            spread = np.square(cells - winner).sum(axis=2) / (decay * _FIRST_SIDE / 2) ** 2
            weights += decay * np.exp(-spread / 2)[..., None] * (code - weights)
        return cls(weights, np.full(weights.shape[:2], FREE, np.int32))

    def recruit(self, code: Floats, near: int | None = None) -> int:
        """Make a node of the free cell that best matches `code`, among those around node `near`.

        The cell takes on the code, and its free neighbours move towards it.
        """
        if len(self.cells) >= _FULLEST * self.owners.size:
            self._grow()
        rows, columns = self._free_cells(near)
        best = np.square(self.weights[rows, columns] - code).sum(axis=1).argmin()
        cell = int(rows[best]), int(columns[best])
        self.weights[cell], self.owners[cell] = code, len(self.cells)
        self.cells.append(cell)
        around = _window(cell, 1)
        neighbours, free = self.weights[around], self.owners[around] == FREE
        neighbours[free] += _NEIGHBOUR_RATE * (code - neighbours[free])
        return len(self.cells) - 1

    def _free_cells(self, near: int | None) -> tuple[Ints, ...]:
        if near is None:
            # Neighbours are alike, so a sample of a large sheet finds the right area.
            free = np.flatnonzero(self.owners == FREE)
            return np.divmod(free[:: 1 + len(free) // _SAMPLE], self.owners.shape[1])
        radius = 2
        while True:
            down, across = _window(self.cells[near], radius)
            rows, columns = np.nonzero(self.owners[down, across] == FREE)
            if len(rows):
                return rows + down.start, columns + across.start
            radius += radius // 2

    def _grow(self) -> None:
        """Put a line of free cells after each row, or each column, halfway to the next one."""
        axis = int(self.owners.shape[1] <= self.owners.shape[0])
        lines = self.owners.shape[axis]
        following = self.weights.take(np.arange(1, lines + 1), axis, mode="clip")
        added = (slice(None),) * axis + (slice(1, None, 2),)
        halfway = (self.weights + following) / 2
        self.weights, self.owners = self.weights.repeat(2, axis), self.owners.repeat(2, axis)
        self.weights[added], self.owners[added] = halfway, FREE
        self._locate_nodes()

    def _locate_nodes(self) -> None:
        rows, columns = np.nonzero(self.owners != FREE)
        order = np.argsort(self.owners[rows, columns])
        self.cells = list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))


def _window(cell: tuple[int, int], radius: int) -> tuple[slice, slice]:
    row, column = cell
    return (
        slice(max(row - radius, 0), row + radius + 1),
        slice(max(column - radius, 0), column + radius + 1),
    )
