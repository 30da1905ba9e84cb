"""gaze-reader surprisal: raw and average neighborhood surprisal for each word of a text."""

import argparse
from dataclasses import asdict
from pathlib import Path

from gaze_reader.cli.options import add_json, add_settings, print_record, settings_from
from gaze_reader.language.surprisal_options import SurprisalOptions
from gaze_reader.text_files import read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", type=Path, metavar="TEXT_FILE", help="UTF-8 text to score.")
    parser.add_argument(
        "--q", type=float, help="Sharpness of sight; noise is 1/q. Default: the poster's 1.3."
    )
    add_settings(parser, SurprisalOptions)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from gaze_reader.language.confusion import checked_q
    from gaze_reader.language.surprisal import POSTER_Q

    q = POSTER_Q if args.q is None else checked_q(args.q)
    text = read_text(args.text)
    scores = settings_from(args, SurprisalOptions).model().score(text, q)
    if not args.json:
        print(f"{'raw bits':>8}  {'ANS bits':>8}  {'P(word)':>7}  token")
    for score in scores:
        if args.json:
            print_record(asdict(score))
        elif score.surprisal is None:
            print(f"{'':29}{score.text}")
        else:
            bits = f"{score.surprisal:8.2f}  {score.neighborhood_surprisal:8.2f}"
            print(f"{bits}  {score.posterior:7.3f}  {score.text}")
    return 0
