"""The lexical map that grows to fit its lexicon, and can go on learning one word at a time."""

from functools import lru_cache

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.language.letter_code import END, START, alphabet_of, letter_codes
from gaze_reader.language.lexical_map import CERTAIN, Expectation, LexicalMap
from gaze_reader.language.map_network import Examples, Network


class GrowingMap(LexicalMap):
    def __init__(self, network: Network) -> None:
        self.network = network
        self._expectation = lru_cache(2**14)(self._compute_expectation)

    @classmethod
    def untrained(cls, examples: Examples = (), seed: int = 0) -> "GrowingMap":
        """A map with a node for each letter of `examples`, which knows no word."""
        symbols = alphabet_of("".join(word) for word, _ in examples)
        codes = dict(zip(symbols, letter_codes(symbols), strict=True))
        return cls(Network.untrained(codes, examples, seed))

    def learn(self, word: str, count: float = 1.0) -> None:
        """Add a word in normal form. Every word that was read correctly before still is."""
        self.vocabulary += self.novelty(word) == 1
        for letter in word:
            if letter not in self.network.oldest:
                self.network.add_symbol(letter, self._code(letter))
        self.network.rehearse(word, count)
        self._expectation.cache_clear()
        # The new word may be a faint rival of a likely one, and must not be skipped over.
        self.threshold = max(self.threshold, CERTAIN)

    def expect(self, prefix: str) -> Expectation:
        return self._expectation(prefix)

    def winners(self, word: str) -> list[int]:
        return [*self._path(word), self.network.oldest[END]]

    def transitions(self, word: str) -> list[float]:
        steps = zip(self._path(word), [*word, END], strict=True)
        return [self.network.outgoing(node).get(letter, 0.0) for node, letter in steps]

    def activity(self, prefix: str) -> Floats:
        sheet = self.network.sheet
        code = self._code(prefix[-1] if prefix else START)
        activation = np.sqrt(len(code)) - np.linalg.norm(sheet.weights - code, axis=2)
        if prefix:
            before = self._path(prefix)[-2]
            for label, probability in self.network.outgoing(before).items():
                activation[sheet.cells[self.network.targets[before][label]]] += probability
        return activation / activation.max()

    def _compute_expectation(self, prefix: str) -> Expectation:
        return Expectation.among(self.network.outgoing(self._path(prefix)[-1]))

    def _path(self, prefix: str) -> list[int]:
        targets, oldest = self.network.targets, self.network.oldest
        path = [oldest[START]]
        for letter in prefix:
            node = targets[path[-1]].get(letter, oldest.get(letter))
            path.append(self._most_like(letter) if node is None else node)
        return path

    def _most_like(self, letter: str) -> int:
        distances = np.linalg.norm(self._known_codes() - self._code(letter), axis=1)
        return list(self.network.oldest.values())[distances.argmin()]

    def _code(self, symbol: str) -> Floats:
        if symbol in self.network.oldest:
            return self.network.code(self.network.oldest[symbol])
        return letter_codes([symbol], self._known_codes())[0]

    def _known_codes(self) -> Floats:
        return np.array([self.network.code(node) for node in self.network.oldest.values()])
