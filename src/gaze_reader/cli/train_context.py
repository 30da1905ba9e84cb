"""gaze-reader train-context: an interpolated Kneser-Ney trigram from the user's own text."""

import argparse
from pathlib import Path

from gaze_reader.errors import GazeReaderError
from gaze_reader.text_files import read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", type=Path, nargs="+", metavar="TEXT_FILE", help="UTF-8 text.")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="MODEL.npz", help="File for --context."
    )


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from gaze_reader.language.context_tokens import tokenize
    from gaze_reader.language.kneser_ney import TrigramCounts

    if args.output.suffix != ".npz":
        raise GazeReaderError(f"the model's name must end in .npz, unlike {args.output}")
    if not args.output.parent.is_dir():
        raise GazeReaderError(f"the folder {args.output.parent} does not exist")
    tokens = (token for path in args.texts for token in tokenize(read_text(path)))
    trigrams = TrigramCounts.of(tqdm(tokens, unit="word", delay=1, leave=False, disable=None))
    trigrams.save(args.output)
    print(
        f"{args.output}: {trigrams.counts.sum():,} words, {len(trigrams.vocabulary):,} different, "
        f"in {len(trigrams.keys):,} trigrams"
    )
    return 0
