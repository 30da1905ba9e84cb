"""Learning through OCR: what new words and phrases save, and whether misreadings get in."""

import random
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cards import FONTS, photograph, print_card
from scoring import print_header, print_row, verbatim

from gaze_reader import Reader, ReadingOptions, Word, language_lexicon, load_lexicon
from gaze_reader.language.cascade import save_cascade, train_cascade
from gaze_reader.language.context_tokens import tokenize
from gaze_reader.language.learned_words import LearnedWords
from gaze_reader.study.phrases import RECURRING

READINGS = 10
SHOWINGS_OF_BAD_PRINT = 4


def read(reader: Reader, picture: np.ndarray) -> tuple[list[Word], float]:
    """The words, and the most CPU time that passed between two events after the first."""
    words, times = [], []
    for event in reader.read_image(picture):
        words += [event] * isinstance(event, Word)
        times.append(time.process_time())
    return words, np.diff(times).max(initial=0)


def measure_savings(store: Path) -> None:
    verbs = load_lexicon("italian_verbs").words
    italian = [word for word in language_lexicon("it", 5000).words if word not in verbs]
    new = random.Random(0).sample(italian, 40)
    reader = Reader(ReadingOptions("it", "map", "italian_verbs", learn=True, learned=str(store)))
    old_card = photograph(print_card(verbs, FONTS[0], 56), 0)
    print_header("Readings", "Fixations a new word", "New words right", "Old words right", "Pause")
    longest = 0.0
    for seed in range(READINGS + 1):
        words, pause = read(reader, photograph(print_card(new, FONTS[0], 56), seed))
        longest = max(longest, pause)
        if seed in (0, READINGS):
            old, _ = read(reader, old_card)
            right = [
                f"{sum(verbatim([word.text for word in got], label)) / len(label):.0%}"
                for got, label in ((words, new), (old, verbs))
            ]
            fixations = sum(word.fixations for word in words) / len(new)
            print_row(seed, f"{fixations:.2f}", *right, f"{longest * 1000:.0f} ms")


def count_slips(folder: Path) -> None:
    """The very same bad picture is shown again, so that its misreadings recur."""
    rare = language_lexicon("en", 80_000).words[60_000:]
    print_header("Planner", "Rare words shown", "Misread", "Learned", "Misreadings learned")
    for planner in ("bayes", "map"):
        store, shown, misread = folder / f"{planner}.db", set(), set()
        reader = Reader(ReadingOptions(planner=planner, learn=True, learned=str(store)))
        for seed, font in enumerate(FONTS[:6]):
            words = random.Random(seed).sample(rare, 20)
            picture = photograph(print_card(words, font, 30), seed, blur=1.0 + 0.08 * seed, noise=5)
            for _ in range(SHOWINGS_OF_BAD_PRINT):
                misread |= set(words) - {word.text for word in read(reader, picture)[0]}
            shown |= set(words)
        with closing(LearnedWords(store, "en")) as kept:
            slips = kept.learned.keys() - shown
        print_row(planner, len(shown), len(misread), len(kept.learned), " ".join(slips) or "none")


def compare_contexts(folder: Path) -> None:
    """The bayes planner on poor pictures of phrases that the cascade was trained on."""
    text = " ".join(RECURRING)
    save_cascade(train_cascade(tokenize(f"{text} " * 20)), folder / "cascade.npz")
    pictures = [
        photograph(print_card(text.split(), font, 30), seed, blur=1.3, noise=6)
        for seed, font in enumerate(FONTS[:4])
    ]
    print_header("Context", "Fixations a word", "Words right")
    for name, path in (("English trigram", ""), ("Cascade", str(folder / "cascade.npz"))):
        reader = Reader(ReadingOptions(context=path))
        pages = [read(reader, picture)[0] for picture in pictures]
        right = sum(sum(verbatim([word.text for word in page], text.split())) for page in pages)
        fixations = sum(word.fixations for page in pages for word in page)
        printed = len(pages) * len(text.split())
        print_row(name, f"{fixations / printed:.2f}", f"{right / printed:.1%}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        measure_savings(Path(scratch, "verbs.db"))
        count_slips(Path(scratch))
        compare_contexts(Path(scratch))
