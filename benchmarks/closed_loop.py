"""The reader with a simulated head, without ROS: a wide poster under faults, and photographs.

python benchmarks/closed_loop.py [--data FOLDER] [poster] [paper] [photos]
"""

import argparse
import sys
import textwrap
import time
from importlib.util import find_spec
from pathlib import Path

import cv2
from datasets import labelled
from scoring import print_header, print_row, verbatim, word_f1

from gaze_reader.geometry.kinematics import Mount
from gaze_reader.language.lexicon import load_lexicon
from gaze_reader.reading.events import Word
from gaze_reader.sim.page import PASSAGE

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from streams import (  # noqa: E402
    PAPER_OPTIONS,
    Robot,
    camera_away,
    head_away,
    pixels_only,
    shuffled_times,
    trembling,
    uncalibrated,
    words_of,
)

ROBOTS = {
    "Nothing wrong": Robot(),
    "No calibration, no joint states": Robot(fault=pixels_only),
    "Field of view half of the guess": Robot({"field_of_view": 0.525}, fault=pixels_only),
    "Field of view twice the guess": Robot(loop={"field_of_view": 0.525}, fault=pixels_only),
    "Barrel distortion (k1 = -0.2), calibrated": Robot({"distortion": -0.2}),
    "The same, uncalibrated": Robot({"distortion": -0.2}, fault=uncalibrated),
    "Camera rolled 90°": Robot(mount=Mount(camera_roll=1.571)),
    "Camera rolled 11°, not declared": Robot(built=Mount(camera_roll=0.2)),
    "Images 1 s late": Robot({"delay": 1.0}),
    "Times off by up to 1 s, at random": Robot(fault=shuffled_times),
    "Slow head (0.5 rad/s)": Robot({"max_speed": 0.5, "lag": 0.3}),
    "Camera away for 5 s": Robot(fault=camera_away(1, 6)),
    "Head away for 5 s": Robot(fault=head_away(1, 6)),
    "Head restarts at its zero pose": Robot(fault=head_away(1, 4, rehomes=True)),
    "Camera trembling by a pixel": Robot(fault=trembling),
    "3 frames a second": Robot({"rate": 3.0}),
    "8% of the light, noise 6": Robot({"brightness": 0.08, "noise": 6.0}),
    "`deadband` 0": Robot(mount=Mount(deadband=0.0)),
}
if find_spec("mujoco"):
    ROBOTS["MuJoCo head"] = Robot({"engine": "mujoco"})


def poster():
    label = PASSAGE.split()
    print_header("Poster two views wide", "Right and in order", "Other words", "Simulated s")
    for name, robot in ROBOTS.items():
        words = words_of(robot.face(PASSAGE).run())
        right = sum(verbatim(words, label))
        print_row(name, f"{right}/{len(label)}", len(words) - right, f"{robot.head.time:.0f}")


def paper():
    """Every form of the verb lexicon, 22 to a page."""
    verbs, words = list(load_lexicon("italian_verbs").words), []
    for first in range(0, len(verbs), 22):
        robot = Robot(options=PAPER_OPTIONS, mount=Mount(deadband=0.0))
        events = robot.face(textwrap.fill(" ".join(verbs[first : first + 22]), 48), 1.3).run(300.0)
        words += [event for event in events if isinstance(event, Word)]
    right = sum(verbatim([word.text for word in words], verbs))
    unseen = sum(len(word.predicted) for word in words) / sum(len(word.text) for word in words)
    print_header("Configuration", "Right and in order", "Other words", "Letters predicted")
    print_row("`paper`", f"{right}/{len(verbs)}", len(words) - right, f"{unseen:.0%}")


def photos(data):
    samples = list(labelled(data / "scene-photos"))
    print_header(f"{len(samples)} photographs", "Word F1", "Unfinished after 60 s", "CPU s each")
    for name, span in (("Fitted to the view", 0.0), ("1.5 views wide", 1.5)):
        readings, unfinished, began = [], 0, time.process_time()
        for sample in samples:
            robot = Robot().face("")
            robot.head.show(sample.image, span)
            readings.append(words_of(robot.run(60.0)))
            unfinished += robot.head.time >= 60
        score = word_f1(readings, [sample.words for sample in samples])
        cpu = (time.process_time() - began) / len(samples)
        print_row(name, f"{score:.3f}", unfinished, f"{cpu:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["poster", "paper", "photos"])
    parser.add_argument("--data", type=Path, help="Folder that holds scene-photos.")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if "poster" in args.parts:
        poster()
    if "paper" in args.parts:
        paper()
    if "photos" in args.parts and args.data:
        photos(args.data)
