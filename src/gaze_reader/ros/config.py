"""Parameter names and values: from the settings' declarations and from ROS parameter files."""

from collections.abc import Iterable, Iterator, Mapping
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
from gaze_reader.settings import Settings
from gaze_reader.sim.settings import SimSettings
from gaze_reader.view.settings import ViewSettings

S = TypeVar("S", bound=Settings)
Values = dict[str, Any]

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
NODE_NAMES = ("gaze_reader", "gaze_head", "gaze_sim", "gaze_bag", "gaze_view")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
# Written files carry it as a parameter, which ROS ignores. Files made by hand need not.
FORMAT_VERSION = 1
_MAX_FILE_BYTES = 1_000_000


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


def load_config(names: str) -> Values:
    """The values in comma-separated files or shipped configurations. Later ones win."""
    values: Values = {}
    for name in filter(None, map(str.strip, names.split(","))):
        path = _find(name)
        try:
            given = dict(_parameters_in(path))
            if (version := given.pop("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
                raise GazeReaderError(
                    f"its format_version is {version}; this release reads {FORMAT_VERSION}"
                )
            values |= {key: typed(key, value) for key, value in given.items()}
        except (GazeReaderError, yaml.YAMLError) as error:
            raise GazeReaderError(f"{path}: {error}") from None
    return values


def dump_config(values: Mapping[str, Any]) -> str:
    """A ROS parameter file that gives `values` to every node."""
    plain = {name: list(v) if isinstance(v, tuple) else v for name, v in values.items() if v != ()}
    plain["format_version"] = FORMAT_VERSION
    return yaml.safe_dump({"/**": {"ros__parameters": plain}}, allow_unicode=True)


def _find(name: str) -> Path:
    shipped = {path.stem: path for path in sorted(CONFIG_FOLDER.glob("*.yaml"))}
    path = Path(name).expanduser()
    if path.is_file():
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise GazeReaderError(f"{path} is over {_MAX_FILE_BYTES} bytes: not a configuration")
        return path
    if name.removesuffix(".yaml") in shipped:
        return shipped[name.removesuffix(".yaml")]
    raise GazeReaderError(f"configuration {name} is not a file or one of {', '.join(shipped)}")


def _parameters_in(path: Path) -> Iterator[tuple[str, Any]]:
    """Our nodes' parameters in a ROS parameter file, or all those in a file of bare names."""
    document = yaml.safe_load(path.read_bytes()) or {}
    if not isinstance(document, dict):
        raise GazeReaderError("it must map parameter names to values")
    leaves = list(_leaves(document))
    if not any("ros__parameters" in keys for keys, _ in leaves):
        yield from ((".".join(keys), value) for keys, value in leaves)
        return
    found = False
    for keys, value in leaves:
        if "ros__parameters" not in keys[1:]:
            raise GazeReaderError(f"{'.'.join(keys)} is not under a node's ros__parameters")
        split = keys.index("ros__parameters", 1)
        if keys[split - 1].rpartition("/")[2] in ("**", "*", *NODE_NAMES):
            found = True
            if keys[split + 1 :] and keys[split + 1] != "qos_overrides":
                yield ".".join(keys[split + 1 :]), value
    if not found:
        raise GazeReaderError(f"it has nothing for /** or for the nodes {', '.join(NODE_NAMES)}")


def _leaves(tree: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(tree, dict):
        yield keys, tree
    elif len(keys) > 8:
        raise GazeReaderError(f"{'.'.join(keys)} is nested too deeply")
    else:
        for key, branch in tree.items():
            yield from _leaves(branch, (*keys, str(key)))
