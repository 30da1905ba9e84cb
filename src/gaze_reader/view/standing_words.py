"""The words of a scene that have not been replaced or erased, for showing."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from gaze_reader.reading.events import TextBlock, Word

MOST_WORDS = 5000


class StandingWords:
    """`words` are in reading order, each under its number in the scene, which counts from 1."""

    def __init__(self) -> None:
        self.words: dict[int, Word] = {}

    def add(self, number: int, word: Word) -> None:
        if number <= 1:
            self.words.clear()
        self.words[number] = word
        if len(self.words) > MOST_WORDS:
            del self.words[next(iter(self.words))]

    def revise(self, block: TextBlock) -> list[int]:
        """Put the block's words as it now has them. Returns the numbers of those that went."""
        own = {number: word for number, word in self.words.items() if word.block == block.id}
        kept: dict[int, Word] = {}
        for line in block.text.splitlines() if block.state != "gone" else ():
            kept |= _take(line.split(), own)
        words: dict[int, Word] = {}
        for number, word in self.words.items():
            if word.block != block.id:
                words[number] = word
            elif kept:
                words, kept = words | kept, {}
        self.words = words
        return list(own)


def _take(texts: list[str], words: dict[int, Word]) -> dict[int, Word]:
    """Remove the words that spell a line: from the latest of the lines most like it, if it can."""
    lines = [list(line) for _, line in groupby(words, lambda number: words[number].line)]
    wanted = Counter(texts)

    def likeness(line: list[int]) -> tuple[int, int]:
        return (Counter(words[number].text for number in line) & wanted).total(), line[0]

    pool = [number for line in sorted(lines, key=likeness, reverse=True) for number in line]
    taken = {}
    for text in texts:
        if number := next((n for n in pool if n in words and words[n].text == text), None):
            taken[number] = words.pop(number)
    last = max((word.line for word in taken.values()), default=0)
    return {number: replace(word, line=last) for number, word in taken.items()}
