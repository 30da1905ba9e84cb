"""The English trigram model that pocketsphinx ships, blended with word frequency."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from pocketsphinx import LogMath, NGramModel, get_model_path

from gaze_reader.arrays import Floats
from gaze_reader.language.context import Context

# The trigram was made for speech. Signs, titles and lists follow word frequency instead.
FREQUENCY_SHARE = 0.1
_LOG_FREQUENCY_SHARE, _LOG_TRIGRAM_SHARE = np.log([FREQUENCY_SHARE, 1 - FREQUENCY_SHARE])
_NATS_PER_UNIT = LogMath().log_to_ln(1)
# pocketsphinx scores a word that it does not know at about -50,000 nats.
_UNKNOWN_BELOW = -1000.0


@cache
def _model() -> NGramModel:
    return NGramModel.readfile(get_model_path("en-us/en-us.lm.bin"))


class EnglishTrigram:
    """Words that the trigram lacks, such as British spellings, keep their plain frequency."""

    def __init__(self, frequency: Context) -> None:
        self._frequency = frequency
        self._score = _model().prob

    def log_probabilities(self, history: Sequence[str], words: Sequence[str]) -> Floats:
        newest_first = ["<s>", *history[-2:]][:-3:-1]
        trigram = _NATS_PER_UNIT * np.array([self._score([word, *newest_first]) for word in words])
        frequency = self._frequency.log_probabilities(history, words)
        blend = np.logaddexp(trigram + _LOG_TRIGRAM_SHARE, frequency + _LOG_FREQUENCY_SHARE)
        return np.where(trigram < _UNKNOWN_BELOW, frequency, blend)
