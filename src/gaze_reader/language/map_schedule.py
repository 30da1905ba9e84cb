"""Train the paper's map: words drawn from an urn, at rates that decay from epoch to epoch."""

import numpy as np

from gaze_reader.arrays import Ints
from gaze_reader.language.letter_code import CODE_SIZE, END, START, alphabet_of, letter_codes
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.map_fixed import FixedMap
from gaze_reader.language.map_settings import MapSettings
from gaze_reader.language.map_step import OFFSET, Rates, Synapses, present

# Larger counts are scaled down to this mean, so that time depends on the number of words alone.
_TOKENS_PER_WORD = 8


class FixedTraining:
    def __init__(self, lexicon: Lexicon, settings: MapSettings) -> None:
        self._lexicon, self._settings = lexicon, settings
        self._symbols = alphabet_of(lexicon.words)
        self._codes = letter_codes(self._symbols)
        self._random = np.random.default_rng(settings.seed)
        nodes = settings.size**2
        self._synapses = Synapses.from_weights(
            self._random.random((nodes, CODE_SIZE)), self._random.random((nodes, nodes))
        )
        numbers = {symbol: number for number, symbol in enumerate(self._symbols)}
        self._spellings = [
            np.array([numbers[symbol] for symbol in (START, *word, END)]) for word in lexicon.words
        ]
        self._urn = _urn(lexicon)
        self._epoch = 0

    def epoch(self) -> int:
        """Empty the urn once. Returns the number of symbols shown."""
        drawn = self._random.permutation(self._urn)
        symbols = np.concatenate([self._spellings[word] for word in drawn])
        present(symbols, self._codes + OFFSET, self._synapses, rates(self._settings, self._epoch))
        self._epoch += 1
        return len(symbols)

    def map(self) -> FixedMap:
        """The map as it stands."""
        every_node = np.ones(self._settings.size**2, bool)
        frozen = FixedMap(self._symbols, self._codes, *self._synapses.weights(), every_node)
        return frozen.pruned(self._lexicon.words)


def rates(settings: MapSettings, epoch: int) -> Rates:
    """The paper's schedule, stretched so that the last epoch is always its hundredth."""
    time = 100 * epoch / settings.epochs
    offsets = np.arange(1 - settings.size, settings.size)
    distance = np.hypot(offsets, offsets[:, None])
    distance /= distance.max()
    alpha, gain = np.exp(-time / 25), 0.3 ** (distance**2)
    topological = settings.map == "t2hsom"
    inside = distance <= alpha * topological
    return Rates(
        (alpha * gain * (distance <= np.exp(-time / 12.5))).astype(np.float32),
        (alpha * gain * inside).astype(np.float32),
        (alpha * (1 - gain) * (~inside & topological & settings.third_rule)).astype(np.float32),
        np.float32(0.01 * alpha),
    )


def _urn(lexicon: Lexicon) -> Ints:
    scale = min(1 / lexicon.counts.min(), _TOKENS_PER_WORD / lexicon.counts.mean())
    copies = np.maximum(np.round(lexicon.counts * scale), 1).astype(int)
    return np.repeat(np.arange(len(lexicon)), copies)
