"""One word as a row of cells, of which a reader with no periphery knows only those it fixated."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from gaze_reader.language.lexicon import normal_form
from gaze_reader.planning.planner import Guess
from gaze_reader.reading.word_steps import View
from gaze_reader.vision import ctc
from gaze_reader.vision.cells import Cell
from gaze_reader.vision.lines import TextLine
from gaze_reader.vision.recognition import SPACE, Acuity, Recogniser
from gaze_reader.vision.strips import cut_strip

GROW = 1.15
ACUITY = Acuity(48, 28)
# The widest that a predicted letter's cell may be, in the line's usual cell widths.
WIDEST_CELL = {**dict.fromkeys("ijl", 0.85), **dict.fromkeys("frt", 1.15), "m": 2, "w": 2}
WIDEST_OTHER, WIDEST_LETTER = 1.4, 1.85


@dataclass(frozen=True)
class Sighting:
    letter: str
    probability: float


class CellWord:
    """A look also mends the cells: it splits touching letters and drops a blot with no letter."""

    def __init__(self, cells: list[Cell], usual_width: float) -> None:
        self.cells = list(cells)
        self._usual_width = usual_width
        self._sightings: dict[Cell, Sighting] = {}

    def core(self) -> list[Cell]:
        """The cells inside any punctuation that has been seen around the word."""
        inside = [
            index
            for index, cell in enumerate(self.cells)
            if cell not in self._sightings or self._sightings[cell].letter.isalnum()
        ]
        return self.cells[inside[0] : inside[-1] + 1] if inside else []

    def seen(self) -> dict[int, str]:
        return {
            index: normal_form(self._sightings[cell].letter)
            for index, cell in enumerate(self.core())
            if cell in self._sightings
        }

    def unseen(self) -> list[Cell]:
        return [cell for cell in self.cells if cell not in self._sightings]

    def too_wide(self) -> list[Cell]:
        """Unseen cells that surely hold several letters, and so would put the rest out of step."""
        return [cell for cell in self.unseen() if cell.width > WIDEST_LETTER * self._usual_width]

    def unexplained(self, guess: Guess) -> list[Cell]:
        """Unseen cells that the guess leaves over, or that are too wide for their letter."""
        core = self.core()
        if len(guess.text) != len(core):
            return self.unseen()[::-1]
        return [
            cell
            for cell, letter in zip(core, guess.text, strict=True)
            if cell not in self._sightings and cell.width > self._usual_width * self._widest(letter)
        ]

    def _widest(self, letter: str) -> float:
        if self._is_upper() and letter not in "imw":
            return WIDEST_OTHER
        return WIDEST_CELL.get(letter, WIDEST_OTHER)

    def _is_upper(self) -> bool:
        seen = [self._sightings[cell].letter for cell in self.core()[1:] if cell in self._sightings]
        return sum(map(str.isupper, seen)) > sum(map(str.islower, seen))

    def shows_its_case(self) -> bool:
        """Whether the first letter was seen, and after a capital a second one too."""
        core = self.core()
        first = self._sightings.get(core[0])
        return first is not None and (
            not first.letter.isupper() or len(self.seen()) >= min(2, len(core))
        )

    def printed(self, guess: Guess) -> Guess:
        """The word as printed: seen letters verbatim, and the guess's letters in between."""
        core = self.core()
        text = guess.text.upper() if self._is_upper() else guess.text
        guessed = dict(zip(core, text, strict=False))
        letters = [
            self._sightings[cell].letter if cell in self._sightings else guessed[cell]
            for cell in self.cells
        ]
        predicted = tuple(i for i, cell in enumerate(self.cells) if cell not in self._sightings)
        legible = np.prod([sighting.probability for sighting in self._sightings.values()])
        return Guess(
            "".join(letters), float(legible * (guess.confidence if predicted else 1)), predicted
        )

    def fixate(
        self, target: Cell, fovea: int, view: View, line: TextLine, recogniser: Recogniser
    ) -> None:
        """See `fovea` cells around `target`. The crop has a cell more on each side, unheeded."""
        index = self.cells.index(target)
        first, last = max(index - (fovea - 1) // 2, 0), index + fovea // 2 + 1
        cropped = self.cells[max(first - 1, 0) : last + 1]
        found = _recognise(cropped, view, line, recogniser)
        for cell in self.cells[first:last]:
            if cell not in self._sightings:
                self._record(cell, found[cell])

    def _record(self, cell: Cell, sightings: list[Sighting]) -> None:
        if len(sightings) == 1:
            sightings = [replace(sightings[0], letter=cell.cased(sightings[0].letter))]
        edges = np.linspace(cell.start, cell.end, len(sightings) + 1)
        parts = [Cell(start, end) for start, end in zip(edges, edges[1:], strict=False)]
        index = self.cells.index(cell)
        self.cells[index : index + 1] = parts
        self._sightings.update(zip(parts, sightings, strict=True))


def _recognise(
    cells: list[Cell], view: View, line: TextLine, recogniser: Recogniser
) -> dict[Cell, list[Sighting]]:
    start, end = cells[0].start - line.height / 40, cells[-1].end + line.height / 40
    strip = cut_strip(view, line, start, end, GROW)
    border = strip.shape[0] // 4
    paper = np.median(strip[[0, -1]], axis=(0, 1))
    padded = cv2.copyMakeBorder(
        strip, 0, 0, border, border, cv2.BORDER_CONSTANT, value=np.atleast_1d(paper).tolist()
    )
    columns = recogniser.columns(padded, ACUITY)
    classes, centres, _ = ctc.best_path(columns)
    classes, centres = classes[classes != SPACE], centres[classes != SPACE]
    pixels = centres * padded.shape[1] / len(columns) - border
    positions = start + pixels * (end - start) / strip.shape[1]

    found: dict[Cell, list[Sighting]] = {cell: [] for cell in cells}
    for index, (letter, position) in enumerate(zip(classes, positions, strict=True)):
        # The recogniser's order is surer than its positions.
        nearest = min(cells, key=lambda cell: max(cell.start - position, position - cell.end))
        near = columns[max(int(centres[index]) - 1, 0) : int(centres[index]) + 2, letter]
        sighting = Sighting(recogniser.alphabet[letter], float(near.max()))
        found[cells[index] if len(classes) == len(cells) else nearest].append(sighting)
    return found
