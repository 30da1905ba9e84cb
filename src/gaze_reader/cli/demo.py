"""`gaze-reader demo`: the real nodes read a page or a 3D world through a simulated head."""

import argparse
import os
import random
import sys
import uuid
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_reader.cli.options import add_settings, given_settings
from gaze_reader.cli.ros_options import (
    add_namespace,
    add_reading,
    add_record,
    add_view,
    node_options,
    start_reader,
    stop_when_read,
)
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.reading.events import Word
from gaze_reader.ros.environment import keep_on_this_machine, require_ros
from gaze_reader.ros.executables import interrupt_once
from gaze_reader.sim.settings import SimSettings

if TYPE_CHECKING:
    from gaze_reader.ros.process import Process
    from gaze_reader.ros.reader_node import ReaderNode
    from gaze_reader.sim.mobile_head import MobileHead

_BLANK_SECONDS = 3.0
_DOMAINS = range(215, 233)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, SimSettings, "source", "text", "span", "engine")
    add_settings(parser, SimSettings, "world", "speed", "posters", "seed")
    add_reading(parser)
    add_namespace(parser)
    add_record(parser)
    add_view(parser)
    parser.add_argument(
        "--picture",
        type=Path,
        default=Path("scanpath.png"),
        help="Where to save the page with the gaze drawn on it. Default: scanpath.png.",
    )
    parser.add_argument(
        "--keep-running",
        action="store_true",
        help="Go on after the first page or drive, until Ctrl-C, as --view does.",
    )


def run(args: argparse.Namespace) -> int:
    require_ros()
    interrupt_once()
    keep_on_this_machine()
    # With a domain and a namespace of its own, the demo cannot move a real head on this machine.
    users_domain = os.environ.get("ROS_DOMAIN_ID")
    os.environ["ROS_DOMAIN_ID"] = random.choice(
        [d for d in map(str, _DOMAINS) if d != users_domain]
    )
    import cv2

    from gaze_reader.media.image_files import save_image
    from gaze_reader.ros.process import Process
    from gaze_reader.ros.sim_node import SimNode
    from gaze_reader.sim.mobile_head import MobileHead
    from gaze_reader.sim.worlds import Still

    if not (args.picture.parent.is_dir() and cv2.haveImageWriter(str(args.picture))):
        raise GazeReaderError(
            f"cannot save {args.picture}; name a .png or .jpg in an existing folder"
        )
    if args.source and Path(args.source).resolve() == args.picture.resolve():
        raise GazeReaderError(
            f"the picture would replace {args.source}; name another with --picture"
        )
    args.keep_running |= args.view
    world = {f"sim.{name}": value for name, value in given_settings(args, SimSettings).items()}
    namespace = f"__ns:=/demo_{uuid.uuid4().hex[:8]}"
    with Process(["--ros-args", "-r", namespace, "-p", "use_sim_time:=false"]) as process:
        sim = process.create(SimNode, **node_options(args, **world))
        head = sim.simulated
        if isinstance(head, MobileHead):
            args.fixed_camera = True
        reader, others = start_reader(process, args)
        assert reader.live
        loop = reader.live.intake.reader
        if isinstance(head, MobileHead):
            print(f"A simulated robot is driving along the {head.settings.world}.", file=sys.stderr)
            stop = partial(_stop_on_arrival, process, head)
        else:
            print("A simulated head is reading the page.", file=sys.stderr)
            stop = partial(stop_when_read, process)
        if not args.keep_running:
            reader.listeners.append(stop)
        process.spin(sim, reader, *others)
        is_page = head.settings.world == "page" and isinstance(head.world, Still)
        _watch(process, reader, patient=args.keep_running or not is_page)
    if (picture := loop.scanpath_picture()) is not None:
        save_image(args.picture, picture)
        print(f"Saved the scanpath to {args.picture}", file=sys.stderr)
    return 0


def _stop_on_arrival(process: "Process", head: "MobileHead", news: object) -> None:
    """The reader is given a frame only once it has said all that it had to of the last."""
    if isinstance(news, Frame) and head.arrived:
        process.stopped.set()


def _watch(process: "Process", reader: "ReaderNode", patient: bool) -> None:
    """Show progress until the process stops. Unless `patient`, a page with no text is an error."""
    from tqdm import tqdm

    with tqdm(desc="Reading", unit=" words", leave=False, disable=None) as progress:
        reader.listeners.append(lambda news: progress.update() if isinstance(news, Word) else None)
        try:
            while not process.wait(0.2):
                if not patient and reader.rested_for > _BLANK_SECONDS:
                    raise GazeReaderError("the simulated head sees no text")
        except KeyboardInterrupt:
            if not patient:
                raise
