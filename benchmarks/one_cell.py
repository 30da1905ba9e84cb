"""The map planner through OCR, one cell a look: on verbs it knows, and on words it does not."""

import argparse
import random
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from cards import FONTS, photograph, print_card
from scoring import print_header, print_row, verbatim

from gaze_reader import (
    Reader,
    ReadingOptions,
    Word,
    language_lexicon,
    load_lexicon,
    save_map,
    train_map,
)

VERBS = load_lexicon("italian_verbs")
SIZES = (18, 28, 48)
CONFIDENCE_BANDS = ((0, 0.8), (0.8, 0.9), (0.9, 0.97), (0.97, 1.01))


def read_pages(reader: Reader, fonts: Sequence[Path], upper: bool) -> Iterator[tuple[list, list]]:
    """For each font and size, 14 verbs and 4 other words, with the words read."""
    chance = random.Random(upper)
    others = [word for word in language_lexicon("it", 10_000).words if word not in VERBS]
    for font in fonts:
        for size in SIZES:
            words = chance.sample(VERBS.words, 14) + chance.sample(others, 4)
            words = [word.upper() if upper else word for word in chance.sample(words, len(words))]
            picture = photograph(print_card(words, font, 2 * size), size)
            yield words, [event for event in reader.read_image(picture) if isinstance(event, Word)]


def summary(pages: Sequence[tuple[list[str], list[Word]]]) -> list[str]:
    known, unknown, fixations, letters = [], [], 0, 0
    for words, read in pages:
        blocks = SequenceMatcher(None, words, [word.text for word in read], autojunk=False)
        right = {a + k: read[b + k] for a, b, n in blocks.get_matching_blocks() for k in range(n)}
        for index, word in enumerate(words):
            (known if word.lower() in VERBS else unknown).append(index in right)
            if word.lower() in VERBS and index in right:
                fixations, letters = fixations + right[index].fixations, letters + len(word)
    return [f"{share:.1%}" for share in (fmean(known), fixations / letters, fmean(unknown))]


def print_calibration(pages: Sequence[tuple[list[str], list[Word]]]) -> None:
    judged = [
        (word.confidence, right)
        for words, read in pages
        for word, right in zip(read, verbatim([word.text for word in read], words), strict=True)
    ]
    print_header("Confidence", "Words", "Mean confidence", "Right")
    for low, high in CONFIDENCE_BANDS:
        if band := [pair for pair in judged if low <= pair[0] < high]:
            means = (f"{fmean(column):.1%}" for column in zip(*band, strict=True))
            print_row(f"{low} to {min(high, 1)}", len(band), *means)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ocr", default="ppocr")
    parser.add_argument("--language", default="en")
    parser.add_argument("--fonts", nargs="+", type=Path, default=FONTS)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        model = f"{folder}/verbs.npz"
        save_map(train_map(VERBS), model)
        reader = Reader(ReadingOptions(args.language, "map", model, fovea=1, ocr=args.ocr))
    print_header("Print", "Verbs right", "Their letters fixated", "Other words right")
    pages = []
    for name, upper in (("lower case", False), ("CAPITALS", True)):
        pages.append(list(read_pages(reader, args.fonts, upper)))
        print_row(name, *summary(pages[-1]))
    print_calibration(pages[0] + pages[1])


if __name__ == "__main__":
    main()
