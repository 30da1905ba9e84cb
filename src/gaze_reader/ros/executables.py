"""The programs that `ros2 run` and the launch files start."""

import os
import signal
import sys
from importlib import import_module

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.environment import keep_on_this_machine, require_ros
from gaze_reader.terminal import printable, printable_output

NODES = {
    "reader": ("reader_node", "ReaderNode"),
    "head": ("head_node", "HeadNode"),
    "sim_head": ("sim_node", "SimNode"),
    "bag_player": ("player_node", "PlayerNode"),
    "view": ("view_node", "ViewNode"),
}
# These put camera images on ROS that were not there before.
IMAGE_SOURCES = ("sim_head", "bag_player")
# The exit status for a bad parameter, file or port.
REFUSED = 2
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def interrupt_once() -> None:
    """Turn the first Ctrl-C or SIGTERM into KeyboardInterrupt, and ignore the rest.

    `ros2 launch` repeats the terminal's signal, which would break into the clean-up.
    """

    def interrupt(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in _STOP_SIGNALS:
        signal.signal(number, interrupt)


def main(name: str) -> int:
    """Run the node `name` until it is interrupted. --local and --network say who may see it."""
    interrupt_once()
    # Before numpy loads: its idle threads spin, and the matrices here are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        require_ros()
        if "--local" in sys.argv or (name in IMAGE_SOURCES and "--network" not in sys.argv):
            keep_on_this_machine()
        from gaze_reader.ros.process import Process

        module, node_class = NODES[name]
        with printable_output(), Process(sys.argv[1:]) as process:
            process.spin(
                process.create(getattr(import_module(f"gaze_reader.ros.{module}"), node_class))
            )
            process.wait()
    except (GazeReaderError, OSError) as error:
        print(printable(f"{name}: {error}"), file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        pass
    return 0
