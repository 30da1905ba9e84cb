"""Declare settings as a node's ROS parameters, and read them back."""

from collections.abc import Callable, Mapping
from dataclasses import Field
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
from gaze_reader.ros.config import S, build, declarations, load_config, typed
from gaze_reader.settings import Settings

CONFIG_DESCRIPTION = "Comma-separated parameter files or shipped configurations; later ones win."


class Parameters:
    """The parameters of `groups`. Their defaults come from the files that `config` names.

    A value may be set only while `changeable()`, so that none is accepted and then ignored.
    """

    def __init__(
        self, node: Node, *groups: type[Settings], changeable: Callable[[], bool] = lambda: False
    ) -> None:
        self._node, self._changeable = node, changeable
        descriptor = ParameterDescriptor(description=CONFIG_DESCRIPTION, read_only=True)
        defaults = load_config(node.declare_parameter("config", "", descriptor).value)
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
