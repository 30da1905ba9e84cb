"""The lexical map: its step beside MiniSom's, its capacity, and the cost of train and evaluate."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from minisom import MiniSom
from scoring import print_header, print_row

from gaze_reader import Lexicon, MapSettings, ceiling, language_lexicon, load_lexicon
from gaze_reader.language.letter_code import CODE_SIZE, alphabet_of, letter_codes
from gaze_reader.language.map_schedule import FixedTraining

LANGUAGES = ("en", "it", "de", "fi", "pl", "tr", "vi")
MINISOM_STEPS = 20_000


def compare_steps() -> None:
    verbs = load_lexicon("italian_verbs")
    codes = letter_codes(alphabet_of(verbs.words))
    shown = codes[np.random.default_rng(0).integers(len(codes), size=MINISOM_STEPS)]
    FixedTraining(verbs, MapSettings("thsom", size=2)).epoch()  # Compiles the step.
    peer, start = MiniSom(25, 25, CODE_SIZE, sigma=12, random_seed=0), time.process_time()
    peer.train(shown, MINISOM_STEPS)
    peer_step = (time.process_time() - start) / MINISOM_STEPS
    print_header("25 by 25 nodes", "µs a step", "Times faster", "CPU seconds for 100 epochs")
    print_row("MiniSom, which has no temporal layer", f"{peer_step * 1e6:.0f}", 1, "")
    for kind in ("thsom", "t2hsom"):
        training, start = FixedTraining(verbs, MapSettings(kind)), time.process_time()
        steps = sum(training.epoch() for _ in range(100))
        seconds = time.process_time() - start
        step = seconds / steps
        print_row(kind, f"{step * 1e6:.1f}", f"{peer_step / step:.0f}", f"{seconds:.1f}")


def measure_capacity(folder: Path) -> None:
    header = ("66 words at random", "1,000 commonest", "5,000 commonest", "To train 5,000")
    print_header("Share of the ceiling, all words correct", *header)
    for language in LANGUAGES:
        common = language_lexicon(language, 5000)
        few = Lexicon.from_words(random.Random(0).sample(common.words, 66))
        shares = []
        for lexicon in (few, language_lexicon(language, 1000), common):
            words, model = _saved(lexicon, folder), folder / "map.npz"
            _, cost = _run("train", words, "-o", model)
            score = json.loads(_run("evaluate", words, "--model", model, "--json")[0])
            assert score["accuracy"] == 1
            shares.append(f"{score['prediction_rate'] / ceiling(lexicon):.0%}")
        print_row(language, *shares, cost)


def measure_commands(folder: Path) -> None:
    planners = ("map", "prefix", "entropy")
    print_header("English words", "train", *(f"evaluate, {name}" for name in planners))
    for size in (500, 5000, 50_000):
        words, model = _saved(language_lexicon("en", size), folder), folder / "map.npz"
        _, cost = _run("train", words, "-o", model)
        costs = [_run("evaluate", words, "--planner", p, "--model", model)[1] for p in planners]
        print_row(f"{size:,}", cost, *costs)


def _saved(lexicon: Lexicon, folder: Path) -> Path:
    rows = (f"{word}\t{count}\n" for word, count in zip(lexicon.words, lexicon.counts, strict=True))
    (folder / "words.tsv").write_text("word\tcount\n" + "".join(rows), encoding="utf-8")
    return folder / "words.tsv"


def _run(*arguments: object) -> tuple[str, str]:
    """What the command prints, and its CPU time and peak memory."""
    # Linux counts a parent's memory in its child's peak, so a small process starts the command.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(f'{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss >> 10} MB')"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "gaze_reader", *arguments]
    *printed, cost = subprocess.check_output(list(map(str, command)), text=True).splitlines()
    return "\n".join(printed), cost


if __name__ == "__main__":
    compare_steps()
    with TemporaryDirectory() as scratch:
        measure_capacity(Path(scratch))
        measure_commands(Path(scratch))
