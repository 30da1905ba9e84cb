"""The non-myopic plan of the paper's second footnote: the least expected cost for a whole word."""

import numpy as np

from gaze_reader.arrays import Ints
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.lexical_map import CERTAIN
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.planning.entropy import EntropyPlanner

MAX_WORDS = 1000


class OptimalPlanner(EntropyPlanner):
    """Searches every sequence of gazes, and weighs each word by its count."""

    def __init__(
        self,
        lexicon: Lexicon,
        threshold: float = CERTAIN,
        wary: bool = True,
        saccade_cost: float = 0.0,
    ) -> None:
        if len(lexicon) > MAX_WORDS:
            raise GazeReaderError(
                f"the optimal plan takes at most {MAX_WORDS:,} words, not {len(lexicon):,}; "
                "the entropy planner comes close"
            )
        super().__init__(lexicon, threshold, wary, saccade_cost)
        self._rows: list[list[int]] = self.letters.tolist()
        self._counts: list[float] = lexicon.counts.tolist()
        self._solved: dict[tuple[tuple[int, ...], int], tuple[float, int]] = {}

    def choose(self, candidates: Ints, origin: int) -> int:
        return self._best(tuple(candidates.tolist()), origin)[1]

    def _best(self, candidates: tuple[int, ...], origin: int) -> tuple[float, int]:
        """The least total of count times cost that tells `candidates` apart, and its first cell."""
        key = (candidates, origin if self.saccade_cost else 0)
        if key in self._solved:
            return self._solved[key]
        mass = sum(self._counts[word] for word in candidates)
        best = (np.inf, 0)
        for cell, cost in enumerate(self.cost(origin, np.arange(len(self._rows))).tolist()):
            groups: dict[int, list[int]] = {}
            for word in candidates:
                groups.setdefault(self._rows[cell][word], []).append(word)
            if len(groups) == 1:
                continue
            total = mass * cost
            for group in groups.values():
                if len(group) > 1 and total < best[0]:
                    total += self._best(tuple(group), cell)[0]
            best = min(best, (total, cell))
        self._solved[key] = best
        return best
