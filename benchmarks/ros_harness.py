"""What the benchmarks of the real nodes share. They use the tests' robot, faults and bags."""

import os
import sys
from pathlib import Path

from gaze_reader.ros.environment import THIS_MACHINE_ONLY

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))
# Users start from compiled bytecode.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.update(THIS_MACHINE_ONLY, ROS_DOMAIN_ID=str(20 + os.getpid() % 80))

from ros_bags import card, write_bag  # noqa: E402
from ros_robot import FAULTY_SIM, GAZE_READER, Robot, share_in_order  # noqa: E402

__all__ = ["FAULTY_SIM", "GAZE_READER", "Robot", "card", "share_in_order", "write_bag"]

POSTER = """\
The museum opens at nine, and the last visitors leave before sunset.
Children under twelve may enter free on the first Sunday of a month.
Please keep your ticket, since the guards can ask for it at any door."""
WIDE_POSTER = {"sim.text": POSTER, "sim.span": 2.0}


def node(name):
    """The command that `ros2 run gaze_reader NAME` runs."""
    return [sys.executable, str(ROOT / "scripts" / name)]


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(process, field="VmRSS"):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1024
