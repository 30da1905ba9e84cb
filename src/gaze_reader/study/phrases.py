"""The gazes that each context model saves on phrases that recur."""

import random
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gaze_reader.language.cascade import CascadeContext, train_cascade
from gaze_reader.language.context import Context
from gaze_reader.language.context_frequency import FrequencyContext
from gaze_reader.language.context_models import context_for
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.kneser_ney import KneserNey, TrigramCounts
from gaze_reader.language.lexicon import Lexicon, language_lexicon
from gaze_reader.planning.entropy import EntropyPlanner
from gaze_reader.planning.evaluation import Reading, read_symbols
from gaze_reader.study.tables import print_table

RECURRING = (
    "Please keep this door closed at all times.",
    "Please keep this area clear for deliveries.",
    "Visitors must report to the front desk.",
    "Staff must report to the safety officer.",
    "In case of fire use the stairs.",
    "In case of injury call the nurse.",
    "Wash your hands before returning to work.",
    "Return empty boxes to the loading bay.",
    "Do not leave bags in the corridor.",
    "The meeting room is on the second floor.",
)
FRESH = (
    "Tickets are sold at the main entrance.",
    "Please switch off the lights when you leave.",
    "Children must stay with an adult.",
    "The library opens at nine on weekdays.",
)

_SENTENCES = 400
_THRESHOLD = 0.99


def compare_contexts(size: int = 5000) -> dict[str, list[Reading]]:
    """Algorithm 3 reads with each model's probabilities in place of the lexicon's counts."""
    printed = Lexicon.from_words(token.word for token in tokenize(" ".join(RECURRING + FRESH)))
    lexicon = language_lexicon("en", size).merged(printed)
    tokens, frequency = list(tokenize(_training_text(lexicon))), FrequencyContext(lexicon)
    contexts: dict[str, Context] = {
        "Word frequency": frequency,
        "English trigram": context_for("en", lexicon),
        "Trigram trained on the text": KneserNey(TrigramCounts.of(tokens), frequency),
        "Cascade trained on the text": CascadeContext(train_cascade(tokens), frequency),
    }
    recurring = {name: _read(RECURRING, lexicon, context) for name, context in contexts.items()}
    rows = []
    for name, readings in recurring.items():
        fresh = _read(FRESH, lexicon, contexts[name])
        saved = 1 - _gazes(readings) / _gazes(recurring["Word frequency"])
        correct = fmean(reading.correct for reading in readings + fresh)
        gazes = f"{_gazes(readings):.2f}", f"{saved:.0%}", f"{_gazes(fresh):.2f}"
        rows.append((name, *gazes, f"{correct:.0%}"))
    header = ("Context", "Gazes a word, recurring", "Saved", "On new sentences", "Words correct")
    print_table(f"Context models, after a text of {len(tokens):,} words", header, rows)
    return recurring


def _training_text(lexicon: Lexicon) -> str:
    """The recurring phrases, among as many sentences of random words."""
    chance = random.Random(0)
    sentences = chance.choices(RECURRING, k=_SENTENCES // 2)
    for _ in range(_SENTENCES // 2):
        sentences.append(
            " ".join(chance.choices(lexicon.words, lexicon.counts.tolist(), k=8)) + "."
        )
    return " ".join(sentences)


def _read(sentences: Sequence[str], lexicon: Lexicon, context: Context) -> list[Reading]:
    readings = []
    for token in tokenize(" ".join(sentences)):
        prior = np.exp(context.log_probabilities(token.history, lexicon.words))
        planner = EntropyPlanner(Lexicon(lexicon.words, prior), _THRESHOLD, wary=False)
        readings.append(read_symbols(planner, token.word))
    return readings


def _gazes(readings: Sequence[Reading]) -> float:
    return fmean(len(reading.gazes) for reading in readings)
