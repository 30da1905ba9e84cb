"""Words of the language that would pass for a guess, given the cells seen so far."""

from collections import defaultdict

import numpy as np

from gaze_reader.language.lexicon import Lexicon
from gaze_reader.planning.planner import Guess


class Rivals:
    def __init__(self, lexicon: Lexicon) -> None:
        shares = lexicon.counts / lexicon.counts.sum()
        by_length = defaultdict(list)
        for position, word in enumerate(lexicon.words):
            by_length[len(word)].append(position)
        self._tables = {
            length: (
                np.array([lexicon.words[p] for p in positions]).view("U1").reshape(-1, length),
                shares[positions],
            )
            for length, positions in by_length.items()
        }

    def telling_cell(self, guess: Guess, least_share: float) -> int | None:
        """The best cell to check, if it would rule out words that make `least_share` of text."""
        if len(guess.text) not in self._tables:
            return None
        letters, shares = self._tables[len(guess.text)]
        differs = letters != np.array(list(guess.text))
        fits = ~np.delete(differs, guess.predicted, axis=1).any(axis=1)
        ruled_out = shares[fits] @ differs[fits]
        return int(ruled_out.argmax()) if ruled_out.max() > least_share else None
