"""A temporal Hebbian map that recruits nodes where its transitions stay uncertain.

Activation is the paper's, made sparse. Only the last winner h has any output, so node i answers
input x with √D − ‖x − w_i‖ + P(h → i). Codes lie more than 1 apart, so the winner is the node for
x that h connects to, or failing that the oldest node for x, and no other node need be visited.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.language.letter_code import END, START
from gaze_reader.language.map_sheet import Sheet

Examples = Sequence[tuple[Sequence[str], float]]
"""Sequences of symbols, each with its count."""


class Network:
    """Symbols are letters in a lexical map, and words in the map cascaded on one.

    For each node, `targets` and `strengths` hold its outgoing connections by their target's label.
    """

    def __init__(self, sheet: Sheet, labels: Iterable[str] = ()) -> None:
        self.sheet = sheet
        self.labels = list(labels)
        self.targets: list[dict[str, int]] = [{} for _ in self.labels]
        self.strengths: list[dict[str, float]] = [{} for _ in self.labels]
        self.oldest = {label: node for node, label in reversed(list(enumerate(self.labels)))}
        self._incoming: Counter[int] = Counter()

    @classmethod
    def untrained(cls, codes: Mapping[str, Floats], examples: Examples, seed: int) -> "Network":
        """One node for each symbol and no connections. `codes` includes the start and the end."""
        shown = Counter(symbol for sequence, _ in examples for symbol in (START, *sequence, END))
        frequencies = np.array([shown[symbol] + 1.0 for symbol in codes])
        network = cls(Sheet.ordered(np.array(list(codes.values())), frequencies, seed))
        for symbol, code in codes.items():
            network.add_symbol(symbol, code)
        return network

    def add_symbol(self, symbol: str, code: Floats) -> None:
        self.oldest[symbol] = self._add_node(symbol, self.sheet.recruit(code))

    def code(self, node: int) -> Floats:
        return self.sheet.weights[self.sheet.cells[node]].copy()

    def connect(self, source: int, target: int, strength: float) -> None:
        """Set the connection, in place of any from `source` to a node with the same label."""
        label = self.labels[target]
        if label in self.targets[source]:
            self._incoming[self.targets[source][label]] -= 1
        self._incoming[target] += 1
        self.targets[source][label], self.strengths[source][label] = target, strength

    def outgoing(self, node: int) -> dict[str, float]:
        """The probability of each label that `node` connects to."""
        total = sum(self.strengths[node].values())
        return {label: strength / total for label, strength in self.strengths[node].items()}

    def epoch(self, examples: Examples) -> None:
        """Strengthen each connection whose nodes win in turn, and let the unused ones die."""
        targets, oldest = self.targets, self.oldest
        strengths: list[dict[str, float]] = [{} for _ in targets]
        for sequence, count in examples:
            node = oldest[START]
            for symbol in (*sequence, END):
                strengths[node][symbol] = strengths[node].get(symbol, 0.0) + count
                node = targets[node].setdefault(symbol, oldest[symbol])
        self.strengths = strengths
        self.targets = [
            {label: known[label] for label in used}
            for known, used in zip(targets, strengths, strict=True)
        ]
        self._incoming = Counter(target for known in self.targets for target in known.values())

    def recruit(self, least_strength: float = 0.0) -> int:
        """Split the nodes whose mixing of contexts leaves entropy in a later transition.

        Each context with a connection of `least_strength` gets a node of its own, which starts
        with its parent's outgoing connections. Returns the number of new nodes.
        """
        sources = defaultdict(list)
        for source, known in enumerate(self.targets):
            for target in known.values():
                sources[target].append(source)
        recruits = []
        for parent in self._mixing(sources):
            label = self.labels[parent]
            strength = {node: self.strengths[node][label] for node in sources[parent]}
            leaving = [node for node in strength if strength[node] >= least_strength]
            if len(leaving) == len(strength):
                leaving.remove(max(leaving, key=strength.__getitem__))
            recruits += [(parent, self._branch_off(source, parent)) for source in leaving]
        # Only now, so that they inherit the connections to the other recruits.
        for parent, recruit in recruits:
            self._inherit(parent, recruit, 1.0)
        return len(recruits)

    def rehearse(self, sequence: Sequence[str], count: float) -> None:
        """Learn one sequence at once. It gets nodes of its own, so no other one is disturbed."""
        node = self.oldest[START]
        for symbol in sequence:
            target = self.targets[node].get(symbol)
            if target is None:
                target = self._branch_off(node, self.oldest[symbol])
            elif self._incoming[target] > 1:
                parent, target = target, self._branch_off(node, target)
                share = self.strengths[node][symbol] / sum(self.strengths[parent].values())
                self._inherit(parent, target, share)
            self.strengths[node][symbol] += count
            node = target
        self.connect(node, self.oldest[END], self.strengths[node].get(END, 0.0) + count)

    def _mixing(self, sources: Mapping[int, list[int]]) -> list[int]:
        """For each node with more than one way on, the nearest node before it where paths join."""
        visited, found = set(), []
        for node in [node for node, known in enumerate(self.targets) if len(known) > 1]:
            while node in sources and node not in visited:
                visited.add(node)
                if len(sources[node]) > 1:
                    found.append(node)
                    break
                node = sources[node][0]
        return found

    def _branch_off(self, source: int, parent: int) -> int:
        label = self.labels[parent]
        recruit = self._add_node(label, self.sheet.recruit(self.code(parent), near=parent))
        self.connect(source, recruit, self.strengths[source].get(label, 0.0))
        return recruit

    def _inherit(self, parent: int, recruit: int, share: float) -> None:
        for label, target in self.targets[parent].items():
            self.connect(recruit, target, share * self.strengths[parent][label])

    def _add_node(self, label: str, node: int) -> int:
        self.labels.append(label)
        self.targets.append({})
        self.strengths.append({})
        return node
