"""Accuracy, CPU and calibration on still pictures, beside RapidOCR and Tesseract.

python benchmarks/accuracy.py DATA [PLOT.png]
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import peers
from cards import cards, unknown_words
from datasets import Sample, enlarge, labelled, running_text, shift
from matplotlib.figure import Figure
from scoring import plain_words, print_header, print_row, verbatim, word_error, word_f1

from gaze_reader.reading.events import Word
from gaze_reader.reading.reader import Reader

Judged = list[tuple[float, bool]]
default_reader = cache(Reader)
# A pixel more or less changes a few words, so one pass over a set is partly luck.
SHIFTS = ((1, 1), (3, -2), (-2, 3), (-3, -1), (2, 4))
ENLARGEMENTS = (1.03, 1.06, 1.09)


def read(reader: Reader, image: np.ndarray) -> list[Word]:
    return [event for event in reader.read_image(image) if isinstance(event, Word)]


def share_verbatim(readings: list[list[str]], labels: list[list[str]]) -> float:
    pairs = zip(readings, labels, strict=True)
    right = sum(sum(verbatim(" ".join(texts).split(), label)) for texts, label in pairs)
    return right / sum(map(len, labels))


def judge_exactly(words: list[Word], sample: Sample) -> Judged:
    right = verbatim([word.text for word in words], sample.words)
    return [(word.confidence, is_right) for word, is_right in zip(words, right, strict=True)]


def judge_plainly(words: list[Word], sample: Sample) -> Judged:
    """A word is right if the labels hold its plain parts. Print with no label is left out."""
    wanted = plain_words(sample.words)
    return [
        (word.confidence, set(parts) <= set(wanted) or "".join(parts) in wanted)
        for word in words
        if (parts := plain_words([word.text])) and _is_labelled(word, sample)
    ]


def _is_labelled(word: Word, sample: Sample) -> bool:
    box = np.array(word.box)
    return not sample.boxes or any(
        (np.maximum(box[:2], other[:2]) < np.minimum(box[2:], other[2:])).all()
        for other in sample.boxes
    )


def compare(
    title: str, samples: Iterator[Sample], score: Callable, judge: Callable, rivals: tuple
) -> Judged:
    """Each picture goes to every reader in turn, so that all meet the same load."""
    labels, judged, fixations = [], [], []
    readings, seconds = [[] for _ in range(1 + len(rivals))], np.zeros(1 + len(rivals))

    def ours(image: np.ndarray) -> list[str]:
        words[:] = read(default_reader(), image)
        return [word.text for word in words]

    words: list[Word] = []
    for sample in samples:
        for index, run in enumerate((ours, *rivals)):
            start = peers.cpu_seconds()
            readings[index].append(run(sample.image))
            seconds[index] += peers.cpu_seconds() - start
        labels.append(sample.words)
        judged += judge(words, sample)
        fixations += [word.fixations for word in words]
    results = [
        f"{score(texts, labels):.3f} in {1000 * spent / len(labels):,.0f} ms"
        for texts, spent in zip(readings, seconds, strict=True)
    ]
    results += [""] * (3 - len(results))
    print_row(title, *results, f"{seconds[1] / seconds[0]:.1f}x", f"{np.mean(fixations):.2f}")
    return judged


def report_calibration(judged: dict[str, Judged], plot: Path) -> None:
    print_header("Pictures", "Words with confidence above 0.9", "Wrong among them")
    figure = Figure(figsize=(5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for name, pairs in judged.items():
        confidence, right = np.array(pairs).T
        sure = confidence > 0.9
        print_row(name, f"{sure.sum()} of {len(sure)}", f"{1 - right[sure].mean():.1%}")
        bins = np.digitize(confidence, [0.4, 0.6, 0.8, 0.9, 0.97])
        full = [bins == index for index in range(6) if (bins == index).sum() >= 10]
        axes.plot(*([v[b].mean() for b in full] for v in (confidence, right)), "o-", label=name)
    axes.set(xlabel="confidence", ylabel="share of words right", title="Calibration")
    axes.legend(loc="lower right")
    figure.savefig(plot, dpi=100)


def main(data: Path, plot: Path) -> None:
    default_reader()
    rapid, text = peers.rapidocr(), running_text(data)
    sparse, page = (rapid, peers.tesseract(11)), (rapid, peers.tesseract(3))
    crops = (peers.rapidocr(detect=False), peers.tesseract(7))
    print_header("Work", "gaze_reader", "RapidOCR", "Tesseract", "Less CPU", "Fixations a word")
    photos = labelled(data / "scene-photos", 640)
    real = compare("Scene photographs, word F1", photos, word_f1, judge_plainly, sparse)
    shifted = (shift(photo, *by) for by in SHIFTS for photo in labelled(data / "scene-photos", 640))
    compare("The same, shifted by 1 to 4 pixels", shifted, word_f1, judge_plainly, sparse[:1])
    books = labelled(data / "book-pages")
    real += compare("Book pages, word F1", books, word_f1, judge_plainly, page)
    street = labelled(data / "street-words")
    real += compare("Street words, word error", street, word_error, judge_plainly, crops)
    larger = (enlarge(crop, by) for by in ENLARGEMENTS for crop in labelled(data / "street-words"))
    compare("The same, enlarged by 3 to 9%", larger, word_error, judge_plainly, crops[:1])
    rendered = []
    for title, samples in {
        "Running text": cards(text[-640:], 1),
        "Words outside the lexicon": cards(unknown_words(640, 2), 2),
        "Blurred, noisy text": cards(text[-1280:-640], 3, blur=2.0, noise=8),
    }.items():
        rendered += compare(f"{title}, verbatim", samples, share_verbatim, judge_exactly, page)
    report_calibration({"Photographs": real, "Rendered cards": rendered}, plot)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else "calibration.png"))
