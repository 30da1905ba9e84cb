"""Which of a profile's blocks a node takes, and the mistakes that would lose the rest.

A robot is a namespace. ROS ignores a block that matches no node, which for a head's limits is
not safe.
"""

from collections.abc import Sequence
from difflib import get_close_matches

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.parameter_file import Block, Values, values_for

READER, HEAD = "gaze_reader", "gaze_head"
NODE_NAMES = (READER, HEAD, "gaze_sim", "gaze_bag", "gaze_view")
# Only a wildcard matches this.
_ANY = "0"


def full_name(namespace: str, node: str) -> str:
    return "/" + "/".join(filter(None, [*namespace.split("/"), node]))


def node_values(blocks: Sequence[Block], namespace: str, node: str) -> Values:
    """What ROS would give the node and, where that is nothing, its robot's head node or reader."""
    values: Values = {}
    for name in (READER, HEAD, node):
        values |= values_for(blocks, full_name(namespace, name))
    return values


def reaches(block: Block, namespace: str, node: str) -> bool:
    """Whether the block is for `node` or for another of our nodes in its namespace."""
    return any(block.matches(full_name(namespace, name)) for name in (node, *NODE_NAMES))


def namespace_of(block: Block) -> str | None:
    """A namespace that a block for our nodes is confined to, or None if it suits all or none."""
    *parts, last = block.pattern.split("/")[1:]
    if last not in ("*", "**", *NODE_NAMES) or ({*parts} <= {"**"} and "**" in (*parts, last)):
        return None
    return "/" + "/".join("robot" if part == "*" else part for part in parts if part != "**")


def refuse_misspelt(blocks: Sequence[Block], namespace: str, node: str) -> None:
    """`blocks` are those with parameters of ours. Those of nodes that are not ours pass."""
    if node not in NODE_NAMES and _is_named(blocks, namespace, node):
        return  # Its like may have been renamed too.
    for block in blocks:
        name = block.pattern.rpartition("/")[2]
        if name in ("*", "**", node, *NODE_NAMES):
            continue
        meant = get_close_matches(name, (node, *NODE_NAMES), 1)
        if any(parameter.startswith(("head.pan_", "head.tilt_")) for parameter in block.values):
            meant = meant or [HEAD]
        if node in meant or (meant and node not in NODE_NAMES):
            raise GazeReaderError(f"{block.pattern} is no node of ours; did you mean {meant[0]}?")


def refuse_misplaced(blocks: Sequence[Block], namespace: str, node: str) -> None:
    """A file with no block of this robot's own must not have more to say to other robots."""
    own = [block for block in blocks if reaches(block, namespace, node)]
    if any(not reaches(block, _ANY, node) for block in own):
        return
    given = {name for block in own for name in block.values}
    for block in blocks:
        elsewhere = None if block in own else namespace_of(block)
        # A bare node name looks as if it suited any namespace, so it is refused even when covered.
        if elsewhere and (elsewhere == "/" or not given >= block.values.keys()):
            raise GazeReaderError(
                f"{block.pattern} does not match {full_name(namespace, node)}; use the namespace "
                f"{elsewhere}, or add a block for {full_name(namespace, '**')}"
            )


def refuse_lost_limits(blocks: Sequence[Block], given: Values, namespace: str, node: str) -> None:
    """A limit in `blocks` must be among those `given` to the head node, unless they name it."""
    if _is_named(blocks, namespace, node):
        return
    for block in blocks:
        for name in sorted(block.values.keys() - given.keys()):
            if name.startswith("head.") and name.endswith(("_min", "_max", "_speed")):
                raise GazeReaderError(
                    f"{name} is set for {block.pattern}, but not for {full_name(namespace, node)}"
                )


def _is_named(blocks: Sequence[Block], namespace: str, node: str) -> bool:
    return any(
        block.pattern.endswith(f"/{node}") and block.matches(full_name(namespace, node))
        for block in blocks
    )
