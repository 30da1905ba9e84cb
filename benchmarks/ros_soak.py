"""Memory of `gaze-reader run` over changing pages.

python benchmarks/ros_soak.py [MINUTES]
"""

import random
import sys
import textwrap
import time
from contextlib import suppress
from statistics import median
from subprocess import DEVNULL

from ros_harness import GAZE_READER, Robot, megabytes, node, share_in_order
from scoring import print_header, print_row
from std_msgs.msg import String

from gaze_reader.language.lexicon import language_lexicon
from gaze_reader.ros import topics

WARM_UP_SHARE = 1 / 6


def soak(seconds):
    """For each page: the time, the reader's memory, and the share of its words that were read."""
    chance, words = (
        random.Random(0),
        [w for w in language_lexicon("en").words[:20_000] if w.isalpha()],
    )
    with Robot() as robot:
        robot.spawn(node("sim_head"), {"sim.text": " ", "sim.rate": 15.0})
        run = robot.spawn([*GAZE_READER, "run"], stdout=DEVNULL)
        pages, start = robot.publisher(String, topics.SIM_TEXT), time.monotonic()
        while time.monotonic() - start < seconds:
            text = textwrap.fill(
                " ".join(chance.sample(words, chance.randint(6, 20))), chance.randint(30, 60)
            )
            before = robot.word_count
            pages.publish(String(data=text))
            with suppress(TimeoutError):
                robot.until(lambda n=before: robot.word_count > n and robot.state == "resting", 60)
            time.sleep(3)
            yield (
                time.monotonic() - start,
                megabytes(run),
                share_in_order(robot.words[before:], text),
            )


if __name__ == "__main__":
    seconds = 60 * float(sys.argv[1] if sys.argv[1:] else 30)
    pages = list(soak(seconds))
    warm = [memory for when, memory, _ in pages if when > WARM_UP_SHARE * seconds]
    fifth = max(1, len(warm) // 5)
    first, last = median(warm[:fifth]), median(warm[-fifth:])
    right = sum(share for *_, share in pages) / len(pages)
    print_header(f"{seconds / 60:g} minutes, {len(pages)} pages", "")
    print_row("Words right and in order", f"{right:.1%}")
    print_row("Memory after warm-up and at the end, MB", f"{first:.0f}, {last:.0f}")
    print_row("Growth", f"{last / first - 1:+.1%}")
    print_row("Most memory, MB", f"{max(warm):.0f}")
