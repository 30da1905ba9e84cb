"""A ROS parameter file as blocks, each for the nodes that its name matches."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from gaze_reader.errors import GazeReaderError

Values = dict[str, Any]
EVERY_NODE = "/**"
_PARAMETERS = "ros__parameters"
_NODE_PATTERN = re.compile(r"(/(\*\*?|[A-Za-z_]\w*)){1,16}", re.ASCII)
_MAX_BYTES, _MAX_VALUES, _MAX_DEPTH = 1_000_000, 100_000, 8


@dataclass(frozen=True)
class Block:
    """`pattern` is a node's full name, in which * stands for one part and ** for any number."""

    pattern: str
    values: Values = field(default_factory=dict)

    def matches(self, full_name: str) -> bool:
        # The very substitution that rclpy and rclcpp make.
        return bool(re.fullmatch(self.pattern.replace("/*", r"(/\w+)"), full_name))


def values_for(blocks: Iterable[Block], full_name: str) -> Values:
    """What ROS would give the node. A later block wins, however general its name is."""
    return {n: v for block in blocks if block.matches(full_name) for n, v in block.values.items()}


def read_blocks(path: Path, strict: bool = True) -> list[Block]:
    """A file of bare parameter names is one block for every node.

    Unless `strict`, the last of a repeated key wins.
    """
    leaves = list(islice(_leaves(_document(path, strict)), _MAX_VALUES + 1))
    if len(leaves) > _MAX_VALUES:
        raise GazeReaderError(f"it has over {_MAX_VALUES:,} values")
    if not any(_PARAMETERS in keys for keys, _ in leaves):
        leaves = [((EVERY_NODE, _PARAMETERS, *keys), value) for keys, value in leaves]
    blocks: dict[str, Block] = {}
    for keys, value in leaves:
        if _PARAMETERS not in keys[1:]:
            raise GazeReaderError(f"{'.'.join(keys)} is not under a node's {_PARAMETERS}")
        split = keys.index(_PARAMETERS, 1)
        *namespaces, last = keys[:split]
        node = "/".join([*(key.removesuffix("/") for key in namespaces), last])
        name, values = ".".join(keys[split + 1 :]), blocks.setdefault(node, _block(node)).values
        if strict and name in values:
            raise GazeReaderError(f"{name} is set twice for {node}")
        if name and value != {}:
            values[name] = value
    return list(blocks.values())


class _StrictLoader(yaml.SafeLoader):
    """PyYAML would keep the last of a repeated key, and drop all that is under the others."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        mapping = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise GazeReaderError(f"{name} is on line {lines[name]} and again on line {line}")
            lines[name] = line
        return mapping


def _document(path: Path, strict: bool) -> dict[Any, Any]:
    if path.stat().st_size > _MAX_BYTES:
        raise GazeReaderError(f"it is over {_MAX_BYTES:,} bytes: not a parameter file")
    try:
        with path.open("rb") as file:
            document = yaml.load(file, _StrictLoader if strict else yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise GazeReaderError(f"it is not valid YAML: {error}") from None
    if not document:
        raise GazeReaderError("it is empty")
    if not isinstance(document, dict):
        raise GazeReaderError("it must map parameter names to values")
    return document


def _leaves(tree: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not (tree and isinstance(tree, dict)):
        yield keys, tree
    elif len(keys) > _MAX_DEPTH:
        raise GazeReaderError(f"{'.'.join(keys)} is nested too deeply")
    else:
        for key, branch in tree.items():
            yield from _leaves(branch, (*keys, str(key)))


def _block(node: str) -> Block:
    pattern = "/" + node.removeprefix("/")
    if not _NODE_PATTERN.fullmatch(pattern):
        raise GazeReaderError(f"{node} is no ROS node name; * and ** stand for whole parts")
    return Block(pattern)
