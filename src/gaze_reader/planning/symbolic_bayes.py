"""The rule of the bayes planner on symbols, where a look is exact and the periphery is simple."""

import numpy as np

from gaze_reader.arrays import Ints
from gaze_reader.language.letter_code import END
from gaze_reader.planning.entropy import BEFORE_WORD, EntropyPlanner, Looks


class SymbolicBayesPlanner(EntropyPlanner):
    """Fixates the most bits for the cost, after a free glance that shows the word's length."""

    def glance(self, word: str) -> dict[int, str]:
        return {len(word): END}

    def _fitting(self, looks: Looks) -> Ints:
        if len(looks) == 1:
            return np.flatnonzero(self._lengths == looks[0][0])
        return super()._fitting(looks)

    def _origin(self, looks: Looks) -> int:
        return looks[-1][0] if len(looks) > 1 else BEFORE_WORD
