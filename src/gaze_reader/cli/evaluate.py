"""gaze-reader evaluate: read a lexicon's words as symbols, and score the planner."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from gaze_reader.cli.options import add_json, print_record
from gaze_reader.cli.train import LEXICON_HELP
from gaze_reader.errors import GazeReaderError
from gaze_reader.planning.catalog import LETTER_PLANNERS

if TYPE_CHECKING:
    from gaze_reader.planning.letters import LetterPlanner

_LINES = {
    "accuracy": "Words read correctly  {:.1%}",
    "prediction_rate": "Letters predicted     {:.1%}",
    "gazes_per_word": "Gazes a word          {:.2f}",
    "threshold": "Threshold             {}",
    "saccade_cells": "Cells a saccade       {:.2f}",
    "novelty_auc": "Novelty AUC           {:.3f}",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="LEXICON", help=LEXICON_HELP)
    parser.add_argument(
        "--planner", choices=LETTER_PLANNERS, help="Default: map with a model, else prefix."
    )
    parser.add_argument("--model", default="", help="Lexical map made by `gaze-reader train`.")
    level = parser.add_mutually_exclusive_group()
    level.add_argument("--threshold", type=float, help="Skip what is more probable than this.")
    level.add_argument(
        "--accuracy",
        type=float,
        default=1.0,
        help="Use the lowest threshold that reads this share of the words correctly. Default: 1.",
    )
    parser.add_argument(
        "--saccade-cost",
        type=float,
        default=0.0,
        help="Gazes that a move of one cell costs, for entropy, optimal and bayes. Default: 0.",
    )
    parser.add_argument(
        "--wary", action="store_true", help="Check for unknown words, as `read` does."
    )
    parser.add_argument(
        "--unseen", metavar="LEXICON", help="Score the map's novelty on these other words."
    )
    parser.add_argument(
        "--each-word",
        action="store_true",
        help="Print each word's reading, gazes and novelty in place of the means.",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from gaze_reader.language.lexicon import load_lexicon
    from gaze_reader.planning.catalog import letter_planner
    from gaze_reader.planning.evaluation import evaluate, novelty_auc
    from gaze_reader.planning.skipping import MapPlanner

    name = args.planner or ("map" if args.model else "prefix")
    if args.unseen and name != "map":
        raise GazeReaderError("novelty comes from a map: --unseen needs --planner map")
    lexicon = load_lexicon(args.lexicon)
    planner = letter_planner(
        name, lexicon, args.model, wary=args.wary, saccade_cost=args.saccade_cost
    )
    score = evaluate(planner, lexicon.words, args.threshold, args.accuracy)
    unseen = []
    if args.unseen:
        unseen = [word for word in load_lexicon(args.unseen).words if word not in lexicon]
        if not unseen:
            raise GazeReaderError(f"every word of {args.unseen} is in {args.lexicon} too")
    if args.each_word:
        _print_words(planner.at_threshold(score.threshold), [*lexicon.words, *unseen], args.json)
        return 0
    record = asdict(score)
    if unseen and isinstance(planner, MapPlanner):
        record["novelty_auc"] = novelty_auc(planner.map, lexicon.words, unseen)
    if args.json:
        print_record(record)
    else:
        print("\n".join(_LINES[key].format(value) for key, value in record.items()))
    return 0


def _print_words(planner: LetterPlanner, words: Sequence[str], as_json: bool) -> None:
    from gaze_reader.planning.evaluation import read_symbols
    from gaze_reader.planning.skipping import MapPlanner

    for word in words:
        reading = read_symbols(planner, word)
        record: dict[str, Any] = {"word": word, "read": reading.guess.text, "gazes": reading.gazes}
        if isinstance(planner, MapPlanner):
            record["novelty"] = round(planner.map.novelty(word), 4)
        if as_json:
            print_record(record)
        else:
            print("  ".join(f"{name} {value}" for name, value in record.items()))
