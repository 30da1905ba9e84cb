"""`gaze-reader calibrate`: measure a head and its camera, and write a profile."""

import argparse
import math
import sys
from pathlib import Path

from gaze_reader.cli.ros_options import add_config, add_ros_args, node_options
from gaze_reader.errors import GazeReaderError
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.ros.environment import require_ros
from gaze_reader.ros.executables import interrupt_once
from gaze_reader.storage import atomic_write


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("head.yaml"),
        help="The new profile. Default: head.yaml.",
    )
    parser.add_argument(
        "--wait", type=float, default=15.0, help="Seconds to wait for the robot. Default: 15."
    )
    add_config(parser)
    add_ros_args(parser)


def run(args: argparse.Namespace) -> int:
    require_ros()
    interrupt_once()
    from gaze_reader.head.limits import HeadSettings
    from gaze_reader.ros.calibration_node import CalibrationNode
    from gaze_reader.ros.config import dump_config, load_config, values_of
    from gaze_reader.ros.node_settings import CameraSettings
    from gaze_reader.ros.process import Process

    if args.output.exists():
        raise GazeReaderError(f"{args.output} exists; name a new profile with --output")
    if not args.output.parent.is_dir():
        raise GazeReaderError(f"there is no folder {args.output.parent}")
    with Process(["--ros-args", *args.ros_args]) as process:
        node = process.create(CalibrationNode, args.wait, **node_options(args))
        profile = load_config(node.parameters.config, node.parameters.namespace)
        robot = values_of(node.parameters[HeadSettings], node.parameters[CameraSettings])
        print("Making one small pan and one small tilt. Keep the scene still.", file=sys.stderr)
        node.result.add_done_callback(lambda _: process.stopped.set())
        process.spin(node)
        process.wait()
    found = node.result.result()
    measured = values_of(found.mount) | {
        "head.camera_roll": round(found.mount.camera_roll, 3),
        "field_of_view": round(found.field_of_view, 3),
        "patience": round(LoopSettings.patience + found.delay, 2),
    }
    with atomic_write(args.output) as file:
        file.write(
            f"# Focal length {found.focal_length:.0f} px, delay {found.delay:.2f} s.\n".encode()
        )
        file.write(dump_config(profile | robot | measured).encode())
    print(
        f"pan sign       {found.mount.pan_sign:+d}\n"
        f"tilt sign      {found.mount.tilt_sign:+d}\n"
        f"camera roll    {math.degrees(found.mount.camera_roll):.1f} degrees\n"
        f"focal length   {found.focal_length:.0f} pixels\n"
        f"field of view  {math.degrees(found.field_of_view):.1f} degrees\n"
        f"delay          {found.delay:.2f} s\n"
        f"Wrote {args.output}. Use it with: gaze-reader run --config {args.output}"
    )
    return 0
