"""gaze-reader scanpath: simulate people reading a text."""

import argparse
from dataclasses import asdict
from pathlib import Path

from gaze_reader.cli.options import add_json, add_settings, print_record, settings_from
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.surprisal_options import SurprisalOptions
from gaze_reader.text_files import read_text

MOST_TEXT_BYTES = 16 * 2**20
MOST_READINGS = 50_000_000
_PICTURES = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", type=Path, metavar="TEXT_FILE", help="UTF-8 text to read.")
    parser.add_argument("--readers", type=int, default=40, metavar="N", help="Default: 40.")
    parser.add_argument("--seed", type=int, default=0, help="Another seed gives other readers.")
    parser.add_argument(
        "--width",
        type=int,
        help="Characters on a line of the readers' screen. By default the text keeps its line "
        "breaks, and paragraphs without any are wrapped at 99.",
    )
    parser.add_argument(
        "--export", type=Path, metavar="FOLDER", help="Write fixations.csv and words.csv here."
    )
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="Draw the first reader, as PNG, SVG or PDF."
    )
    add_settings(parser, SurprisalOptions)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from gaze_reader.human.page import lay_out
    from gaze_reader.human.readers import NEIGHBORS, HumanReaders
    from gaze_reader.study.scanpath_export import export

    if args.plot and not (args.plot.suffix.lower() in _PICTURES and args.plot.parent.is_dir()):
        raise GazeReaderError(
            f"cannot draw to {args.plot}: it must end in {', '.join(_PICTURES)}, "
            "in a folder that exists"
        )
    text = read_text(args.text, MOST_TEXT_BYTES)
    if len(text.split()) * args.readers > MOST_READINGS:
        raise GazeReaderError(f"words times readers must be at most {MOST_READINGS:,}")
    lines = lay_out(text, args.width)
    model = settings_from(args, SurprisalOptions).model(NEIGHBORS)
    readers = HumanReaders(model, args.readers, args.seed)
    progress = tqdm(lines, unit="line", delay=1, leave=False, disable=None)
    scans = [readers.read_line(line) for line in progress]
    if args.export:
        export(scans, args.export)
    if args.plot:
        from gaze_reader.study.scanpath_figure import draw

        draw(scans, args.plot)
    if not args.json:
        print("skipped  first ms  gaze ms  token")
    for word in (word for scan in scans for word in scan.words()):
        if args.json:
            print_record(asdict(word))
        else:
            first, gaze = (
                f"{ms:.0f}" if ms else "-" for ms in (word.first_fixation_ms, word.gaze_ms)
            )
            print(f"{word.skip_rate:7.0%}  {first:>8}  {gaze:>7}  {word.text}")
    return 0
