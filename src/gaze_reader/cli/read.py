"""`gaze-reader read`: read images, PDFs and videos, each as a fresh scene."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_reader.cli.options import add_blocks, add_json, add_settings, print_event, settings_from
from gaze_reader.errors import GazeReaderError
from gaze_reader.reading.events import Event, TextBlock, Word
from gaze_reader.reading.options import ReadingOptions

if TYPE_CHECKING:
    from gaze_reader.geometry.frames import Frame
    from gaze_reader.reading.reader import Reader


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="An image, a PDF, a video, a folder of them, or - for standard input.",
    )
    parser.add_argument(
        "--annotate",
        type=Path,
        metavar="FOLDER",
        help="Save each file there with its words and gaze drawn in, as NAME.read.png or .mp4.",
    )
    add_settings(parser, ReadingOptions)
    add_blocks(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    import cv2
    from tqdm import tqdm

    from gaze_reader.media.sources import seekable
    from gaze_reader.reading.reader import Reader

    # OpenCV's threads cost more CPU than they save on pictures of this size.
    cv2.setNumThreads(1)
    names = [file for name in args.files for file in _files(name, args.annotate)]
    reader = Reader(settings_from(args, ReadingOptions))
    if args.annotate:
        args.annotate.mkdir(parents=True, exist_ok=True)
    status = 0
    for name, stem in tqdm(_with_stems(names), unit=" files", leave=False, delay=1, disable=None):
        if (names != args.files or len(names) > 1) and not args.json:
            tqdm.write(f"==> {name} <==")
        try:
            with seekable(name) as path:
                for event in _read(reader, path, args.annotate and args.annotate / stem):
                    print_event(event, args, source=name)
        except BrokenPipeError:
            raise
        except (GazeReaderError, OSError) as error:
            tqdm.write(f"gaze-reader: {error}", file=sys.stderr)
            status = 2
    return status


def _files(name: str, annotated: Path | None) -> list[str]:
    """A folder's files, without the pictures that an earlier run has saved, or else `name`."""
    from gaze_reader.media.sources import STANDARD_INPUT, list_folder

    if name == STANDARD_INPUT or not os.path.isdir(name):  # noqa: PTH112 (Path's may raise)
        return [name]
    media, others = list_folder(name)
    if others:
        more = f" and {len(others) - 1} more" if others[1:] else ""
        print(f"gaze-reader: passed over {others[0]}{more}: not named as media", file=sys.stderr)
    saved = set(map(os.path.realpath, annotated.glob("*.read.*"))) if annotated else set()
    return [file for file in media if os.path.realpath(file) not in saved] or [name]


def _with_stems(names: list[str]) -> list[tuple[str, str]]:
    """Each file with a name for its pictures, numbered if two would be the same."""
    stems = ["stdin" if name == "-" else Path(name).stem for name in names]
    if len(set(stems)) < len(stems):
        stems = [f"{number}-{stem}" for number, stem in enumerate(stems, start=1)]
    return list(zip(names, stems, strict=True))


def _read(reader: "Reader", path: Path, annotated: Path | None) -> Iterator[Event]:
    from gaze_reader.media.image_files import is_still_image

    return (_read_still if is_still_image(path) else _read_video)(reader, path, annotated)


def _read_still(reader: "Reader", path: Path, annotated: Path | None) -> Iterator[Event]:
    from gaze_reader.media.image_files import load_images, save_image
    from gaze_reader.reading.drawing import annotate

    next_id = 0
    for page, image in enumerate(load_images(path), start=1):
        # Each page is a scene of its own, but an id names one block in the whole file.
        events, first_id = [], next_id
        for event in reader.read_image(image):
            if isinstance(event, Word):
                event = replace(event, block=first_id + event.block)
            elif isinstance(event, TextBlock):
                event = replace(event, id=first_id + event.id)
                next_id = max(next_id, event.id + 1)
            events.append(event)
            yield event
        if annotated:
            number = f".{page}" if page > 1 else ""
            save_image(Path(f"{annotated}{number}.read.png"), annotate(image, events))


def _read_video(reader: "Reader", path: Path, annotated: Path | None) -> Iterator[Event]:
    from tqdm import tqdm

    from gaze_reader.media.annotated_video import AnnotatedVideo

    with ExitStack() as stack:
        progress = stack.enter_context(tqdm(unit=" frames", leave=False, delay=1, disable=None))
        video = annotated and stack.enter_context(
            closing(AnnotatedVideo(Path(f"{annotated}.read.mp4")))
        )

        def after_frame(frame: "Frame") -> None:
            progress.update()
            if video and (picture := reader.annotated_view()) is not None:
                video.add(picture, frame.time)

        yield from reader.read_video(path, after_frame)
