"""What the launch files share. Only `ros2 launch` imports this."""

from collections.abc import Callable, Sequence
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from gaze_reader.ros.executables import REFUSED

Implied = Callable[[dict[str, Any]], dict[str, Any]]

# Argument: description, and the parameter that it sets unless it is left empty.
ARGUMENTS = {
    "namespace": ("Namespace of the nodes and their topics.", ""),
    "config": (
        "Comma-separated parameter files or shipped ones, such as tiago or paper.",
        "config",
    ),
    "language": ("Language of the text, such as en or it.", "language"),
    "planner": ("What chooses the fixations: bayes, map, prefix or entropy.", "planner"),
    "pace": ("fast, or human for a person's timing.", "pace"),
    "autostart": ("false leaves the reader to a lifecycle manager.", "autostart"),
    "respawn": ("true starts a node again when it dies.", ""),
    "image_topic": (
        "The camera's raw topic; its compressed one is found beside it.",
        "camera.topic",
    ),
    "use_sim_time": ("true takes the time from /clock.", "use_sim_time"),
    "source": ("A .txt file, an image, a video or a webcam's number.", "sim.source"),
    "text": ("Text to print on the simulated page.", "sim.text"),
    "world": ("page, or a 3D world with a moving base: corridor or shelf.", "sim.world"),
    "bag": ("The bag's folder, or one of its files.", "bag.path"),
    "topic": ("The camera's topic in the bag, if it has several.", "bag.topic"),
    "loop": ("true plays the bag again and again.", "bag.loop"),
    "rate": ("Speed of playback; 1 is as recorded.", "bag.rate"),
    "view": ("true serves the live view, at http://127.0.0.1:8080 by default.", ""),
    "view_host": (
        "Address of the live view; 0.0.0.0 shows the camera to the network.",
        "view.host",
    ),
    "view_port": ("Port of the live view.", "view.port"),
    "network": ("true lets other machines see the topics, the camera's images included.", ""),
}
_SWITCHES = ("autostart", "respawn", "use_sim_time", "loop", "view", "network")
_IN_EVERY_FILE = {
    "namespace": "",
    "config": "",
    "language": "",
    "planner": "",
    "pace": "",
    "autostart": "",
    "respawn": "false",
    "view": "false",
    "view_host": "",
    "view_port": "",
}


def describe(
    executables: Sequence[str], implied: Implied = lambda _: {}, **arguments: str | None
) -> LaunchDescription:
    """Launch `executables` with the parameters that are `implied` by the arguments' values.

    `arguments` are the file's own, with their defaults; None makes one required.
    """
    defaults = _IN_EVERY_FILE | arguments
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=ARGUMENTS[name][0])
        for name, default in defaults.items()
    ]
    nodes = _nodes(executables, implied, list(defaults))
    return LaunchDescription([*declarations, OpaqueFunction(function=nodes)])


def _nodes(
    executables: Sequence[str], implied: Implied, names: list[str]
) -> Callable[[LaunchContext], list[Node]]:
    def make(context: LaunchContext) -> list[Node]:
        given = {name: _value(name, context.launch_configurations[name]) for name in names}
        values = implied(given) | {
            ARGUMENTS[name][1]: value
            for name, value in given.items()
            if ARGUMENTS[name][1] and value != ""
        }
        # Otherwise launch would read text as YAML.
        parameters = {
            name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
            for name, value in values.items()
        }
        # A robot's launch has no `network`: its camera is on ROS already, as its owner set it up.
        reach = ["--network" if given["network"] else "--local"] if "network" in given else None
        return [
            Node(
                package="gaze_reader",
                executable=executable,
                namespace=given["namespace"] or None,
                parameters=[parameters] if parameters else None,
                arguments=reach,
                output="screen",
                respawn=given["respawn"],
                respawn_delay=1.0,
                on_exit=_end_all_if_refused,
            )
            for executable in [*executables, *(["view"] if given["view"] else [])]
        ]

    return make


def _end_all_if_refused(exited: ProcessExited, _: LaunchContext) -> Shutdown | None:
    """Starting it again would not help, and the rest would idle and look hung."""
    return Shutdown() if exited.returncode == REFUSED else None


def _value(name: str, text: str) -> Any:
    if name not in _SWITCHES or not text:
        return text
    if text.lower() not in ("true", "false"):
        raise ValueError(f"{name} is {text!r}; it must be true or false")
    return text.lower() == "true"
