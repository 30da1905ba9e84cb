"""The paper's map once trained: a square of nodes, all of which respond to every letter."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.language.letter_code import END, START, letter_codes
from gaze_reader.language.lexical_map import Expectation, LexicalMap

TIED = 0.99999
"""The first node with this output wins. Twin nodes are common, and rounding must not pick one of
them in training and the other in reading."""


class FixedMap(LexicalMap):
    """A THSOM or T²HSOM with learning turned off.

    `spatial` is the paper's w (nodes, code size) and `temporal` its m (to, from). `live` marks the
    nodes that still win for some letter: the others keep stale connections, which are ignored.
    """

    def __init__(
        self, symbols: Sequence[str], codes: Floats, spatial: Floats, temporal: Floats, live: Ints
    ) -> None:
        self.symbols, self.codes = tuple(symbols), codes
        self.spatial, self.temporal, self.live = spatial, temporal, live
        self.side = round(len(spatial) ** 0.5)
        self._matches = {
            symbol: self._match(code) for symbol, code in zip(symbols, codes, strict=True)
        }
        nearest = np.argmax(list(self._matches.values()), axis=0)
        self.labels = [self.symbols[index] for index in nearest]
        self._targets, self._sources = np.nonzero(temporal)
        self._strengths = temporal[self._targets, self._sources]
        self._output = lru_cache(4096)(self._compute_output)
        self._expectation = lru_cache(None)(self._compute_expectation)

    def pruned(self, words: Iterable[str]) -> "FixedMap":
        """This map, in which the live nodes are those that win somewhere in `words`."""
        live = np.zeros(len(self.spatial), bool)
        for word in words:
            live[self.winners(word)] = True
        return FixedMap(self.symbols, self.codes, self.spatial, self.temporal, live)

    def outgoing(self, node: int) -> Floats:
        """P(node → i) for every node i; all zero if no connection leads to a live node."""
        strengths = self.temporal[:, node].astype(float) * self.live
        return strengths / (strengths.sum() or 1.0)

    def expect(self, prefix: str) -> Expectation:
        return self._expectation(_winner(self._output(prefix)))

    def winners(self, word: str) -> list[int]:
        outputs = [self._output(word[:length]) for length in range(len(word) + 1)]
        return [_winner(output) for output in (*outputs, self._respond(END, outputs[-1]))]

    def transitions(self, word: str) -> list[float]:
        winners = self.winners(word)
        return [
            float(self.outgoing(before)[after]) if self.labels[after] == symbol else 0.0
            for before, after, symbol in zip(winners, winners[1:], [*word, END], strict=False)
        ]

    def activity(self, prefix: str) -> Floats:
        return self._output(prefix).reshape(self.side, self.side).copy()

    def _match(self, code: Floats) -> Floats:
        return np.sqrt(len(code)) - np.linalg.norm(self.spatial - code, axis=1)

    def _compute_output(self, prefix: str) -> Floats:
        if not prefix:
            return self._respond(START, np.zeros(len(self.spatial)))
        return self._respond(prefix[-1], self._output(prefix[:-1]))

    def _respond(self, symbol: str, before: Floats) -> Floats:
        match = self._matches.get(symbol)
        if match is None:
            match = self._match(letter_codes([symbol], self.codes)[0])
        heard = self._strengths * before[self._sources]
        activation = match + np.bincount(self._targets, heard, len(match))
        return activation / activation.max()

    def _compute_expectation(self, node: int) -> Expectation:
        outgoing = self.outgoing(node)
        possible: dict[str, float] = {}
        for target in np.flatnonzero(outgoing):
            label = self.labels[target]
            possible[label] = possible.get(label, 0.0) + float(outgoing[target])
        best = int(outgoing.argmax())
        if not possible or self.labels[best] == START:
            return Expectation.among({})
        return Expectation(self.labels[best], float(outgoing[best]), possible)


def _winner(output: Floats) -> int:
    return int(np.argmax(output >= TIED))
