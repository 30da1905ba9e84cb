"""Dispatch to one module per command, importing only the one that is asked for."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from gaze_reader.errors import GazeReaderError
from gaze_reader.terminal import printable, printable_output

# Each is a module of this package with `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "demo": "read a page with the real nodes and a simulated head",
    "run": "run the reader and head nodes in one process",
    "read": "read images, PDFs and videos",
    "replay": "read a rosbag2 offline",
    "calibrate": "measure a head and its camera, and write a profile",
    "train": "train a lexical map on a lexicon",
    "evaluate": "read a lexicon's words as symbols and score a planner",
    "reproduce": "run the papers' experiments",
    "scanpath": "simulate human-like readers of a text",
    "surprisal": "score a text's raw and average neighborhood surprisal",
    "train-context": "train a context model on your own text",
    "learned": "list or remove the words learned while reading",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def main(argv: Sequence[str] | None = None) -> int:
    # On arrays this small, OpenBLAS's threads only spin. It reads this when numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog="gaze-reader", description="Let a robot head read.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            module = import_module(f"gaze_reader.cli.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    args = parser.parse_args(arguments)
    with printable_output():
        return _run(args)


def _run(args: argparse.Namespace) -> int:
    try:
        return int(args.run(args))
    except BrokenPipeError:
        return 141
    except (GazeReaderError, OSError) as error:
        print(f"gaze-reader: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
