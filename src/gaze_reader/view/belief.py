"""What the reader believes just now, as a record for JSON."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from gaze_reader.belief.line import SURE
from gaze_reader.belief.steps import LineReader
from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.lexical_map import LexicalMap
from gaze_reader.reading.events import Word

MOST_WORDS, MOST_CANDIDATES, MOST_MAP_SIDE = 1000, 5, 80


def belief_record(line_reader: LineReader, scene: Sequence[Word], pace: str) -> dict[str, Any]:
    """The scene's latest words, the current word's candidates, and the map's activity or None."""
    candidates = line_reader.candidates[:MOST_CANDIDATES]
    if pace == "human":
        # Recognition has run ahead to the end of the line, so show the word that the gaze is on.
        candidates = [(word.text, word.confidence) for word in scene[-1:]]
    lexical_map = getattr(getattr(line_reader, "planner", None), "map", None)
    return {
        "words": [
            vars(word) | {"doubtful": word.confidence < SURE} for word in scene[-MOST_WORDS:]
        ],
        "candidates": [(text, float(probability)) for text, probability in candidates],
        "map": _activity(lexical_map, candidates[0][0] if candidates else "")
        if lexical_map
        else None,
    }


@lru_cache(maxsize=1)
def _activity(lexical_map: LexicalMap, text: str) -> list[list[int]]:
    """Each node's strongest response to any letter of the word, from 0 to 100."""
    [token] = tokens_of([text])
    prefixes = [token.word[:length] for length in range(len(token.word) + 1)]
    responses = np.array([lexical_map.activity(prefix) for prefix in prefixes])
    # A large map is shrunk to the strongest node of each block.
    strongest = responses.max(axis=0)
    block = -(-max(strongest.shape) // MOST_MAP_SIDE)
    for axis, side in enumerate(strongest.shape):
        strongest = np.maximum.reduceat(strongest, np.arange(0, side, block), axis)
    return np.clip(100 * strongest, 0, 100).round().astype(int).tolist()
