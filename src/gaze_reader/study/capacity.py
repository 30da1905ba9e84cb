"""How much vocabulary a map holds, and how well it tells new words from those it knows."""

import time
from collections.abc import Sequence
from statistics import fmean

from gaze_reader.language.lexicon import ITALIAN_VERBS, Lexicon, language_lexicon, load_lexicon
from gaze_reader.language.lexicon_prefixes import ceiling
from gaze_reader.language.map_growing import GrowingMap
from gaze_reader.language.map_settings import MAP_KINDS, MapSettings
from gaze_reader.language.map_training import train_map
from gaze_reader.planning.entropy import EntropyPlanner
from gaze_reader.planning.evaluation import evaluate, letters_fixated, novelty_auc, read_symbols
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.planning.rivals import Rivals
from gaze_reader.planning.skipping import MapPlanner, PrefixPlanner
from gaze_reader.study.tables import print_table

_UNKNOWN_WORDS = 3000


def measure_capacity(language: str = "en", sizes: Sequence[int] = (66, 1000, 5000)) -> None:
    cases = [("growing", size) for size in sizes] + [("thsom", size) for size in sizes[:2]]
    rows = []
    for kind, size in cases:
        lexicon, start = language_lexicon(language, size), time.process_time()
        trained = train_map(lexicon, MapSettings(kind))
        seconds = time.process_time() - start
        score = evaluate(MapPlanner(trained, wary=False), lexicon.words, accuracy=0.99)
        nodes = len(trained.network.labels) if isinstance(trained, GrowingMap) else 25 * 25
        shares = (f"{x:.1%}" for x in (score.accuracy, score.prediction_rate, ceiling(lexicon)))
        rows.append((kind, f"{size:,}", f"{nodes:,}", *shares, f"{seconds:.1f}"))
    header = ("Map", "Words", "Nodes", "Correct", "Letters predicted", "Ceiling", "CPU seconds")
    print_table(f"The commonest words of the language {language}", header, rows)


def measure_novelty() -> None:
    """Every fifth verb form is held out, as the hardest kind of unseen word."""
    verbs, italian = load_lexicon(ITALIAN_VERBS), language_lexicon("it")
    others = [word for word in italian.words[:_UNKNOWN_WORDS] if word not in verbs]
    held_out = verbs.words[::5]
    entries = zip(verbs.words, verbs.counts.tolist(), strict=True)
    rest = Lexicon.from_counts(entry for entry in entries if entry[0] not in held_out)
    maps = {kind: train_map(verbs, MapSettings(kind)) for kind in MAP_KINDS}
    rows = [
        (
            kind,
            f"{novelty_auc(trained, verbs.words, others):.3f}",
            f"{novelty_auc(train_map(rest, MapSettings(kind)), rest.words, held_out):.3f}",
        )
        for kind, trained in maps.items()
    ]
    print_table("Novelty AUC on the verbs", ("Map", "Other Italian words", "Held-out forms"), rows)

    english, wider = language_lexicon("en"), language_lexicon("en", 50_000 + _UNKNOWN_WORDS)
    known, rarer = english.words[::50], wider.words[50_000:]
    in_italian, in_english = (
        MapPlanner(maps["growing"], rivals=Rivals(language)) for language in (italian, english)
    )
    print_table(
        "Unknown words, with spot checks (and without)",
        ("Planner", "Unknown words misread", "Known words' letters fixated"),
        [
            ("map of the verbs, language it", *_wariness(in_italian, verbs.words, others)),
            ("map of the verbs, language en", *_wariness(in_english, verbs.words, others)),
            ("prefix, 50,000 English words", *_wariness(PrefixPlanner(english), known, rarer)),
            ("entropy, 50,000 English words", *_wariness(EntropyPlanner(english), known, rarer)),
        ],
    )


def _wariness(planner: LetterPlanner, known: Sequence[str], unknown: Sequence[str]) -> list[str]:
    misread, fixated = [], []
    for wary in (True, False):
        planner.wary = wary
        misread.append(fmean(not read_symbols(planner, word).correct for word in unknown))
        fixated.append(letters_fixated([read_symbols(planner, word) for word in known]))
    return [f"{wary:.1%} ({bare:.0%})" for wary, bare in (misread, fixated)]
