"""Words as they are reported: numbered by line, with each line given again once it is finished."""

from collections.abc import Iterator, Sequence
from math import ceil, floor

import numpy as np

from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import Located
from gaze_reader.reading.cuts import is_on
from gaze_reader.reading.events import Line, Word
from gaze_reader.reading.word_steps import ReadWord


class Transcript:
    def __init__(self) -> None:
        self.words = 0
        self.open_line: list[ReadWord] = []
        self._lines = 0

    def word(self, read: ReadWord, view: Located) -> Word:
        self.words += 1
        self.open_line.append(read)
        xs, ys = np.clip(view.locate(read.outline), 0, view.image.shape[1::-1]).T.tolist()
        return Word(
            read.text,
            float(read.confidence),
            (floor(min(xs)), floor(min(ys)), ceil(max(xs)), ceil(max(ys))),
            self._lines,
            read.fixations,
            read.predicted,
            read.novel,
        )

    def is_open_on(self, row: Sequence[TextLine]) -> bool:
        last = self.open_line[-1:]
        return any(is_on(line, word.outline.mean(axis=0), 1.0) for word in last for line in row)

    def end_line(self) -> Iterator[Line]:
        if self.open_line:
            line = Line(self._lines, " ".join(word.text for word in self.open_line))
            self._lines, self.open_line = self._lines + 1, []
            yield line
