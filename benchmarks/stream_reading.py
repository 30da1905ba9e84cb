"""The reader on a fixed camera's stream, without ROS, beside RapidOCR on single frames.

python benchmarks/stream_reading.py [--data FOLDER] [dim] [moving] [cost] [video]
"""

import argparse
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from cards import FONTS, print_card
from datasets import running_text
from peers import rapidocr
from scoring import plain_words, print_header, print_row, verbatim

from gaze_reader.geometry.frames import Frame
from gaze_reader.reading.events import Word
from gaze_reader.sim.page import PASSAGE

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from streams import (  # noqa: E402
    MOTIONS,
    RATE,
    ROOM,
    card,
    filmed,
    fresh_reader,
    held,
    in_a_hand,
    watch,
    words_of,
    write_video,
)

CARD_WORDS = PASSAGE.split()[:40]
CARD = card(" ".join(CARD_WORDS))


def errors(read, label):
    """Words missed or misread, or else words too many."""
    read, label = plain_words(read), plain_words(label)
    return max(len(read), len(label)) - sum(verbatim(read, label))


def printed(data, count):
    """A card of `count` words of running text in each font, with its words."""
    text = running_text(data)
    for index, font in enumerate(FONTS):
        label = text[300 * index :][:count]
        yield cv2.cvtColor(print_card(label, font, 20, 36), cv2.COLOR_GRAY2BGR), label


def dim(data):
    peer, cards = rapidocr(), list(printed(data, 40))
    total = sum(len(plain_words(label)) for _, label in cards)
    print_header("Light", "RapidOCR, one frame", "Still card", "Card in a hand")
    for light in (0.07, 0.05):
        wrong = np.zeros(3)
        for picture, label in cards:
            shown = held(picture)
            scenes = lambda t, shown=shown: shown, partial(in_a_hand, picture, sway=0.3)
            still, moving = (filmed(scene, 4, brightness=light, noise=6.0) for scene in scenes)
            readings = peer(next(still).image), words_of(watch(still)), words_of(watch(moving))
            wrong += [errors(reading, label) for reading in readings]
        print_row(f"{light:.1%}", *(f"{count / total:.1%}" for count in wrong))


def moving(data):
    cards = list(printed(data, 20))
    total = sum(len(plain_words(label)) for _, label in cards)
    print_header("A card that", f"Words wrong, of {total}")
    for name, motion in MOTIONS.items():
        wrong = (
            errors(words_of(watch(filmed(partial(motion, picture), 3.5))), label)
            for picture, label in cards
        )
        print_row(name, sum(wrong))


def timed(frames):
    """CPU seconds in the reader alone: in all, and from the start of a step to each word."""
    reader, total, word_times, words = fresh_reader(fixed_camera=True), 0.0, [], []
    for frame in frames:
        ready = Frame(frame.image, frame.time)
        began = time.process_time()
        for event in reader.step(ready):
            if isinstance(event, Word):
                word_times.append(frame.time + time.process_time() - began)
                words.append(event.text)
        total += time.process_time() - began
    return total, word_times, words


def cost():
    peer, columns = rapidocr(), []
    for size in ((640, 480), (1920, 1080)):
        room = cv2.resize(ROOM, size)
        shown = held(card(" ".join(CARD_WORDS), round(size[1] / 24)), room=room)

        def appears(t, room=room, shown=shown):
            return shown if t >= 1 else room

        passes, trials = [], []
        for _ in range(5):
            image, began = next(filmed(lambda t, s=shown: s, 1)).image, time.process_time()
            peer(image)
            passes.append(time.process_time() - began)
            trials.append(timed(filmed(appears, 2)))
        whole, _, words = timed(filmed(appears, 30))
        columns.append(
            {
                "Words wrong, of 40": errors(words, CARD_WORDS),
                "One RapidOCR pass, s": f"{median(passes):.2f}",
                "First word, s": f"{median(t[1][0] for t in trials) - 1:.2f}",
                "Last word, s": f"{median(t[1][-1] for t in trials) - 1:.2f}",
                "Share of a core over 30 s": f"{whole / 30:.1%}",
                "While nothing changes": f"{(whole - median(t[0] for t in trials)) / 28:.1%}",
            }
        )
    print_header("A 40-word card, 30 Hz", "640x480", "1920x1080")
    for name in columns[0]:
        print_row(name, *(column[name] for column in columns))
    print_header("Never still, 640x480, 15 s", "Words wrong", "Share of a core")
    for name, scene, label in (
        ("The card in a hand", lambda t: in_a_hand(CARD, t), CARD_WORDS),
        ("A room with no text, panning", lambda t: np.roll(ROOM, int(40 * t), 1), []),
    ):
        cpu, _, words = timed(filmed(scene, 15))
        print_row(name, errors(words, label), f"{cpu / 15:.0%}")


def video(data):
    print_header("Video", "Length, s", "CPU s", "Words")
    for path in sorted((data / "video").glob("*.mp4")):
        capture, frames = cv2.VideoCapture(str(path)), []
        while (decoded := capture.read())[0]:
            frames.append(decoded[1])
        with TemporaryDirectory() as scratch:
            longer = Path(scratch, f"{path.stem}, to and fro.mp4")
            write_video(longer, (frames + frames[::-1]) * 5, "mp4v")
            for film, count in ((path, len(frames)), (longer, 10 * len(frames))):
                reader, began = fresh_reader(), time.process_time()
                words = Counter(words_of(reader.read_video(film)))
                cpu = time.process_time() - began
                listed = (word if n == 1 else f"{word} (x{n})" for word, n in words.items())
                print_row(film.name, f"{count / RATE:.1f}", f"{cpu:.1f}", " ".join(listed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["dim", "moving", "cost", "video"])
    parser.add_argument("--data", type=Path, help="Folder that holds video and eye-tracking.")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for part in args.parts:
        if part == "cost":
            cost()
        elif args.data:
            {"dim": dim, "video": video, "moving": moving}[part](args.data)
        else:
            print(f"{part} needs --data", file=sys.stderr)
