"""The planner beside simpler ways to choose looks, each inside the same reader.

python benchmarks/planner_value.py DATA [words] [tracks] [turns] [--sweep]

`--sweep` tries many settings of each rival on the half `tune`. Without it, the settings that were
chosen there are scored on the half `report`. The readers take turns on each picture or frame, so a
busy machine slows all of them alike.
"""

import argparse
import math
import random
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from datasets import Sample, labelled, running_text, shift
from planner_rivals import FixedCell, Raster, TrackThreshold, WordThreshold
from scoring import print_header, print_row
from stream_output import Output, RecordedReader
from stream_scoring import f1, score_words

from gaze_reader import Frame, LoopSettings, ReadingOptions, SimSettings, Word, open_head, simulate
from gaze_reader.geometry.kinematics import Pose
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.reading.factory import make_line_reader
from gaze_reader.reading.reader import PLANNER
from gaze_reader.sim.page import render_page

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from moving_scenes import PHOTOGRAPH_MOTIONS, Drive, photograph_stream  # noqa: E402

# For each rival, the settings that a sweep tries, and those that it chose.
WORD_THRESHOLDS = (0.0, 0.5, 0.8, 0.9, 0.96, 0.99), (0.8, 0.9, 0.96)
TRACK_THRESHOLDS = (0.5, 0.8, 0.9, 0.96), (0.96,)
RASTER_STEPS = (0.5, 0.8, 0.95), (0.95,)
NARROW_FOVEA = 5
MOVING_PHOTOGRAPHS, DRIVES, POSTERS, WIDE_PHOTOGRAPHS = 21, 1, 4, 12
LONGEST_SCAN = 60.0
RESAMPLES, FEWEST_TO_RESAMPLE = 2000, 6

Trial = dict[str, Counter]
"""The counts of each reader on one sample. The planner's come first."""


def reader_with(planner: BayesPlanner, fovea: int = 0, has_head: bool = False) -> RecordedReader:
    """Warmed up, and with caches of its own."""
    reader = RecordedReader(ReadingOptions(fovea=fovea), LoopSettings(fixed_camera=not has_head))
    reader.planner, reader.line_reader = planner, make_line_reader(reader.options, planner)
    list(reader.read_image(open_head(SimSettings(text="Warm up 12")).capture().image))
    return reader


def in_any_order(readers: dict[str, RecordedReader]) -> list[tuple[str, RecordedReader]]:
    """The first to read a picture is a little slower than those after it."""
    return random.sample(list(readers.items()), len(readers))


def counts_of(output: Output, labels: Iterable[str], **more: float) -> Counter:
    return Counter(score_words(output, labels).counts, cpu=output.cpu, **more)


def margin(own: list[Counter], planners: list[Counter]) -> str:
    """The 95% interval of a rival's F1 less the planner's, by a paired bootstrap over samples."""
    chance, size = np.random.default_rng(0), len(own)
    if size < FEWEST_TO_RESAMPLE:
        return ""
    draws = chance.multinomial(size, np.full(size, 1 / size), RESAMPLES)

    def scores(samples: list[Counter]) -> np.ndarray:
        right, others = np.transpose(
            [(c["right"], c["wrong"] + c["repeated"] + c["labels"]) for c in samples]
        )
        return 2 * (draws @ right) / (draws @ (right + others))

    return "{:+.3f} to {:+.3f}".format(*np.quantile(scores(own) - scores(planners), (0.025, 0.975)))


def print_table(title: str, trials: Iterable[Trial], **means: str) -> None:
    """`means` gives the heading of each further count, which is shown as its mean a sample."""
    trials = list(trials)
    columns = {name: [trial[name] for trial in trials] for name in trials[0]}
    planners = next(iter(columns.values()))
    heading = f"{title} ({len(trials)})"
    print_header(heading, "F1", "Less the planner's", "CPU ms each", *means.values())
    for name, samples in columns.items():
        total = sum(samples, Counter())
        print_row(
            name,
            f"{f1(total):.3f}",
            "" if samples is planners else margin(samples, planners),
            f"{1000 * total['cpu'] / len(trials):.1f}",
            *(f"{total[count] / len(trials):.2f}" for count in means),
        )


def half(args: argparse.Namespace, folder: str, long_side: int | None = None) -> list[Sample]:
    return list(labelled(args.data / folder, long_side))[args.half :: 2]


def still_trial(readers: dict[str, RecordedReader], pictures: list[Sample]) -> Trial:
    """The pictures are variants of one, and are averaged."""
    trial = {name: Counter() for name in readers}
    for picture in pictures:
        for name, reader in in_any_order(readers):
            output = reader.start()
            events = list(reader.recorded(partial(reader.read_image, picture.image)))
            looks = sum(event.fixations for event in events if isinstance(event, Word))
            counts = counts_of(output, picture.words, fixations=looks)
            trial[name].update({key: count / len(pictures) for key, count in counts.items()})
    return trial


def word_readers(args: argparse.Namespace) -> dict[str, RecordedReader]:
    readers = {"The planner": reader_with(PLANNER)}
    for threshold in WORD_THRESHOLDS[args.half]:
        readers[f"Threshold {threshold}"] = reader_with(WordThreshold(threshold))
    return readers | {
        f"Threshold {PLANNER.confidence}, one look": reader_with(
            WordThreshold(PLANNER.confidence, 1)
        ),
        "Fixed cell": reader_with(FixedCell()),
        f"The planner, `fovea` {NARROW_FOVEA}": reader_with(PLANNER, NARROW_FOVEA),
        f"Fixed cell, `fovea` {NARROW_FOVEA}": reader_with(FixedCell(), NARROW_FOVEA),
    }


def words(args: argparse.Namespace) -> None:
    """Which words of a still picture to fixate, and where."""
    readers = word_readers(args)
    photographs = [[each, shift(each, 2, 3)] for each in half(args, "scene-photos", 640)]
    for title, samples in (
        ("Photographs", photographs),
        ("Street words", [[each] for each in half(args, "street-words")]),
        ("Receipts", [[each] for each in half(args, "receipts")[:6]]),
    ):
        trials = (still_trial(readers, pictures) for pictures in samples)
        print_table(title, trials, fixations="Fixations each")


def stream_trial(
    readers: dict[str, RecordedReader], frames: Iterable[Frame], labels: list[str]
) -> Trial:
    outputs = {name: reader.start() for name, reader in readers.items()}
    for frame in frames:
        for _, reader in in_any_order(readers):
            list(reader.step(frame))
    for reader in readers.values():
        list(reader.recorded(reader.finish))
    return {name: counts_of(output, labels) for name, output in outputs.items()}


def tracks(args: argparse.Namespace) -> None:
    """Which lines to read again, as they move."""
    readers = {"The planner": reader_with(PLANNER)}
    for threshold in TRACK_THRESHOLDS[args.half]:
        readers[f"Threshold {threshold}"] = reader_with(TrackThreshold(threshold, False))
        readers[f"Threshold {threshold}, retrying"] = reader_with(TrackThreshold(threshold, True))

    def photographs() -> Iterator[Trial]:
        for index, each in enumerate(spread(half(args, "scene-photos", 640), MOVING_PHOTOGRAPHS)):
            motion = PHOTOGRAPH_MOTIONS[index % len(PHOTOGRAPH_MOTIONS)]
            frames = photograph_stream(each.image, motion, 2 * index + args.half)
            yield stream_trial(readers, frames, each.words)

    def drives() -> Iterator[Trial]:
        for index in range(DRIVES):
            drive = Drive("corridor", seed=2 * index + args.half, speed=0.8)
            yield stream_trial(readers, drive.frames(), [sign.text for sign in drive.signs])

    print_table("Photographs in motion", photographs())
    print_table("Corridor drives", drives())


def spread(samples: list[Sample], count: int) -> list[Sample]:
    return samples[:: max(len(samples) // count, 1)][:count]


def head_trial(
    readers: dict[str, tuple[RecordedReader, Callable]], sample: Sample, span: float, seed: int
) -> Trial:
    """Each reader comes with what makes its planner from the head and the picture's reach."""
    trial = {}
    for name, (reader, make_planner) in readers.items():
        head = open_head(SimSettings(rate=15.0, seed=seed))
        head.show(sample.image, span)
        half_width = span * math.tan(head.settings.field_of_view / 2)
        height, width = sample.image.shape[:2]
        reach = Pose(math.atan(half_width), math.atan(half_width * height / width))
        reader.planner = planner = make_planner(head, reach)
        output, last_word = reader.start(), 0.0
        for event in simulate(reader, head, LONGEST_SCAN):
            last_word = head.time if isinstance(event, Word) else last_word
            if isinstance(planner, Raster) and not planner.stops:
                break
        held = [event for event in reader.recorded(reader.finish) if isinstance(event, Word)]
        times = {"seconds": head.time, "last_word": head.time if held else last_word}
        trial[name] = counts_of(output, sample.words, **times)
    return trial


def turns(args: argparse.Namespace) -> None:
    """Where to turn the head."""
    whole_range = Pose(SimSettings.pan_limit, SimSettings.tilt_limit)
    makers = {"The planner": lambda head, reach: PLANNER}
    for step in RASTER_STEPS[args.half]:
        makers[f"Raster, step {step}"] = lambda head, _, step=step: Raster(head, whole_range, step)
    for step in RASTER_STEPS[args.half]:
        makers[f"Raster of the picture alone, step {step}"] = partial(Raster, step=step)
    readers = {name: (reader_with(PLANNER, has_head=True), make) for name, make in makers.items()}
    text, posters = running_text(args.data), []
    for index in range(args.half, 2 * POSTERS, 2):
        own = text[200 * index :][: 20 + 10 * (index // 2)]
        posters.append(Sample(f"{index}", render_page(textwrap.fill(" ".join(own), 64), 48), own))
    for title, samples, span in (
        ("Posters, 2 views wide", posters, 2.0),
        ("Photographs, 1.5 views wide", spread(half(args, "scene-photos"), WIDE_PHOTOGRAPHS), 1.5),
    ):
        trials = (head_trial(readers, each, span, seed) for seed, each in enumerate(samples))
        print_table(title, trials, seconds="Simulated s", last_word="To the last word")


PARTS = {part.__name__: part for part in (words, tracks, turns)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that docs/benchmarks.md describes.")
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    parser.add_argument(
        "--sweep",
        dest="half",
        action="store_const",
        const=0,
        default=1,
        help="Try many settings of each rival, on the half `tune`.",
    )
    args = parser.parse_intermixed_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    cv2.setNumThreads(1)
    for part in args.parts or PARTS:
        PARTS[part](args)


if __name__ == "__main__":
    main()
