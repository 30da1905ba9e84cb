"""Algorithm 3 of Ferro et al.: look at the cell that leaves the least expected entropy."""

import math
from functools import lru_cache

import numpy as np

from gaze_reader.arrays import Floats, Ints
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.letter_code import END, alphabet_of
from gaze_reader.language.lexical_map import CERTAIN
from gaze_reader.language.lexicon import MAX_WORD_LENGTH, Lexicon
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.planning.planner import Guess, SeenLetters

BEFORE_WORD = -1
"""The cell from which the first saccade starts."""

Looks = tuple[tuple[int, str], ...]


class EntropyPlanner(LetterPlanner):
    """Stops once a word's probability is above the threshold. It is not told the word's length.

    A gaze costs 1, plus `saccade_cost` for each cell that the eye travels from the last cell seen,
    and the cell chosen is the one that gives the most bits for its cost.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        threshold: float = CERTAIN,
        wary: bool = True,
        saccade_cost: float = 0.0,
    ) -> None:
        super().__init__(threshold, len(lexicon), wary)
        if not 0 <= saccade_cost < math.inf:
            raise GazeReaderError(f"the saccade cost is {saccade_cost}; it must be 0 or more")
        self.lexicon, self.saccade_cost = lexicon, saccade_cost
        alphabet = alphabet_of(lexicon.words)
        self._numbers = {letter: number for number, letter in enumerate(alphabet)}
        self._lengths = np.array([len(word) for word in lexicon.words])
        self.letters = np.full((self._lengths.max() + 1, len(lexicon)), self._numbers[END], "u4")
        points = np.frombuffer("".join(lexicon.words).encode("utf-32-le"), "<u4")
        inside = np.arange(len(self.letters)) < self._lengths[:, None]
        self.letters.T[inside] = 2 + np.searchsorted(list(map(ord, alphabet[2:])), points)
        self._candidates = lru_cache(2**14)(self._fitting)
        self._decision = lru_cache(2**14)(self._decide)

    def propose(self, seen: SeenLetters, threshold: float) -> int | Guess | None:
        if len(seen) > 2 * MAX_WORD_LENGTH:
            return None
        decision = self._decision(tuple(seen.items()))
        if decision is None:
            return None
        word, probability, cell = decision
        if probability > threshold:
            return Guess(word, probability, tuple(i for i in range(len(word)) if i not in seen))
        return cell

    def strongest_error(self, word: str) -> float:
        looks = tuple(self.glance(word).items())
        strongest = 0.0
        while decision := self._decision(looks):
            likeliest, probability, cell = decision
            if likeliest != word:
                strongest = max(strongest, probability)
            if cell is None:
                break
            looks += ((cell, word[cell : cell + 1]),)
        return strongest

    def choose(self, candidates: Ints, origin: int) -> int:
        """The cell to fixate from `origin`, while two or more candidates are left."""
        counts = self.lexicon.counts[candidates]
        letters = self.letters[: self._lengths[candidates].max(), candidates]
        cells, size = np.arange(len(letters)), len(self._numbers)
        bins = (letters + size * cells[:, None]).ravel()
        weights = np.tile(counts / counts.sum(), len(cells))
        shares = np.bincount(bins, weights, size * len(cells)).reshape(-1, size)
        # A look always tells the truth, so the entropy it removes is that of the cell's letter.
        bits = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
        worth = bits.round(12) / self.cost(origin, cells)
        return int(np.where(np.count_nonzero(shares, axis=1) > 1, worth, -1).argmax())

    def cost(self, origin: int, cells: Ints) -> Floats:
        return 1 + self.saccade_cost * np.abs(cells - origin)

    def _decide(self, looks: Looks) -> tuple[str, float, int | None] | None:
        """The likeliest word, its probability, and where to look if it has rivals."""
        candidates = self._candidates(looks)
        if not len(candidates):
            return None
        counts = self.lexicon.counts[candidates]
        return (
            self.lexicon.words[candidates[counts.argmax()]],
            float(counts.max() / counts.sum()),
            self.choose(candidates, self._origin(looks)) if len(candidates) > 1 else None,
        )

    def _origin(self, looks: Looks) -> int:
        return looks[-1][0] if looks else BEFORE_WORD

    def _fitting(self, looks: Looks) -> Ints:
        if not looks:
            return np.arange(len(self.lexicon))
        candidates, (cell, letter) = self._candidates(looks[:-1]), looks[-1]
        found = self.letters[min(cell, len(self.letters) - 1), candidates]
        return candidates[found == self._numbers.get(letter, 0)]
