"""Command-line options made from declared settings, and the output that commands share."""

import argparse
import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

from gaze_reader.reading.events import Line, Word
from gaze_reader.settings import Settings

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


def print_event(event: object, as_json: bool, **extra: str) -> None:
    """Print a word's record, with `extra` fields, or else a finished line; ignore the rest."""
    from tqdm import tqdm

    if isinstance(event, Word if as_json else Line):
        with tqdm.external_write_mode():
            if isinstance(event, Word):
                print_record(event.record() | extra)
            elif isinstance(event, Line):
                print(event.text, flush=True)


def print_record(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, ensure_ascii=False), flush=True)
