"""gaze-reader reproduce: run the papers' experiments, and those on their future work."""

import argparse
from collections.abc import Callable
from pathlib import Path

from gaze_reader.cli.options import add_settings, settings_from
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.surprisal_options import SurprisalOptions

EXPERIMENTS = {
    "ferro": "both experiments of Ferro et al., and the default",
    "third-rule": "the T2HSOM with and without its third temporal rule",
    "capacity": "growing and fixed maps on up to 5,000 words",
    "novelty": "how well unknown words are noticed",
    "phrases": "the cascade beside the trigram",
    "development": "a simulated head that starts knowing no words",
}
MAX_SEEDS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listed = "; ".join(f"{name}: {summary}" for name, summary in EXPERIMENTS.items())
    parser.add_argument("experiments", nargs="*", metavar="EXPERIMENT", help=f"{listed}.")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("reproduction"),
        metavar="FOLDER",
        help="Where the figures go. Default: reproduction.",
    )
    parser.add_argument("--seeds", type=int, default=10, help="Maps of each kind. Default: 10.")
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="FOLDER",
        help="Run Smith and Levy's analysis on this eye-tracking corpus.",
    )
    add_settings(parser, SurprisalOptions)


def run(args: argparse.Namespace) -> int:
    if unknown := [name for name in args.experiments if name not in EXPERIMENTS]:
        raise GazeReaderError(
            f"the experiment is {unknown[0]!r}; it must be one of {', '.join(EXPERIMENTS)}"
        )
    if not 1 <= args.seeds <= MAX_SEEDS:
        raise GazeReaderError(f"seeds is {args.seeds}; it must be from 1 to {MAX_SEEDS}")
    options, out = settings_from(args, SurprisalOptions), args.output.expanduser()
    chosen = args.experiments or ([] if args.corpus else ["ferro"])
    if {"ferro", "development"} & set(chosen):
        out.mkdir(parents=True, exist_ok=True)

    from gaze_reader.study import capacity, development, ferro, phrases, smith_levy_report

    if args.corpus:
        smith_levy_report.reproduce(args.corpus, out, options)
    experiments: dict[str, Callable[[], object]] = {
        "ferro": lambda: ferro.reproduce(out, args.seeds),
        "third-rule": lambda: ferro.compare_third_rule(args.seeds),
        "capacity": lambda: capacity.measure_capacity(options.language),
        "novelty": capacity.measure_novelty,
        "phrases": phrases.compare_contexts,
        "development": lambda: development.develop(out),
    }
    for name in chosen:
        experiments[name]()
    return 0
