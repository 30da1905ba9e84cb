"""Parameter names and values: from the settings' declarations and from ROS parameter files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import Field, asdict, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import yaml

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.ros.environment import CONFIG_FOLDER
from gaze_reader.ros.node_settings import CameraSettings, PlayerSettings, StartSettings
from gaze_reader.ros.parameter_file import EVERY_NODE, Block, Values, read_blocks
from gaze_reader.ros.profile_blocks import (
    HEAD,
    READER,
    full_name,
    namespace_of,
    node_values,
    reaches,
    refuse_misplaced,
    refuse_misspelt,
)
from gaze_reader.settings import Settings
from gaze_reader.sim.settings import SimSettings
from gaze_reader.view.settings import ViewSettings

S = TypeVar("S", bound=Settings)

# Every group of settings, and the prefix of its parameters' names.
GROUPS: dict[type[Settings], str] = {
    ReadingOptions: "",
    LoopSettings: "",
    StartSettings: "",
    CameraSettings: "camera.",
    HeadSettings: "head.",
    Mount: "head.",
    SimSettings: "sim.",
    PlayerSettings: "bag.",
    ViewSettings: "view.",
}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
# Written files carry it as a parameter, which ROS ignores. Files made by hand need not.
FORMAT_VERSION = 1


def declarations(group: type[Settings]) -> dict[str, Field[Any]]:
    """The group's fields by parameter name."""
    return {GROUPS[group] + declared.name: declared for declared in fields(group)}


def _types() -> dict[str, Any]:
    types: dict[str, Any] = {"use_sim_time": bool}
    for group, prefix in GROUPS.items():
        types |= {prefix + name: kind for name, kind in get_type_hints(group).items()}
    return types


_TYPES = _types()


def build(group: type[S], values: Mapping[str, Any]) -> S:
    """The group with those of `values` that belong to it."""
    given = {
        declared.name: typed(name, values[name])
        for name, declared in declarations(group).items()
        if name in values
    }
    try:
        return group(**given)
    except GazeReaderError as error:
        raise GazeReaderError(f"{GROUPS[group]}{error}") from None


def values_of(*groups: Settings) -> Values:
    return {GROUPS[type(g)] + name: value for g in groups for name, value in asdict(g).items()}


def typed(name: str, value: Any) -> Any:
    """`value` as its parameter's type. YAML makes `deadband: 0` an integer and `text: 42` too."""
    if name not in _TYPES:
        near = get_close_matches(name, _TYPES, 1)
        hint = f"; did you mean {near[0]}?" if near else ""
        raise GazeReaderError(f"{name} is not a parameter{hint}")
    kind = _TYPES[name]
    if kind in _KINDS:
        return _scalar(name, kind, value)
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise GazeReaderError(f"{name} is {value!r}; it must be a list")
    return tuple(_scalar(name, get_args(kind)[0], item) for item in value)


def _scalar(name: str, kind: type, value: Any) -> Any:
    if type(value) is kind:
        return value
    if kind is not bool and type(value) in (int, float, str):
        try:
            if kind is not int or float(value).is_integer():
                return kind(value)
        except (ValueError, OverflowError):
            pass
    raise GazeReaderError(f"{name} is {value!r}; it must be {_KINDS[kind]}")


def load_config(names: str, namespace: str | None = None, node: str = READER) -> Values:
    """A node's values in comma-separated files or shipped configurations. Later ones win.

    With no `namespace`, the files must be for one robot, whose namespace is taken.
    """
    namespace = only_namespace(names) if namespace is None else namespace
    values: Values = {}
    for path in config_paths(names):
        with naming(path):
            values |= _values_in(read_blocks(path), namespace, node)
    return values


def only_namespace(names: str) -> str:
    """The namespace of the one robot that the files are for."""
    found: set[str] = set()
    for path in config_paths(names):
        with naming(path):
            blocks = _ours(read_blocks(path))
            # No head node may start to complain of these.
            refuse_misspelt(blocks, "/", HEAD)
        found.update(filter(None, map(namespace_of, blocks)))
    if len(found) > 1:
        raise GazeReaderError(
            f"{names} is for the robots {', '.join(sorted(found))}; choose one with --namespace"
        )
    return found.pop() if found else "/"


def config_paths(names: str) -> list[Path]:
    return [_find(name) for name in filter(None, map(str.strip, names.split(",")))]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except GazeReaderError as error:
        raise GazeReaderError(f"{path}: {error}") from None


def dump_config(values: Mapping[str, Any]) -> str:
    """A ROS parameter file that gives `values` to every node."""
    plain = {name: list(v) if isinstance(v, tuple) else v for name, v in values.items() if v != ()}
    plain["format_version"] = FORMAT_VERSION
    return yaml.safe_dump({EVERY_NODE: {"ros__parameters": plain}}, allow_unicode=True)


def _find(name: str) -> Path:
    shipped = {path.stem: path for path in sorted(CONFIG_FOLDER.glob("*.yaml"))}
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if name.removesuffix(".yaml") in shipped:
        return shipped[name.removesuffix(".yaml")]
    raise GazeReaderError(f"configuration {name} is not a file or one of {', '.join(shipped)}")


def _values_in(blocks: list[Block], namespace: str, node: str) -> Values:
    ours = _ours(blocks)
    refuse_misspelt(ours, namespace, node)
    refuse_misplaced(ours, namespace, node)
    if not any(reaches(block, namespace, node) for block in blocks):
        raise GazeReaderError(
            f"it has nothing for /** or {full_name(namespace, node)}, "
            f"only for {', '.join(block.pattern for block in blocks)}"
        )
    given = node_values(blocks, namespace, node)
    if (version := given.pop("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise GazeReaderError(
            f"its format_version is {version}; this release reads {FORMAT_VERSION}"
        )
    return {n: typed(n, value) for n, value in given.items() if not n.startswith("qos_overrides.")}


def _ours(blocks: list[Block]) -> list[Block]:
    """Without those that set only what is not ours: a robot's file may serve other nodes too."""
    names = _TYPES.keys() - {"use_sim_time"}
    return [
        block
        for block in blocks
        if not block.values or any(n in names or n.startswith("head.") for n in block.values)
    ]
