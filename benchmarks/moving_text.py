"""Text that moves or changes, read through `Reader.step`, beside RapidOCR.

python benchmarks/moving_text.py DATA [PART ...] [--half tune|report] [--changes FILE.tsv]

The halves share no photograph, seed or font. The clips are too few to split, so both halves have
all of them. CPU time leaves out rendering and decoding. tests/moving_scenes.py makes the streams.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
from datasets import display_changes, labelled, labelled_clips
from scoring import print_header, print_row
from stream_output import (
    Output,
    peer_at_defaults,
    peer_on_video,
    read_by_head,
    read_still,
    read_stream,
)
from stream_scoring import DEADLINE, Score, f1, score_display, score_signs, score_words

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from moving_scenes import (  # noqa: E402
    CHANGE_TIME,
    PHOTOGRAPH_MOTIONS,
    Drive,
    display_lines,
    display_stream,
    photograph_stream,
)

HALVES = ("tune", "report")
SPEEDS = (0.5, 0.8, 0.3)
DRIVES = 6
Trial = tuple[str, Output, Score]
Columns = dict[str, Callable[[Counter], object]]


def count(name: str) -> Callable[[Counter], object]:
    return lambda counts: counts[name]


def share(part: str, whole: str) -> Callable[[Counter], object]:
    return lambda counts: f"{counts[part]} of {counts[whole]}"


def of_blocks(column: Callable[[Counter], object]) -> Callable[[Counter], object]:
    return lambda counts: column(counts) if counts["with blocks"] else ""


def sure_share(*kinds: str) -> Callable[[Counter], object]:
    return lambda c: f"{sum(c[f'sure and {kind}'] for kind in kinds) / max(c['sure'], 1):.1%}"


WORD_COLUMNS: Columns = {
    "F1": lambda counts: f"{f1(counts):.3f}",
    "Right": share("right", "labels"),
    "Wrong": count("wrong"),
    "Repeated": count("repeated"),
    "Wrong above 0.9": sure_share("wrong"),
    "With repeats": sure_share("wrong", "repeated"),
}
DISPLAY_COLUMNS: Columns = {
    f"Whole line within {DEADLINE} s": share("in time", "changes"),
    "Later": count("late"),
    "Other lines": count("other lines"),
    "Right at first": count("first right"),
    "One block, right in time": of_blocks(count("blocks right")),
}
SIGN_COLUMNS: Columns = {
    "All words read": share("read", "signs"),
    "Each line once": count("once"),
    "False numbers": count("false numbers"),
    "Wrong words": count("wrong"),
    "Repeated words": count("repeated"),
    "One right block": of_blocks(count("blocks right")),
    "Other blocks": of_blocks(count("other blocks")),
    "False numbers in blocks": of_blocks(count("false numbers in blocks")),
}


class Table:
    """Prints a row for each series of trials, after the notes on them if those are asked for."""

    def __init__(self, args: argparse.Namespace, title: str, columns: Columns) -> None:
        self._args, self._columns = args, columns
        print_header(title, *columns, "CPU s a sample", "Share of a core")

    def row(self, name: str, trials: Iterable[Trial]) -> Counter:
        total = Counter()
        for sample, output, score in islice(trials, self._args.limit):
            total.update(score.counts)
            total.update(samples=1, cpu=output.cpu, seconds=output.seconds)
            total["with blocks"] += output.blocks is not None
            if self._args.verbose and score.notes:
                print(f"  {name}: {sample}", *score.notes, sep="\n    ", flush=True)
        self.print(name, total)
        return total

    def print(self, name: str, total: Counter) -> None:
        load = f"{total['cpu'] / total['seconds']:.0%}" if total["seconds"] else ""
        cpu = f"{total['cpu'] / max(total['samples'], 1):.2f}"
        print_row(name, *(column(total) for column in self._columns.values()), cpu, load)


def readers(args: argparse.Namespace, peer: Callable = peer_on_video) -> dict[str, Callable]:
    return {"gaze_reader": read_stream} | ({} if args.no_peer else {"RapidOCR": peer})


def seed_of(args: argparse.Namespace, index: int) -> int:
    return 2 * index + HALVES.index(args.half)


def photograph_trials(args: argparse.Namespace, read: Callable) -> Iterable[Trial]:
    """`read` takes a photograph and a seed, which is the photograph's number."""
    numbered = enumerate(labelled(args.data / "scene-photos", 640))
    for seed, photo in islice(numbered, seed_of(args, 0), None, 2):
        output = read(photo.image, seed)
        yield photo.name, output, score_words(output, photo.words)


def photograph_table(args: argparse.Namespace, title: str, motions: Iterable[str]) -> Table:
    def in_motion(read, motion, image, seed):
        return read(photograph_stream(image, motion, seed))

    table = Table(args, title, WORD_COLUMNS)
    table.row("`read`", photograph_trials(args, lambda image, seed: read_still(image)))
    for name, read in readers(args).items():
        for motion in motions:
            table.row(
                f"{name}, {motion}", photograph_trials(args, partial(in_motion, read, motion))
            )
    return table


def photos(args: argparse.Namespace) -> None:
    table = photograph_table(args, "Photographs before a camera", ["still"])
    table.row("gaze_reader, by the head", photograph_trials(args, read_by_head))


def motions(args: argparse.Namespace) -> None:
    photograph_table(args, "Photographs in motion", PHOTOGRAPH_MOTIONS)


def clips(args: argparse.Namespace) -> None:
    def trials(read):
        for clip in labelled_clips(args.data / "clips"):
            output = read(clip.frames())
            yield clip.path.name, output, score_words(output, clip.words, clip.optional)

    table = Table(args, "Clips, the same in both halves", WORD_COLUMNS)
    for name, read in readers(args).items():
        table.row(name, trials(read))


def displays(args: argparse.Namespace) -> None:
    def trials(read, among_lines):
        for index, texts in enumerate(display_changes(args.changes)):
            seed = seed_of(args, index)
            output = read(display_stream(*texts, among_lines, seed))
            lines = (display_lines(text, among_lines) for text in texts)
            name = f"{texts[0]!r} to {texts[1]!r} at {CHANGE_TIME} s, seed {seed}"
            yield name, output, score_display(output, *lines, CHANGE_TIME)

    table = Table(args, "Display changes", DISPLAY_COLUMNS)
    for name, read in readers(args).items():
        table.row(f"{name}, alone", trials(read, False))
        table.row(f"{name}, among lines", trials(read, True))


def drive_trials(args: argparse.Namespace, read: Callable, world: str, **size) -> Iterable[Trial]:
    for index in range(DRIVES):
        seed, speed = seed_of(args, index), args.speed or SPEEDS[index % len(SPEEDS)]
        drive = Drive(world, seed=seed, speed=speed, **size)
        output = read(drive.frames())
        yield f"seed {seed} at {speed} m/s", output, score_signs(output, drive)


def corridor(args: argparse.Namespace) -> None:
    table = Table(args, "Door plates", SIGN_COLUMNS)
    for name, read in readers(args, peer_at_defaults).items():
        for width, height in ((640, 480), (1280, 720)):
            if args.height in (None, height):
                trials = drive_trials(args, read, "corridor", width=width, height=height)
                table.row(f"{name}, {width}x{height}", trials)


def shelf(args: argparse.Namespace) -> None:
    table = Table(args, "Identical price tags", SIGN_COLUMNS)
    for name, read in readers(args, partial(peer_on_video, verbatim=True)).items():
        table.row(name, drive_trials(args, read, "shelf"))


PARTS = {part.__name__: part for part in (photos, motions, clips, displays, corridor, shelf)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds scene-photos and clips.")
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    parser.add_argument("--half", choices=HALVES, default="report", help="Default: report.")
    parser.add_argument("--changes", type=Path, help="A TSV with the columns before and after.")
    parser.add_argument("--limit", type=int, metavar="N", help="Samples in each row, at most.")
    parser.add_argument("--speed", type=float, help=f"Of every drive. Default: {SPEEDS} in turn.")
    parser.add_argument("--height", type=int, choices=(480, 720), help="One corridor camera only.")
    parser.add_argument("--no-peer", action="store_true", help="Leave RapidOCR out.")
    parser.add_argument("--verbose", action="store_true", help="List each sample's errors.")
    args = parser.parse_intermixed_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    if "displays" in args.parts and not args.changes:
        parser.error("displays needs --changes")
    cv2.setNumThreads(1)
    for part in args.parts or PARTS:
        if part == "displays" and not args.changes:
            print("\ndisplays is left out, since it needs --changes", file=sys.stderr)
        else:
            PARTS[part](args)


if __name__ == "__main__":
    main()
