"""Declare settings as a node's ROS parameters, and read them back."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import Field
from itertools import pairwise
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import NameValidationException, ParameterException
from rclpy.expand_topic_name import expand_topic_name
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.validate_full_topic_name import validate_full_topic_name

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.config import S, build, config_paths, declarations, load_config, naming, typed
from gaze_reader.ros.parameter_file import read_blocks
from gaze_reader.ros.profile_blocks import refuse_lost_limits
from gaze_reader.settings import Settings

CONFIG_DESCRIPTION = "Comma-separated parameter files or shipped configurations; later ones win."
NAMESPACE_DESCRIPTION = (
    "The namespace whose blocks are taken from `config`. Empty is the node's own."
)


class Parameters:
    """The parameters of `groups`. Their defaults come from the files that `config` names.

    A value may be set only while `changeable()`, so that none is accepted and then ignored.
    """

    def __init__(
        self, node: Node, *groups: type[Settings], changeable: Callable[[], bool] = lambda: False
    ) -> None:
        self._node, self._changeable = node, changeable
        self.config = _declare_text(node, "config", CONFIG_DESCRIPTION)
        self.namespace = (
            _declare_text(node, "config_namespace", NAMESPACE_DESCRIPTION) or node.get_namespace()
        )
        defaults = load_config(self.config, self.namespace, node.get_name())
        self._given = defaults | node._parameter_overrides
        if defaults.get("use_sim_time") and "use_sim_time" not in node._parameter_overrides:
            node.set_parameters([Parameter("use_sim_time", value=True)])
        # ROS ignores a name that nobody declares, and a misspelt limit must not pass.
        for name, given in node._parameter_overrides.items():
            if name.startswith("head.") and given.value is not None:
                typed(name, given.value)
        self._declared = {name: field for g in groups for name, field in declarations(g).items()}
        for name, declared in self._declared.items():
            default = defaults.get(name, declared.default)
            try:
                node.declare_parameter(name, _ros_value(default), _descriptor(declared))
            except ParameterException as error:
                raise GazeReaderError(f"parameter {name}: {error}") from None
        node.add_on_set_parameters_callback(self._check)

    def __getitem__(self, group: type[S]) -> S:
        values = {name: self._node.get_parameter(name).value for name in declarations(group)}
        for name, value in values.items():
            if name.endswith("topic") and value:
                _check_topic(name, typed(name, value))
        return build(group, {name: value for name, value in values.items() if value is not None})

    def refuse_lost_limits(self) -> None:
        """For the node that moves the head. ROS drops, without a word, what names another node."""
        by_ros = [Path(name) for flag, name in pairwise(sys.argv) if flag == "--params-file"]
        for path in [*config_paths(self.config), *filter(Path.is_file, by_ros)]:
            with naming(path):
                blocks = read_blocks(path, strict=False)
                refuse_lost_limits(blocks, self._given, self.namespace, self._node.get_name())

    def _check(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            for parameter in parameters:
                if parameter.name in self._declared:
                    typed(parameter.name, parameter.value)
                    if not self._changeable():
                        raise GazeReaderError("it is read once, when the node is configured")
        except GazeReaderError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)


def overrides(values: Mapping[str, Any]) -> list[Parameter]:
    """`values` as a node's `parameter_overrides`."""
    return [Parameter(name, value=_ros_value(value)) for name, value in values.items()]


def _declare_text(node: Node, name: str, description: str) -> str:
    descriptor = ParameterDescriptor(description=description, read_only=True)
    return node.declare_parameter(name, "", descriptor).value


def _check_topic(parameter: str, topic: str) -> None:
    try:
        validate_full_topic_name(expand_topic_name(topic, "node", "/"))
    except (NameValidationException, ValueError):
        raise GazeReaderError(f"{parameter} is {topic!r}, which is no ROS topic name") from None


def _ros_value(value: Any) -> Any:
    """ROS has no empty list, only a parameter that is not set."""
    return list(value) or None if isinstance(value, tuple) else value


def _descriptor(declared: Field[Any]) -> ParameterDescriptor:
    # Dynamic typing lets a user write 0 for 0.0; `build` checks the type.
    descriptor = ParameterDescriptor(
        description=declared.metadata["description"], dynamic_typing=True
    )
    if choices := declared.metadata["choices"]:
        descriptor.additional_constraints = f"One of: {', '.join(choices)}"
    if bounds := declared.metadata["bounds"]:
        low, high = map(type(declared.default), bounds)
        if isinstance(low, int):
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    return descriptor
