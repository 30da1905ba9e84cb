"""Cards of words, shown to a reader through the simulated head."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from gaze_reader.reading.events import Word
from gaze_reader.reading.reader import Reader
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.simulate import simulate

_COLUMNS = 36


@dataclass(frozen=True)
class CardScore:
    """`accuracy` is the share of the words read correctly and in order."""

    accuracy: float
    fixations_per_word: float
    fixations_per_letter: float


def read_card(reader: Reader, words: Sequence[str], seed: int = 0) -> CardScore:
    text = textwrap.fill(" ".join(words), _COLUMNS)
    reader.forget()
    events = simulate(reader, SimulatedHead(SimSettings(text=text, seed=seed)))
    read = [event for event in events if isinstance(event, Word)]
    matcher = SequenceMatcher(None, words, [word.text for word in read], autojunk=False)
    fixations = sum(word.fixations for word in read)
    return CardScore(
        sum(block.size for block in matcher.get_matching_blocks()) / len(words),
        fixations / len(words),
        fixations / sum(map(len, words)),
    )
