"""A 40-word card in a 30 Hz stream through `gaze-reader run`, and bags through `replay`.

python benchmarks/ros_speed.py [stream] [replay]
"""

import itertools
import os
import subprocess
import sys
import textwrap
import time
from bisect import bisect_left
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from geometry_msgs.msg import PointStamped
from peers import rapidocr
from rclpy.node import Node
from rclpy.serialization import serialize_message
from ros_harness import (
    GAZE_READER,
    POSTER,
    Robot,
    card,
    cpu_seconds,
    megabytes,
    share_in_order,
    write_bag,
)
from scoring import print_header, print_row
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header, String

from gaze_reader.ros import topics
from gaze_reader.ros.messages import image_message
from gaze_reader.sim.page import PASSAGE

NOTICES = """
Trains to the coast leave from the second platform every twenty minutes. Bicycles travel free
outside the morning rush, but must stay in the last coach. If your train is late by more than half
an hour, ask for a refund. Warm the oven while you mix flour, butter and sugar in a wide bowl. Add
two eggs, one at a time, then fold in the sliced apples. Bake until golden, and let the cake cool
before you cut it for guests. This path climbs through old forest to a lake below the ridge. Carry
water and a warm coat, because the weather turns quickly after noon. Dogs are welcome on a lead,
and fires are forbidden all through the dry season. Our library lends books, maps and music to
anyone who lives in town. Return them within three weeks, or renew them at the front desk. The quiet
room upstairs stays open late during exams, and coffee is served until eight.
""".split()
# No card is shown twice in the trials, so that nothing remembered can speed them up.
TEXTS = [
    textwrap.fill(" ".join(words[:40]), 34)
    for words in (
        PASSAGE.split(),
        [*POSTER.split(), "Enjoy!"],
        *(NOTICES[n:] for n in range(0, 160, 40)),
    )
]
RATE, JOINT_RATE, SECONDS, RESTING_SECONDS = 30, 50, 30, 15


def noisy_views(text, size):
    """A few frames of the same card, which differ by sensor noise."""
    scale = size[1] / 480
    picture = cv2.resize(
        card(text, (round(size[0] / scale * 1.1), 528)), size, interpolation=cv2.INTER_AREA
    )
    noise = np.random.default_rng(0).normal(0, 2, (5, *picture.shape)).astype(np.float32)
    return list((picture + noise).clip(0, 255).astype(np.uint8))


class Camera(Node):
    """Streams prepared frames, so that making them takes no CPU from the reader."""

    def __init__(self, **options):
        super().__init__("camera", **options)
        self.frames, self.sent_at = None, []
        self._images = self.create_publisher(Image, "image_raw", 1)
        joints = self.create_publisher(JointState, "joint_states", 10)
        still = JointState(name=["head_pan_joint", "head_tilt_joint"], position=[0.0, 0.0])
        self.create_timer(1 / JOINT_RATE, lambda: joints.publish(still))
        self.create_timer(1 / RATE, self._send)

    def _send(self):
        if self.frames:
            self.sent_at.append(time.monotonic())
            self._images.publish(next(self.frames))


def prepared(text, size):
    return itertools.cycle(
        [serialize_message(image_message(Header(), v)) for v in noisy_views(text, size)]
    )


def stream(size):
    """The figures of one reader process, by name."""
    blank, opening = prepared(" ", size), prepared(TEXTS[0], size)
    with Robot() as robot:
        camera, words_at, fixations_at = robot.start(Camera), [], []
        for kind, topic, times in (
            (String, topics.WORDS, words_at),
            (PointStamped, topics.FIXATION, fixations_at),
        ):
            robot.listener.create_subscription(
                kind, topic, lambda _, t=times: t.append(time.monotonic()), 1000
            )
        camera.frames, launched = opening, time.monotonic()
        run = robot.spawn([*GAZE_READER, "run"], stdout=DEVNULL, stderr=DEVNULL)
        robot.until(lambda: words_at)
        start_up, start_up_cpu = words_at[0] - launched, cpu_seconds(run)
        robot.until(lambda: robot.state == "resting")
        trials, waits = [], []
        for text in TEXTS[1:]:
            camera.frames, frames = blank, prepared(text, size)
            time.sleep(2)
            before, sent, looked, cpu = (
                len(words_at),
                len(camera.sent_at),
                len(fixations_at),
                cpu_seconds(run),
            )
            camera.frames = frames
            robot.until(lambda n=before: len(words_at) > n)
            first_cpu = cpu_seconds(run) - cpu
            robot.until(lambda n=before: len(words_at) > n + 20 and robot.state == "resting")
            shown, looks = camera.sent_at[sent], fixations_at[looked:]
            right = share_in_order(robot.words[before:], text)
            trials.append(
                (
                    words_at[before] - shown,
                    words_at[-1] - shown,
                    first_cpu,
                    cpu_seconds(run) - cpu,
                    right,
                )
            )
            waits += [
                looks[bisect_left(looks, t)] - t for t in camera.sent_at if looks[0] < t < looks[-1]
            ]
        camera.frames = blank
        time.sleep(3)
        shares = []
        for seconds in (SECONDS, RESTING_SECONDS):
            camera.frames, cpu = opening, cpu_seconds(run)
            time.sleep(seconds)
            shares.append((cpu_seconds(run) - cpu) / seconds)
        rate = {v.key: v.value for v in robot.health["gaze_reader: camera"].values}[
            "frame rate (Hz)"
        ]
        first, last, first_cpu, last_cpu, right = map(median, zip(*trials, strict=True))
        return {
            "Words right and in order": f"{right:.0%}",
            "First word after the card appears, s (CPU s)": f"{first:.2f} ({first_cpu:.2f})",
            "Last word, s (CPU s)": f"{last:.2f} ({last_cpu:.2f})",
            "One RapidOCR pass, s (CPU s)": one_pass(noisy_views(TEXTS[0], size)[0]),
            f"Share of a core over {SECONDS} s with the card": f"{shares[0]:.1%}",
            "Share of a core when nothing changes": f"{shares[1]:.1%}",
            "Frame to next fixation, p95 ms": f"{1000 * np.percentile(waits, 95):.0f}",
            "Frames taken a second": rate,
            "Start to first word, s (CPU s)": f"{start_up:.1f} ({start_up_cpu:.1f})",
            "Peak memory, MB": f"{megabytes(run, 'VmHWM'):.0f}",
        }


def one_pass(image):
    peer, passes = rapidocr(), []
    for _ in range(4):
        wall, cpu = time.monotonic(), time.thread_time()
        peer(image)
        passes.append((time.monotonic() - wall, time.thread_time() - cpu))
    return "{:.2f} ({:.2f})".format(*map(median, zip(*passes[1:], strict=True)))


def replay(minutes, folder):
    """A bag of JPEG frames in which the card changes every 10 s."""
    cards = [noisy_views(text, (640, 480)) for text in TEXTS]
    frames = (cards[n // (10 * RATE) % len(cards)][n % 5] for n in range(minutes * 60 * RATE))
    bag, start = write_bag(Path(folder) / f"{minutes}", frames, rate=RATE), time.monotonic()
    with subprocess.Popen([*GAZE_READER, "replay", bag], stdout=PIPE, text=True) as process:
        words, usage = process.stdout.read().split(), os.wait4(process.pid, 0)[2]
    right = share_in_order(words, " ".join(TEXTS * minutes))
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - start
    return (
        f"{minutes} min",
        f"{right:.0%}",
        f"{wall:.1f}",
        f"{cpu:.1f}",
        f"{usage.ru_maxrss / 1024:.0f}",
    )


if __name__ == "__main__":
    parts = sys.argv[1:] or ("replay", "stream")
    if "replay" in parts:
        print_header("`replay`, 640x480 at 30 Hz", "Words right", "s", "CPU s", "Peak memory, MB")
        with TemporaryDirectory() as scratch:
            for length in (1, 10):
                print_row(*replay(length, scratch))
    if "stream" in parts:
        small, large = stream((640, 480)), stream((1920, 1080))
        print_header("`run`, bgr8 at 30 Hz", "640x480", "1920x1080")
        for name in small:
            print_row(name, small[name], large[name])
