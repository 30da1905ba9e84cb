"""What the commands that run nodes or read bags have in common."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaze_reader.cli.options import add_blocks, add_json, add_settings, given_settings, print_event
from gaze_reader.reading.events import SceneRead
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.view.settings import ViewSettings

if TYPE_CHECKING:
    from gaze_reader.ros.process import Process
    from gaze_reader.ros.reader_node import ReaderNode


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        action="append",
        default=[],
        metavar="FILE",
        help="ROS parameter file, or a shipped one by name, such as tiago or paper. "
        "May be repeated; later ones win.",
    )


def add_namespace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--namespace", help="The robot whose blocks to take, if --config describes several."
    )


def add_ros_args(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ros-args",
        nargs=argparse.REMAINDER,
        default=[],
        help="The rest goes to ROS: -r image_raw:=/camera/rgb -r __ns:=/robot -p head.deadband:=0",
    )


def add_record(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--record", type=Path, metavar="BAG", help="Record what the reader is given, for `replay`."
    )


def add_view(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--view", action="store_true", help="Serve the live view for a browser.")
    add_settings(parser, ViewSettings)


def add_reading(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    add_settings(parser, ReadingOptions)
    add_settings(parser, LoopSettings, "pace")
    add_blocks(parser)
    add_json(parser)


def typed_parameters(args: argparse.Namespace) -> dict[str, Any]:
    """The reader's parameters that were given as options."""
    return given_settings(args, ReadingOptions) | given_settings(args, LoopSettings)


def node_options(args: argparse.Namespace, **parameters: Any) -> dict[str, Any]:
    """What makes a node take its parameters from the command line."""
    from gaze_reader.ros.config import only_namespace
    from gaze_reader.ros.parameters import overrides

    config = {"config": ",".join(args.config)} if args.config else {}
    if args.config and "namespace" in args:
        # This command's nodes stand in for a robot's, outside its namespace.
        config["config_namespace"] = args.namespace or only_namespace(config["config"])
    return {"parameter_overrides": overrides(config | typed_parameters(args) | parameters)}


def start_reader(process: "Process", args: argparse.Namespace) -> tuple["ReaderNode", list[Any]]:
    """A reader that prints what it reads, and the nodes that go with it. None is spinning yet."""
    from gaze_reader.ros.head_node import HeadNode
    from gaze_reader.ros.reader_node import ReaderNode

    others: list[Any] = [process.create(HeadNode, **node_options(args))]
    if args.view:
        from gaze_reader.ros.view_node import ViewNode

        address = {f"view.{k}": v for k, v in given_settings(args, ViewSettings).items()}
        others.append(process.create(ViewNode, **node_options(args, **address)))
    recorder = None
    if args.record:
        from gaze_reader.ros.recording import Recorder

        recorder = process.enter_context(Recorder(args.record))
    reader = process.create(ReaderNode, recorder, **node_options(args))
    reader.listeners = [lambda news: print_event(news, args)]
    return reader, others


def stop_when_read(process: "Process", news: object) -> None:
    if isinstance(news, SceneRead) and news.words:
        process.stopped.set()
