"""What the reader or its peer gives out over a stream, with times and the CPU that it took."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scoring import plain_words

import gaze_reader
from gaze_reader import Frame, Line, LoopSettings, Reader, SimSettings, Word, open_head, simulate

SURE = 0.9
_HEAD_SECONDS = 15.0


class Report(NamedTuple):
    """`time` is the frame's, plus the CPU spent on that frame so far."""

    time: float
    text: str
    confidence: float = 1.0
    block: Any = None


@dataclass
class Output:
    """`blocks` has every revision, and is None from what does not report blocks."""

    words: list[Report] = field(default_factory=list)
    lines: list[Report] = field(default_factory=list)
    blocks: list[Report] | None = None
    cpu: float = 0.0
    seconds: float = 0.0


class RecordedReader(Reader):
    """Notes its own events, and the CPU time spent inside it and nowhere else."""

    def start(self) -> Output:
        self.output = Output(blocks=[] if hasattr(gaze_reader, "TextBlock") else None)
        return self.output

    def step(self, frame: Frame) -> Iterator:
        _ = frame.image  # Rendering is not the reader's work.
        self.output.seconds = frame.time
        return self.recorded(lambda: Reader.step(self, frame))

    def recorded(self, work: Callable[[], Iterable]) -> Iterator:
        output, before, began = self.output, self.output.cpu, time.process_time()
        for event in work():
            output.cpu += time.process_time() - began
            now = output.seconds + output.cpu - before
            if isinstance(event, Word):
                output.words.append(Report(now, event.text, event.confidence))
            elif isinstance(event, Line):
                output.lines.append(Report(now, event.text))
            elif output.blocks is not None and isinstance(event, gaze_reader.TextBlock):
                output.blocks.append(Report(now, event.text, event.confidence, event))
            yield event
            began = time.process_time()
        output.cpu += time.process_time() - began


@cache
def _reader(fixed_camera: bool) -> RecordedReader:
    """Warmed up, so that no sample pays for loading."""
    reader = RecordedReader(settings=LoopSettings(fixed_camera=fixed_camera))
    reader.start()
    list(reader.read_image(open_head(SimSettings(text="Warm up 12")).capture().image))
    return reader


def read_still(image: np.ndarray) -> Output:
    """What `gaze-reader read` gives."""
    reader, began = _plain_reader(), time.process_time()
    events = list(reader.read_image(image))
    words = [Report(0.0, word.text, word.confidence) for word in events if isinstance(word, Word)]
    return Output(words, cpu=time.process_time() - began)


_plain_reader = cache(Reader)


def read_stream(frames: Iterable[Frame]) -> Output:
    reader = _reader(fixed_camera=True)
    output = reader.start()
    for frame in frames:
        list(reader.step(frame))
    list(reader.recorded(reader.finish))
    return output


def read_by_head(image: np.ndarray, seed: int) -> Output:
    """The picture hangs at its own size, so the head must turn to what does not fit the view."""
    reader, head = _reader(fixed_camera=False), open_head(SimSettings(seed=seed))
    head.show(image, image.shape[1] / head.settings.width)
    output = reader.start()
    list(simulate(reader, head, _HEAD_SECONDS))
    list(reader.recorded(reader.finish))
    return output


def _peer_passes(frames: Iterable[Frame], output: Output, every: int, defaults: bool) -> Iterator:
    from peers import scored_rapidocr

    peer = scored_rapidocr(defaults)
    for frame in islice(frames, 0, None, every):
        image, began = frame.image, time.process_time()
        lines = peer(image)
        spent = time.process_time() - began
        output.cpu, output.seconds = output.cpu + spent, frame.time
        yield [Report(frame.time + spent, text, score) for text, score in lines]


def _words_of(lines: list[Report], split: Callable[[str], list[str]]) -> list[Report]:
    return [line._replace(text=word) for line in lines for word in split(line.text)]


def _confirmed(passes: list[list[Report]], times: int) -> list[Report]:
    """Each text once `times` frames have shown it; twice once as many have shown two, and so on."""
    seen, confirmed = Counter(), []
    for reports in passes:
        in_frame = Counter()
        for report in reports:
            in_frame[report.text] += 1
            copy = report.text, in_frame[report.text]
            seen[copy] += 1
            if seen[copy] == times:
                confirmed.append(report)
    return confirmed


def peer_on_video(frames: Iterable[Frame], verbatim: bool = False) -> Output:
    """RapidOCR on every 5th frame. A text above 0.9 counts once two frames have shown it."""
    output, split = Output(), str.split if verbatim else lambda text: plain_words([text])
    passes = [
        [line for line in lines if line.confidence > SURE]
        for lines in _peer_passes(frames, output, 5, defaults=False)
    ]
    output.lines = _confirmed(passes, 2)
    output.words = _confirmed([_words_of(lines, split) for lines in passes], 2)
    return output


def peer_at_defaults(frames: Iterable[Frame]) -> Output:
    """RapidOCR at its defaults on every 10th frame. A text counts when it is first shown."""
    output = Output()
    passes = list(_peer_passes(frames, output, 10, defaults=True))
    output.lines = _confirmed(passes, 1)
    output.words = _confirmed([_words_of(lines, str.split) for lines in passes], 1)
    return output
