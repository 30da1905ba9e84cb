"""Simulated readers against real ones, the letter matrix against ratings, and the human pace.

python benchmarks/human_gaze.py DATA [provo|letters|speed|pace]...
python benchmarks/human_gaze.py DATA --corpus WORDS.tsv LANGUAGE

WORDS.tsv has Provo's columns text_id, word, skip_rate, ffd_ms and gaze_ms, and may have line.
"""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import provo
from scoring import print_header, print_row, verbatim
from speed import command

from gaze_reader.geometry.kinematics import Mount
from gaze_reader.human.readers import NEIGHBORS, HumanReaders
from gaze_reader.language.confusion_rendered import rendered_confusion
from gaze_reader.language.context_frequency import FrequencyContext
from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.lexicon import language_lexicon
from gaze_reader.language.surprisal_options import SurprisalOptions
from gaze_reader.reading.events import Fixation, Word
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.reading.reader import Reader
from gaze_reader.sim.head import open_head
from gaze_reader.sim.page import PASSAGE
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.simulate import simulate

MEASURES = ("skip_rate", "ffd_ms", "gaze_ms")
SEEDS = range(5)
HEADS = {
    "Page in view": (SimSettings(span=1.0), Mount()),
    "Page two views wide": (SimSettings(span=2.0), Mount()),
    "The same, following every fixation": (SimSettings(span=2.0), Mount(deadband=0.0)),
    "The same, at 0.5 rad/s": (SimSettings(span=2.0, max_speed=0.5), Mount()),
}


def against_provo(data: Path) -> None:
    words = provo.rows(data, "provo", provo.HELD_OUT)
    unbroken = provo.text_of(words, " ")
    runs = {
        "Regression on length and frequency": _regression(data, words, "en"),
        "Simulated, given the screen's line breaks": _simulated(provo.text_of(words)),
        "Simulated, given plain paragraphs": _simulated(unbroken),
        "Simulated, on wrong lines (`--width 70`)": _simulated(unbroken, width=70),
    }
    _compare("Provo, passages 46 to 55", words, runs)


def against_corpus(data: Path, path: Path, language: str) -> None:
    words = list(provo.table(path))
    runs = {
        "Regression on length and frequency": _regression(data, words, language),
        "Simulated": _simulated(provo.text_of(words), language),
    }
    _compare(f"{path.stem}, {len(words):,} words", words, runs)


def against_ratings(data: Path) -> None:
    path = data / "eye-tracking/letter_similarity.tsv"
    ratings = np.genfromtxt(path, delimiter="\t", skip_header=1)[:, 1:]
    confusion = rendered_confusion()
    likeness = -confusion.mismatch(confusion.letters, confusion.letters)
    print_header("Rendered letters", "r with similarity ratings")
    print_row("Log confusion, 325 pairs", f"{_pearson(likeness.ravel(), ratings.ravel()):.2f}")


def time_commands(data: Path) -> None:
    words = np.array([row["word"] for row in provo.rows(data, "provo", range(100))], object)
    print_header("Command", "Words", "CPU, s", "Peak memory, MB")
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "text.txt"
        for name, options, size in (
            ("scanpath", ("--readers", "40"), 2000),
            ("surprisal", (), 2000),
            ("train-context", ("-o", f"{folder}/context.npz"), 200_000),
        ):
            for count in (size, 10 * size):
                text.write_text(" ".join(np.resize(words, count)), "utf-8")
                *_, cpu, memory = command(name, text, *options)
                print_row(f"`{name}`", f"{count:,}", f"{cpu:.1f}", f"{memory:.0f}")


def pace_of_the_head(data: Path) -> None:
    print_header("Simulated head", "Pace", "Words right", "Words a minute", "Median dwell, ms")
    for title, (settings, mount) in HEADS.items():
        for pace in ("fast", "human"):
            head, words, times = open_head(settings, mount), [], []
            for event in simulate(Reader(settings=LoopSettings(pace=pace), mount=mount), head):
                if isinstance(event, Word):
                    words.append(event.text)
                elif isinstance(event, Fixation):
                    times.append(head.time)
            right = f"{sum(verbatim(words, PASSAGE.split()))} of {len(PASSAGE.split())}"
            dwell = f"{1000 * np.median(np.diff(times)):.0f}" if pace == "human" else ""
            print_row(title, pace, right, f"{60 * len(words) / head.time:.0f}", dwell)


def _simulated(text: str, language: str = "en", width: int | None = None) -> np.ndarray:
    """The measures of 40 readers, by seed and word."""
    model = SurprisalOptions(language).model(NEIGHBORS)
    runs = (HumanReaders(model, 40, seed).read(text, width) for seed in SEEDS)
    words = ([word for scan in run for word in scan.words()] for run in runs)
    rows = [[(w.skip_rate, w.first_fixation_ms, w.gaze_ms) for w in run] for run in words]
    return np.array(rows, dtype=float)


def _regression(data: Path, words: list[provo.Row], language: str) -> np.ndarray:
    """The baseline, fitted to the same passages as the simulated readers."""
    fitted = provo.rows(data, "provo", provo.FITTED)
    weights = np.linalg.lstsq(_predictors(fitted, "en"), _measures(fitted), rcond=None)[0]
    return (_predictors(words, language) @ weights)[None]


def _predictors(words: list[provo.Row], language: str) -> np.ndarray:
    printed = [word["word"] for word in words]
    frequency = FrequencyContext(language_lexicon(language))
    logs = frequency.log_probabilities((), [token.word for token in tokens_of(printed)])
    return np.c_[np.ones(len(words)), [*map(len, printed)], logs]


def _compare(title: str, words: list[provo.Row], results: Mapping[str, np.ndarray]) -> None:
    def means(runs: np.ndarray) -> tuple[str, ...]:
        skip, first, gaze = np.nanmean(runs, axis=(0, 1))
        return f"{skip:.3f}", f"{first:.0f}", f"{gaze:.0f}"

    observed = _measures(words)
    names = ("Skip rate", "First fixation", "Gaze")
    print_header(title, *(f"{name}, r" for name in names), *(f"{name}, mean" for name in names))
    print_row("The real readers", "", "", "", *means(observed[None]))
    for name, runs in results.items():
        r = np.mean([[*map(_pearson, run.T, observed.T)] for run in runs], axis=0)
        print_row(name, *(f"{value:.3f}" for value in r), *means(runs))


def _measures(words: list[provo.Row]) -> np.ndarray:
    return np.transpose([provo.column(words, name) for name in MEASURES])


def _pearson(first: np.ndarray, second: np.ndarray) -> float:
    both = ~np.isnan(first + second)
    return float(np.corrcoef(first[both], second[both])[0, 1])


if __name__ == "__main__":
    parts = {
        "provo": against_provo,
        "letters": against_ratings,
        "speed": time_commands,
        "pace": pace_of_the_head,
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--corpus", nargs=2)
    args = parser.parse_args()
    if args.corpus:
        against_corpus(args.data, Path(args.corpus[0]), args.corpus[1])
    else:
        for part in args.parts:
            parts[part](args.data)
