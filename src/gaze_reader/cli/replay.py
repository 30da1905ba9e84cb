"""`gaze-reader replay`: read a rosbag2 offline."""

import argparse
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from gaze_reader.cli.options import print_event
from gaze_reader.cli.ros_options import add_namespace, add_reading, typed_parameters
from gaze_reader.reading.events import TextBlock, Word
from gaze_reader.terminal import marked_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, help="The bag's folder, or one .mcap or .db3 file.")
    parser.add_argument("--topic", default="", help="The camera's topic, if the bag has several.")
    parser.add_argument(
        "--expect",
        type=Path,
        metavar="FILE",
        help="Exit with 1 and show the difference unless the words are those in FILE: "
        "plain text, or the output of --json.",
    )
    parser.add_argument(
        "--annotate",
        type=Path,
        metavar="FILE.mp4",
        help="Save a video with the words and the gaze drawn in.",
    )
    add_reading(parser)
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from gaze_reader.geometry.frames import Frame
    from gaze_reader.ros.bag import Bag
    from gaze_reader.ros.config import load_config
    from gaze_reader.ros.expectation import differences, expected_words
    from gaze_reader.ros.replay import Replay

    expected = expected_words(args.expect) if args.expect else None
    parameters = load_config(",".join(args.config), args.namespace) | typed_parameters(args)
    words: list[str] = []
    block_words: list[str] = []
    with ExitStack() as stack:
        bag = stack.enter_context(Bag(args.bag))
        replay = Replay(bag, args.topic, parameters)
        progress = stack.enter_context(
            tqdm(total=replay.frame_count, unit=" frames", leave=False, disable=None)
        )
        video = None
        if args.annotate:
            from gaze_reader.media.annotated_video import AnnotatedVideo

            video = stack.enter_context(closing(AnnotatedVideo(args.annotate)))
        for news in replay:
            if isinstance(news, Frame):
                progress.update()
                if video and (picture := replay.intake.reader.annotated_view()) is not None:
                    video.add(picture, news.time)
            elif isinstance(news, Word) and args.expect:
                words.append(news.text)
            elif isinstance(news, TextBlock) and args.expect:
                block_words += marked_text(news.state, news.text).split()
            print_event(news, args)
    for damage in bag.damage:
        print(f"gaze-reader: {damage}; read what it holds", file=sys.stderr)
    for problem in replay.problems.values():
        print(f"gaze-reader: skipped messages: {problem}", file=sys.stderr)
    printed = block_words if args.blocks else words
    if expected is None or expected in (words, printed):
        return 0
    print(
        f"The words differ from {args.expect}:",
        *differences(expected, printed),
        sep="\n",
        file=sys.stderr,
    )
    return 1
