"""What a line says, from readings of it in many views.

Places on the line are numbers that rise along it and stay the same from view to view.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gaze_reader.belief.cuts import WHOLE
from gaze_reader.belief.steps import HOPELESS, ReadWord
from gaze_reader.intervals import Interval, hull, length, overlap, united, without

SURE = 0.9
"""A word is sure from this confidence on."""

# A reading counts as a witness of its own if it has this share of the best one's weight.
LEAST_SAY = 0.25
MOST_READINGS = 6
SMALL_LETTER = 6.5


class Reading(NamedTuple):
    """`weight` rises with the view's detail. `box` and `time` are of the frame that was read."""

    word: ReadWord
    place: Interval
    weight: float
    box: tuple[int, int, int, int] = (0, 0, 0, 0)
    time: float = 0.0

    @property
    def say(self) -> float:
        """A blurred view spreads its probability, so its own doubt counts against it too."""
        whole = self.word.whole
        return (
            self.weight
            * (0.3 + self.word.confidence)
            * (1 if whole == 1 else 0.1 * whole**2 + 1e-4)
        )


@dataclass(eq=False)
class WordEstimate:
    """The readings of one word, pooled.

    P(text) is the readings' weighted mean, with its odds multiplied by the number that agree.
    """

    readings: list[Reading]
    fixations: int = 0
    best: Reading = field(init=False)
    confidence: float = field(init=False)
    witnesses: int = field(init=False)

    def __post_init__(self) -> None:
        self._pool()

    @property
    def text(self) -> str:
        return self.best.word.text

    @property
    def place(self) -> Interval:
        return self.best.place

    @property
    def is_whole(self) -> bool:
        return self.best.word.whole >= WHOLE

    @property
    def is_made_out(self) -> bool:
        """Poor print is text after all if several views find the same few letters in it."""
        recurs = self.witnesses > 2 and len(set(self.text)) > 3
        credible = any(each.word.credible and each.word.text == self.text for each in self.readings)
        is_a_guess = self.best.word.novel and self.confidence < HOPELESS * self.best.word.whole
        return bool(self.text) and (credible or recurs) and not is_a_guess

    @property
    def is_small(self) -> bool:
        """Whether its best view had so few pixels that it may mislead with no sign of doubt."""
        return self.best.word.letter_pixels < SMALL_LETTER

    def add(self, reading: Reading) -> None:
        self.readings = sorted([*self.readings, reading], key=lambda each: -each.say)
        del self.readings[MOST_READINGS:]
        self.fixations += reading.word.fixations
        self._pool()

    def doubt_by(self, weight: float) -> None:
        """Take in a view that showed no such word here."""
        nothing = replace(self.best.word, text="", confidence=0.0, rivals=(), fixations=0)
        self.add(Reading(nothing, self.place, weight))

    def _pool(self) -> None:
        votes: dict[str, float] = {}
        for reading in self.readings:
            word = reading.word
            for text, probability in ((word.text, word.confidence), *word.rivals):
                votes[text] = votes.get(text, 0.0) + reading.say * probability
        self.best = max(self.readings, key=lambda each: (votes[each.word.text], each.say))
        agreeing = [each.say for each in self.readings if each.word.text == self.text]
        mean = votes[self.text] / sum(each.say for each in self.readings)
        support = sum(agreeing) / max(agreeing)
        self.confidence = support * mean / (support * mean + 1 - mean) * self.best.word.whole
        self.witnesses = sum(say >= LEAST_SAY * max(agreeing) for say in agreeing)


@dataclass(eq=False)
class LineBelief:
    words: list[WordEstimate] = field(default_factory=list)
    examined: list[Interval] = field(default_factory=list)

    @property
    def legible(self) -> list[WordEstimate]:
        """The words that are whole, and were made out."""
        return [word for word in self.words if word.is_made_out and word.is_whole]

    def add(self, span: Interval, readings: list[Reading], weight: float) -> None:
        """Take in what one view showed between two places. Finding no word is evidence too."""
        self.examined = united([*self.examined, span])
        words = []
        for old, new in _overlapping(self.words, readings):
            if len(old) == len(new) == 1:
                old[0].add(new[0])
            elif not new:
                for word in old:
                    if span[0] <= sum(word.place) / 2 <= span[1]:
                        word.doubt_by(weight)
            else:
                old = _better_division(old, new)
            words += old
        self.words = words

    def trim(self, extent: Interval) -> None:
        """The line has turned out not to reach the other words."""
        self.words = [word for word in self.words if overlap(word.place, extent)]

    def unread(self, extent: Interval, shortest: float) -> list[Interval]:
        """The stretches of `extent` that no view has shown whole."""
        gaps = [gap for gap in without(extent, self.examined) if length(gap) > shortest]
        # The best reading of a cut word need not be the one that saw most of it.
        cut = [
            hull(reading.place for reading in word.readings)
            for word in self.words
            if word.best.word.whole < 1
        ]
        return united([*gaps, *cut] if self.examined else [extent], shortest)

    def absorb(self, other: "LineBelief", moved: Callable[[Interval], Interval]) -> None:
        """Take over the words of another piece of this line, whose places are `moved` onto ours."""
        self.examined = united([*self.examined, *map(moved, other.examined)])
        for word in other.words:
            word.readings = [each._replace(place=moved(each.place)) for each in word.readings]
            word._pool()
            if not any(overlap(word.place, own.place) for own in self.words):
                self.words.append(word)
        self.words.sort(key=lambda word: word.place)


def letters(texts: Iterable[str]) -> str:
    """What stays the same when only spaces, case or punctuation are read differently."""
    return "".join(filter(str.isalnum, "".join(texts).casefold()))


def _overlapping(
    words: list[WordEstimate], readings: list[Reading]
) -> list[tuple[list[WordEstimate], list[Reading]]]:
    """Groups, in order, of old and new words that lie on the same print."""
    groups: list[tuple[list[WordEstimate], list[Reading]]] = []
    both: list[WordEstimate | Reading] = [*words, *readings]
    for each in sorted(both, key=lambda each: sum(each.place)):
        old, new = ([], [each]) if isinstance(each, Reading) else ([each], [])
        while groups and any(overlap(each.place, o.place) for o in groups[-1][bool(old)]):
            earlier = groups.pop()
            old, new = earlier[0] + old, earlier[1] + new
        groups.append((old, new))
    return groups


def _better_division(old: list[WordEstimate], new: list[Reading]) -> list[WordEstimate]:
    """Where two views cut the same print into other words, the more convincing one holds."""
    fresh = [WordEstimate([reading], fixations=reading.word.fixations) for reading in new]
    if old and _conviction(old) >= _conviction(fresh):
        if letters(word.text for word in old) != letters(word.text for word in fresh):
            for word in old:
                word.doubt_by(min(each.say for each in new))
        return old
    return fresh


def _conviction(words: list[WordEstimate]) -> float:
    return sum(
        length(word.place) * word.confidence * word.best.say * word.witnesses**0.5 for word in words
    )
