"""A second map over a lexical map's word states. It learns phrases, and serves as context."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context import Context
from gaze_reader.language.context_tokens import Token
from gaze_reader.language.letter_code import CODE_SIZE, END, START
from gaze_reader.language.lexicon import MAX_WORD_LENGTH, Lexicon
from gaze_reader.language.map_file import VERSION, network_arrays
from gaze_reader.language.map_network import Network
from gaze_reader.language.map_settings import MapSettings
from gaze_reader.language.map_training import train_map
from gaze_reader.storage import atomic_write

FORMAT = "cascaded-map"
MAX_TOKENS = 1_000_000

# The words of history that readers pass on. A shorter history is a whole sentence so far.
_SPAN = 4
# A word gets a node of its own only after a context that recurs.
_RECURRING = 2


def train_cascade(tokens: Iterable[Token], seed: int = 0) -> Network:
    """Train a lexical map on the text's words, then a map of their states on its sentences."""
    sentences = _sentences(tokens)
    lexicon = Lexicon.from_words(word for sentence in sentences for word in sentence)
    lower = train_map(lexicon, MapSettings(seed=seed))
    paths = [lower.winners(word) for word in lexicon.words]
    # A word's state is the set of nodes that won for it, projected down to a letter code's size.
    projection = np.random.default_rng(seed).normal(size=(max(map(max, paths)) + 1, CODE_SIZE))
    states = {START: projection[paths[0][0]], END: projection[paths[0][-1]]}
    for word, path in zip(lexicon.words, paths, strict=True):
        states[word] = projection[path].sum(axis=0)
    examples = list(Counter(map(tuple, sentences)).items())
    upper = Network.untrained(states, examples, seed)
    upper.epoch(examples)
    for _ in range(_SPAN - 1):
        upper.recruit(_RECURRING)
        upper.epoch(examples)
    return upper


def save_cascade(upper: Network, path: Path) -> None:
    with atomic_write(path) as file:
        np.savez_compressed(file, format=FORMAT, version=VERSION, **network_arrays(upper))


class CascadeContext:
    """Predicts the next word from the connections that leave the upper map's active nodes.

    One word of history activates all of its nodes; each earlier word narrows them down to those
    it leads to. The predictions are blended, from `base` upwards, by Witten and Bell's rule.
    """

    def __init__(self, upper: Network, base: Context) -> None:
        self._upper, self._base = upper, base
        self._nodes = defaultdict(list)
        for node, label in enumerate(upper.labels):
            self._nodes[label].append(node)
        self._anywhere = self._pooled(range(len(upper.labels)))
        self._following = lru_cache(4096)(self._compute_following)

    def log_probabilities(self, history: Sequence[str], words: Sequence[str]) -> Floats:
        recent = (START, *history)[-_SPAN:]
        levels = [self._following(recent[-length:]) for length in range(1, len(recent) + 1)]
        probabilities = np.exp(self._base.log_probabilities(history, words))
        for strengths, total in (self._anywhere, *levels):
            if strengths:
                own = np.array([strengths.get(word, 0.0) for word in words])
                probabilities = (own + len(strengths) * probabilities) / (total + len(strengths))
        return np.log(probabilities)

    def _compute_following(self, words: tuple[str, ...]) -> tuple[dict[str, float], float]:
        targets, active = self._upper.targets, set(self._nodes.get(words[0], ()))
        for word in words[1:]:
            active = {targets[node][word] for node in active if word in targets[node]}
        return self._pooled(active)

    def _pooled(self, nodes: Iterable[int]) -> tuple[dict[str, float], float]:
        pooled: dict[str, float] = {}
        for node in nodes:
            for word, strength in self._upper.strengths[node].items():
                pooled[word] = pooled.get(word, 0.0) + strength
        pooled.pop(END, None)
        return pooled, sum(pooled.values())


def _sentences(tokens: Iterable[Token]) -> list[list[str]]:
    sentences: list[list[str]] = []
    for number, token in enumerate(tokens):
        if number == MAX_TOKENS:
            raise GazeReaderError(f"a cascade takes a text of at most {MAX_TOKENS:,} words")
        if 0 < len(token.word) <= MAX_WORD_LENGTH:
            if not (token.history and sentences):
                sentences.append([])
            sentences[-1].append(token.word)
    if not sentences:
        raise GazeReaderError("the text has no words to train on")
    return sentences
