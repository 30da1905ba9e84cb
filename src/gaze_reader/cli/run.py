"""`gaze-reader run`: the reader and head nodes in one process, without `ros2 launch`."""

import argparse
from contextlib import suppress
from functools import partial

from gaze_reader.cli.ros_options import (
    add_reading,
    add_record,
    add_ros_args,
    add_view,
    start_reader,
    stop_when_read,
)
from gaze_reader.ros.environment import require_ros
from gaze_reader.ros.executables import interrupt_once


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_reading(parser)
    add_record(parser)
    add_view(parser)
    parser.add_argument("--once", action="store_true", help="Exit when one page has been read.")
    add_ros_args(parser)


def run(args: argparse.Namespace) -> int:
    require_ros()
    interrupt_once()
    # Ctrl-C is how this command is meant to end.
    with suppress(KeyboardInterrupt):
        from gaze_reader.ros.process import Process

        with Process(["--ros-args", *args.ros_args]) as process:
            reader, others = start_reader(process, args)
            if args.once:
                reader.listeners.append(partial(stop_when_read, process))
            process.spin(reader, *others)
            process.wait()
    return 0
