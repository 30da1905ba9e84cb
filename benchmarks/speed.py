"""Start-up, memory and growth of cost through `gaze-reader read`, and the time to plan a look.

python benchmarks/speed.py DATA
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from accuracy import read
from cards import FONTS, cards, photograph, print_card
from datasets import labelled, running_text
from scoring import print_header, print_row, word_f1

from gaze_reader.belief.word import WordBelief
from gaze_reader.language.context_models import context_for
from gaze_reader.language.lexicon import Lexicon, language_lexicon
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.reading.reader import Reader

# The child reports its own peak: the one that the kernel gives a parent includes the parent's.
MEASURED_MAIN = """
import time
from gaze_reader.cli.main import main
try:
    main()
finally:
    print(time.process_time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def command(*arguments: object) -> tuple[list[str], float, float, float]:
    """The words printed, seconds to the first of them, CPU seconds, and peak megabytes."""
    start = time.perf_counter()
    line = [sys.executable, "-c", MEASURED_MAIN, *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.readline()
        first = time.perf_counter() - start
        *words, cpu, kilobytes = (output + process.stdout.read()).split()
    return words, first, float(cpu), int(kilobytes) / 1024


def time_commands(data: Path, folder: Path) -> None:
    text, book = running_text(data), next(labelled(data / "book-pages"))
    pictures = {
        f"A page of {count:,} words": (
            photograph(print_card(text[:count], FONTS[5], 44, columns), 0),
            text[:count],
        )
        for count, columns in ((40, 44), (200, 70), (2000, 140))
    }
    pictures["A book page, 1.2 megapixels"] = book.image, book.words
    large = cv2.resize(book.image, (3000, 4000), interpolation=cv2.INTER_CUBIC)
    pictures["The same at 12 megapixels"] = large, book.words
    print_header("Command", "Word F1", "First output, s", "CPU, s", "Peak memory, MB")
    _, first, cpu, memory = min((command("--help") for _ in range(3)), key=lambda run: run[1])
    print_row("`--help`", "", f"{first:.2f}", f"{cpu:.2f}", f"{memory:.0f}")
    for title, (image, words) in pictures.items():
        cv2.imwrite(str(folder / "picture.jpg"), image)
        found, first, cpu, memory = command("read", folder / "picture.jpg")
        score = word_f1([found], [words])
        print_row(title, f"{score:.3f}", f"{first:.2f}", f"{cpu:.2f}", f"{memory:.0f}")


def padded_lexicon(size: int) -> Lexicon:
    """English, with rare compounds of its words to make up the size."""
    english = language_lexicon("en", size)
    pairs = np.random.default_rng(0).integers(0, 20_000, (size - len(english), 2))
    extra = ((english.words[a] + english.words[b], 0.001) for a, b in pairs)
    return english.merged(Lexicon.from_counts(extra)) if len(pairs) else english


def time_planning(data: Path) -> None:
    """Times each belief update together with the choice of fixation that follows it."""
    reader, times = Reader(), []

    def timed(method, starts: bool):
        def wrapper(*arguments):
            start = time.thread_time()
            result = method(*arguments)
            times.append(time.thread_time() - start + (0 if starts else times.pop()))
            return result

        return wrapper

    WordBelief.see = timed(WordBelief.see, starts=True)
    BayesPlanner.plan = timed(BayesPlanner.plan, starts=False)
    work = {
        "Running text": list(cards(running_text(data)[:320], 0)),
        "Scene photographs": list(labelled(data / "scene-photos", 640))[::3],
    }
    print_header("Belief update and choice, p95", *work)
    for size in (50_000, 500_000):
        lexicon, results = padded_lexicon(size), []
        reader.line_reader.prior = WordPrior(lexicon, context_for("en", lexicon))
        for samples in work.values():
            times.clear()
            for sample in samples:
                read(reader, sample.image)
            results.append(f"{1000 * np.percentile(times, 95):.1f} ms")
        print_row(f"{round(len(lexicon), -3):,} words", *results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_commands(Path(sys.argv[1]), Path(scratch))
    time_planning(Path(sys.argv[1]))
