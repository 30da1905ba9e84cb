"""Command-line options made from declared settings, and the output that commands share."""

import argparse
import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

from gaze_reader.reading.events import Line, TextBlock, Word
from gaze_reader.settings import Settings
from gaze_reader.terminal import marked_text

S = TypeVar("S", bound=Settings)


def add_settings(parser: argparse.ArgumentParser, group: type[Settings], *only: str) -> None:
    """Add an option for each setting of `group`, or for those named in `only`."""
    for declared in fields(group):
        if only and declared.name not in only:
            continue
        flag, default = f"--{declared.name.replace('_', '-')}", declared.default
        text = declared.metadata["description"].replace("%", "%%")
        if isinstance(default, bool):
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        else:
            text += f" Default: {default}." if default else ""
            choices = declared.metadata["choices"]
            parser.add_argument(flag, type=type(default), choices=choices, help=text)


def given_settings(args: argparse.Namespace, group: type[Settings]) -> dict[str, Any]:
    """The settings of `group` that the user typed."""
    values = {declared.name: getattr(args, declared.name, None) for declared in fields(group)}
    return {name: value for name, value in values.items() if value is not None}


def settings_from(args: argparse.Namespace, group: type[S]) -> S:
    return group(**given_settings(args, group))


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print JSON Lines and nothing else.")


def add_blocks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--blocks",
        action="store_true",
        help="Print each sign, label or paragraph as a block, and again when it changes or goes.",
    )


def print_event(event: object, args: argparse.Namespace, **extra: str) -> None:
    """Print it if it is of the kind that the options ask for. A record gains the `extra` fields."""
    from tqdm import tqdm

    if isinstance(event, TextBlock if args.blocks else Word if args.json else Line):
        with tqdm.external_write_mode():
            if isinstance(event, Line):
                print(event.text, flush=True)
            elif isinstance(event, TextBlock) and not args.json:
                print(marked_text(event.state, event.text), end="\n\n", flush=True)
            elif isinstance(event, TextBlock | Word):
                print_record(event.record() | extra)


def print_record(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, ensure_ascii=False), flush=True)
