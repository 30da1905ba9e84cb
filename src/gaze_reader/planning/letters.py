"""What the planners with no periphery share: noticing an unknown word, and spelling it out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from itertools import count, groupby
from math import prod

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.letter_code import END
from gaze_reader.planning.planner import Guess, SeenLetters
from gaze_reader.planning.rivals import Rivals

UNKNOWN_ODDS = 0.1
"""The odds that a word is unknown, until the text shows otherwise."""

# The chance that a cell of an unknown word passes for a known word's.
_CHANCE_MATCH = {**dict.fromkeys("aeiou", 0.3), **dict.fromkeys("lnrst", 0.13), END: 0.2}
_CHANCE_MATCH_OF_OTHERS = 0.07

# The odds against a guess that are let pass: from any unknown word, and from named rivals.
_MOST_DOUBT = 0.02
_MOST_RIVALRY = 5e-4

# Words share whole stems and endings, so matching those says little of the letters between them:
# mangiamo is mettiamo with one stretch changed. This is the chance of that for a lone letter.
_CHANCE_OF_RELATIVE = 0.03
_LONGEST_UNSEEN = 2


class LetterPlanner(ABC):
    """A planner that sees one letter at a time, and takes for granted those it can predict.

    The paper's planners assume that every word is in the lexicon. A `wary` one does not: it
    spot-checks what it skipped, and reads all of a word whose letters fit no known word.
    """

    rivals: Rivals | None = None
    """A wider vocabulary than the planner's own, which shows what to spot-check."""

    unknown_odds = UNKNOWN_ODDS

    def __init__(self, threshold: float, vocabulary: int, wary: bool) -> None:
        self.threshold, self.vocabulary, self.wary = _checked(threshold), vocabulary, wary

    def at_threshold(self, threshold: float) -> "LetterPlanner":
        changed = copy(self)
        changed.threshold = _checked(threshold)
        return changed

    def expecting_unknown(self, odds: float) -> "LetterPlanner":
        """This planner for a text in which there are `odds` unknown words to each known one."""
        changed = copy(self)
        changed.unknown_odds = odds
        return changed

    @abstractmethod
    def propose(self, seen: SeenLetters, threshold: float) -> int | Guess | None:
        """The paper's next step, or None if the seen letters contradict what is known.

        It takes for granted whatever is more probable than `threshold`.
        """

    @abstractmethod
    def strongest_error(self, word: str) -> float:
        """The threshold below which the paper's planner would misread `word`."""

    def glance(self, word: str) -> dict[int, str]:
        """The cells of a word of symbols that the planner sees without fixating them."""
        return {}

    def knows(self, word: str) -> bool:
        """Whether the whole of `word`, in normal form, fits what the planner expects."""
        return self.propose(dict(enumerate([*word, END])), self.threshold) is not None

    def likeliest(self, seen: SeenLetters) -> Guess | None:
        """The word that the planner would answer with, if it could look no further."""
        step = self.propose(seen, 0.0)
        return step if isinstance(step, Guess) else None

    def plan(self, belief: SeenLetters) -> int | Guess:
        step = self.propose(belief, self.threshold)
        if step is None:
            return spell_out(belief)
        return self._check(step, belief) if self.wary and isinstance(step, Guess) else step

    def _check(self, guess: Guess, seen: SeenLetters) -> int | Guess:
        end = len(guess.text)
        if end not in seen:
            return end
        if not guess.predicted:
            return Guess(guess.text, 1.0)
        # A word's unknown relatives mostly differ from it in the ending.
        if end - 1 in guess.predicted:
            return end - 1
        least_share = _MOST_RIVALRY / self.unknown_odds / max(self.vocabulary, 1)
        if self.rivals and (cell := self.rivals.telling_cell(guess, least_share)) is not None:
            return cell
        runs = _runs(guess.predicted)
        if len(longest := max(runs, key=len)) > _LONGEST_UNSEEN:
            return longest[len(longest) // 2]
        chances = [
            _CHANCE_MATCH.get(letter, _CHANCE_MATCH_OF_OTHERS) for letter in (*guess.text, END)
        ]
        matched = [cell for cell in range(end + 1) if cell in seen]
        odds_of_impostor = (
            self.unknown_odds * self.vocabulary * prod(chances[cell] for cell in matched)
        )
        if odds_of_impostor > _MOST_DOUBT:
            # The most telling look is at a rare letter, far from those already seen.
            return max(
                guess.predicted,
                key=lambda cell: min(abs(cell - other) for other in matched) / chances[cell],
            )
        odds_of_relative = (
            self.unknown_odds * _CHANCE_OF_RELATIVE * sum(len(run) ** 2 for run in runs)
        )
        confidence = guess.confidence / (1 + odds_of_impostor + odds_of_relative)
        return Guess(guess.text, confidence, guess.predicted)


def spell_out(seen: SeenLetters) -> int | Guess:
    """The first cell that is still unseen, and at last the seen letters just as they are."""
    last_letter = max((cell for cell, letter in seen.items() if letter != END), default=-1)
    end = next(cell for cell in count() if cell not in seen or cell > last_letter)
    if end not in seen:
        return end
    return Guess("".join(seen[cell] for cell in range(end)), 1.0)


def _runs(cells: Sequence[int]) -> list[list[int]]:
    """Rising numbers, split wherever one is missing."""
    groups = groupby(enumerate(cells), lambda pair: pair[1] - pair[0])
    return [[cell for _, cell in group] for _, group in groups]


def _checked(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise GazeReaderError(f"the threshold is {threshold}; it must be from 0 to 1")
    return threshold
