"""The wide poster through real nodes in separate processes: each command form, fault and restart.

python benchmarks/ros_robustness.py [CASE...]
"""

import sys
import time
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL

from ros_harness import FAULTY_SIM, POSTER, WIDE_POSTER, Robot, node, share_in_order
from scoring import print_header, print_row

CAMERA_FAULTS = (
    "yuv422_yuy2 uyvy nv12 nv21 nv24 bayer_rggb8 bayer_grbg16 mono16 rgba8 padded_rows wrong_step "
    "compressed best_effort no_info zero_info past_stamps future_stamps shuffled_stamps "
    "crowded_joints"
)


def read_poster(faults=(), profile=None, real=None, kill=None):
    """`real` is what only the simulator knows. `kill` is restarted in the second line."""
    profile = profile or {}
    with Robot() as robot:
        spawn = partial(robot.spawn, stderr=DEVNULL)
        starters = {
            "reader": partial(spawn, node("reader"), profile),
            "head": partial(spawn, node("head"), profile),
            "robot": partial(spawn, [*FAULTY_SIM, *faults], WIDE_POSTER | profile | (real or {})),
        }
        running = {name: start() for name, start in starters.items()}
        skipped = 0
        with suppress(TimeoutError):
            if kill:
                robot.until(lambda: "under" in robot.words)
                running[kill].kill()
                time.sleep(3)
                # A new reader knows nothing of the old one, and starts the page again.
                skipped = len(robot.words) if kill == "reader" else 0
                starters[kill]()
            # The old reader may have finished the page just before it was killed.
            robot.until(lambda: POSTER.split()[-1] in robot.words[skipped:])
            robot.until_read(POSTER)
        return share_in_order(robot.words[skipped:], POSTER)


CASES = {
    **{
        name: {"profile": {"config": name}}
        for name in ("ros2_control", "tiago", "reachy2", "flir_ptu")
    },
    "look_at": {"profile": {"head.command": "look_at"}},
    "look_at, no_joints": {"profile": {"head.command": "look_at"}, "faults": ["no_joints"]},
    **{fault: {"faults": [fault]} for fault in CAMERA_FAULTS.split()},
    "distortion": {"real": {"sim.distortion": -0.2}},
    "rolled_camera": {"profile": {"head.camera_roll": 1.571}},
    "late_images": {"real": {"sim.delay": 0.9}},
    "half_field_of_view": {"faults": ["no_info"], "profile": {"field_of_view": 0.525}},
    "double_field_of_view": {"faults": ["no_info"], "profile": {"field_of_view": 2.1}},
    **{f"kill_{name}": {"kill": name} for name in ("robot", "head", "reader")},
}

if __name__ == "__main__":
    print_header("Case", "Words right and in order")
    for name in sys.argv[1:] or CASES:
        print_row(name, f"{read_poster(**CASES[name]):.0%}")
