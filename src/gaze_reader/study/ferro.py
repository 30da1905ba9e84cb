"""Both experiments of Ferro et al. on the shipped verbs, as symbols and through the camera."""

import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from gaze_reader.arrays import Floats
from gaze_reader.belief.cell_reader import CellLineReader
from gaze_reader.language.lexicon import ITALIAN_VERBS, Lexicon, load_lexicon
from gaze_reader.language.lexicon_prefixes import ceiling
from gaze_reader.language.map_fixed import FixedMap
from gaze_reader.language.map_settings import MapSettings
from gaze_reader.language.map_training import train_map
from gaze_reader.planning.entropy import EntropyPlanner
from gaze_reader.planning.evaluation import evaluate, letters_fixated, read_symbols
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.planning.optimal import OptimalPlanner
from gaze_reader.planning.skipping import MapPlanner, PrefixPlanner
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.reader import Reader
from gaze_reader.study import ferro_figures as figures
from gaze_reader.study.cards import read_card
from gaze_reader.study.ferro_maps import (
    Run,
    boundary_accuracy,
    credere_transitions,
    follow_training,
    stem_lengths,
    threshold_curves,
)
from gaze_reader.study.tables import percent_over_seeds, print_table, save_figure

MAPS = {"THSOM": "thsom", "T²HSOM": "t2hsom"}

# The paper's prediction rate, threshold and accuracy on morpheme boundaries.
_PAPER = {"THSOM": ("44.7%", "0.93", "64%"), "T²HSOM": ("40.6%", "0.89", "71%")}
_MORPHEME_SIDE = 15
_SACCADE_COST = 0.25
_WORKERS = 2

T = TypeVar("T")


def reproduce(out: Path, seeds: int = 10) -> None:
    """Print the paper's results beside ours, and save its figures in the folder `out`."""
    verbs = load_lexicon(ITALIAN_VERBS)

    def curves(trained: FixedMap) -> Floats:
        return threshold_curves(_bare(trained), verbs.words)

    large = _train(verbs, 25, seeds, (10, 30, 50, 100), curves)
    small = _train(verbs, _MORPHEME_SIDE, seeds, range(10, 101, 10), credere_transitions)
    prefix = PrefixPlanner(verbs, wary=False)
    rows = [*_map_rows(verbs, large, small), *_statistics_rows(verbs, prefix)]
    print_table(f"As symbols, over {seeds} seeds", ("Measure", "Paper", "Ours"), rows)

    first = {name: runs[0].map for name, runs in large.items()}
    planners: dict[str, LetterPlanner] = {name: _bare(first[name]) for name in MAPS}
    planners |= {"Algorithm 2": prefix, "Algorithm 3": EntropyPlanner(verbs, wary=False)}
    print_table(
        "The same planners through the simulated camera, one cell a look (maps of the first seed)",
        ("Planner", "Correct as symbols", "by camera", "Letters fixated as symbols", "by camera"),
        _in_parallel("Camera", [partial(_camera_row, verbs, *item) for item in planners.items()]),
    )

    saccades = {name: _saccades(verbs, runs) for name, runs in large.items()}
    drawn = {
        "figure-4-maps": figures.labelled_maps(first),
        "figure-6-thresholds": figures.learning_curves(large),
        "figure-7-saccades": figures.saccade_lengths(verbs, saccades),
        "figure-8-credere": figures.boundary_transitions(small),
        "figure-9-prefix": figures.prefix_curves(threshold_curves(prefix, verbs.words)),
        "entropy": figures.entropies(first),
    }
    for name, figure in drawn.items():
        save_figure(figure, out / f"{name}.png")
    print(f"\nThe figures are in {out}.")


def compare_third_rule(seeds: int = 10) -> None:
    """Print what the third temporal rule does to the T²HSOM."""
    verbs, stems, rows = load_lexicon(ITALIAN_VERBS), stem_lengths(), []
    for size in (25, _MORPHEME_SIDE):
        for rule in (False, True):
            settings = [MapSettings("t2hsom", seed, size, third_rule=rule) for seed in range(seeds)]
            jobs = [partial(follow_training, verbs, each, (), id) for each in settings]
            maps = [run.map for run in _in_parallel(f"{size} by {size}", jobs)]
            rates = [evaluate(_bare(trained), verbs.words).prediction_rate for trained in maps]
            found = [boundary_accuracy(trained, stems) for trained in maps]
            scores = map(percent_over_seeds, (rates, found))
            rows.append((f"{size} by {size}", "on" if rule else "off", *scores))
    header = ("T²HSOM", "Third rule", "Letters predicted", "Morpheme boundaries")
    print_table(f"The third temporal rule, over {seeds} seeds", header, rows)


def _bare(trained: FixedMap) -> MapPlanner:
    return MapPlanner(trained, wary=False)


def _in_parallel(title: str, jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Threads are enough, since the learning step and the OCR both release the interpreter."""
    with ThreadPoolExecutor(_WORKERS) as pool:
        results = pool.map(lambda job: job(), jobs)
        return list(tqdm(results, title, len(jobs), leave=False, disable=not sys.stderr.isatty()))


def _train(
    verbs: Lexicon, size: int, seeds: int, epochs: Sequence[int], measure: Callable[[FixedMap], T]
) -> dict[str, list[Run[T]]]:
    def job(kind: str, seed: int) -> Callable[[], Run[T]]:
        return partial(follow_training, verbs, MapSettings(kind, seed, size), epochs, measure)

    return {
        name: _in_parallel(f"{name}, {size} by {size}", [job(kind, seed) for seed in range(seeds)])
        for name, kind in MAPS.items()
    }


def _map_rows(
    verbs: Lexicon, large: Mapping[str, Sequence[Run]], small: Mapping[str, Sequence[Run]]
) -> list[tuple[str, str, str]]:
    rows, stems = [], stem_lengths()
    for name, (rate, threshold, boundaries) in _PAPER.items():
        scores = [evaluate(_bare(run.map), verbs.words) for run in large[name]]
        rates = [score.prediction_rate for score in scores]
        found = [boundary_accuracy(run.map, stems) for run in small[name]]
        seconds = np.median([run.seconds for run in large[name]])
        rows += [
            (f"{name}: words correct", "100%", f"{fmean(s.accuracy for s in scores):.0%}"),
            (f"{name}: letters predicted", rate, percent_over_seeds(rates)),
            (f"{name}: threshold", threshold, f"{fmean(s.threshold for s in scores):.2f}"),
            (f"{name}: cells a saccade", "2 to 3", f"{fmean(s.saccade_cells for s in scores):.2f}"),
            (f"{name}: morpheme boundaries, 15 by 15", boundaries, percent_over_seeds(found)),
            (f"{name}: CPU seconds to train", "", f"{seconds:.1f}"),
        ]
    by_chance = fmean(1 / (len(word) - 1) for word in stems)
    grown = boundary_accuracy(train_map(verbs), stems)
    return [
        *rows,
        ("Morpheme boundaries: chance / growing map", "", f"{by_chance:.1%} / {grown:.1%}"),
    ]


def _statistics_rows(verbs: Lexicon, prefix: PrefixPlanner) -> list[tuple[str, str, str]]:
    def gazes(planner: LetterPlanner) -> str:
        counts = [len(read_symbols(planner, word).gazes) for word in verbs.words]
        return f"{np.mean(counts):.2f} / {np.average(counts, weights=verbs.counts):.2f}"

    def moves(cost: float) -> str:
        score = evaluate(EntropyPlanner(verbs, wary=False, saccade_cost=cost), verbs.words)
        return f"{score.gazes_per_word:.2f} / {score.saccade_cells:.2f}"

    score, by_type = evaluate(prefix, verbs.words), Lexicon.from_words(verbs.words)
    entropy = EntropyPlanner(verbs, wary=False)
    read = 1 - evaluate(entropy, verbs.words).prediction_rate
    return [
        ("Algorithm 2: letters predicted", "54%", f"{score.prediction_rate:.1%}"),
        ("Algorithm 2: threshold", "0.85", f"{score.threshold:.2f}"),
        ("Ceiling for going left to right", "", f"{ceiling(verbs):.1%}"),
        ("Algorithm 3: gazes a word, by type / token", "2.42", gazes(entropy)),
        ("Algorithm 3: letters read", "30.1%", f"{read:.1%}"),
        (
            "Optimal plan for tokens: gazes, by type / token",
            "",
            gazes(OptimalPlanner(verbs, wary=False)),
        ),
        (
            "Optimal plan for types: gazes, by type / token",
            "",
            gazes(OptimalPlanner(by_type, wary=False)),
        ),
        ("Algorithm 3: gazes / cells a saccade", "", moves(0)),
        (f"The same at a saccade cost of {_SACCADE_COST}", "", moves(_SACCADE_COST)),
    ]


def _saccades(verbs: Lexicon, runs: Sequence[Run]) -> list[int]:
    readings = [read_symbols(_bare(run.map), word) for run in runs for word in verbs.words]
    return [length for reading in readings for length in reading.saccades]


def _camera_row(verbs: Lexicon, name: str, planner: LetterPlanner) -> tuple[str, ...]:
    reader = Reader(ReadingOptions(language="it", planner="prefix", lexicon=ITALIAN_VERBS))
    assert isinstance(reader.line_reader, CellLineReader)
    reader.line_reader.planner = planner
    camera = read_card(reader, verbs.words)
    readings = [read_symbols(planner, word) for word in verbs.words]
    shares = (
        fmean(reading.correct for reading in readings),
        camera.accuracy,
        letters_fixated(readings),
        camera.fixations_per_letter,
    )
    return (name, *(f"{share:.1%}" for share in shares))
