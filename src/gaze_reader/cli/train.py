"""gaze-reader train: make a lexical map, or a cascade of two."""

import argparse
import sys
from pathlib import Path

from gaze_reader.cli.options import add_settings, settings_from
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.map_settings import MapSettings

LEXICON_HELP = (
    "A table with the columns word and count, a list of words, running text, "
    "or italian_verbs for the shipped verbs."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="LEXICON", help=LEXICON_HELP)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL.npz")
    add_settings(parser, MapSettings)
    parser.add_argument(
        "--cascade",
        action="store_true",
        help="Learn the phrases of a running text with a second map, for `read --context`.",
    )


def run(args: argparse.Namespace) -> int:
    settings, output = settings_from(args, MapSettings), args.output.expanduser()
    _refuse_unfit_output(output, Path(args.lexicon).expanduser())
    (_train_cascade if args.cascade else _train_map)(args.lexicon, settings, output)
    return 0


def _train_map(source: str, settings: MapSettings, output: Path) -> None:
    from gaze_reader.language.lexicon import load_lexicon
    from gaze_reader.language.lexicon_prefixes import ceiling
    from gaze_reader.language.map_file import save_map
    from gaze_reader.language.map_training import train_map
    from gaze_reader.planning.evaluation import evaluate
    from gaze_reader.planning.skipping import MapPlanner

    lexicon = load_lexicon(source)
    trained = train_map(lexicon, settings, progress=sys.stderr.isatty())
    save_map(trained, output)
    score = evaluate(MapPlanner(trained, wary=False), lexicon.words, trained.threshold)
    print(f"Wrote {output}: a {settings.map} map of {len(lexicon):,} words.")
    print(
        f"At the threshold {trained.threshold} it reads {score.accuracy:.1%} of them correctly and "
        f"predicts {score.prediction_rate:.1%} of their letters; "
        f"the ceiling is {ceiling(lexicon):.1%}."
    )


def _train_cascade(source: str, settings: MapSettings, output: Path) -> None:
    from gaze_reader.language.cascade import save_cascade, train_cascade
    from gaze_reader.language.context_tokens import tokenize
    from gaze_reader.language.lexicon import MAX_FILE_BYTES
    from gaze_reader.text_files import read_text

    if settings != MapSettings(seed=settings.seed):
        raise GazeReaderError("a cascade is made of growing maps, whose only setting is the seed")
    text = read_text(Path(source).expanduser(), MAX_FILE_BYTES)
    upper = train_cascade(tokenize(text), settings.seed)
    save_cascade(upper, output)
    print(f"Wrote {output}: a cascade of {len(upper.labels):,} nodes, for `--context`.")


def _refuse_unfit_output(output: Path, source: Path) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise GazeReaderError(f"cannot write {output}: name a file in a folder that exists")
    if output.exists() and source.exists() and output.samefile(source):
        raise GazeReaderError(f"the model would replace the lexicon {source}; name another file")
