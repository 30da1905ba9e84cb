"""One stretch of print under a fovea: the noisy belief that the bayes planner reads from."""

import re
from functools import lru_cache

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.belief.glance import Stretch
from gaze_reader.belief.steps import HOPELESS, Pixels
from gaze_reader.belief.word import Sight, WordBelief
from gaze_reader.geometry.lines import SURE_SCORE, TextLine
from gaze_reader.geometry.strips import cut_strip
from gaze_reader.ocr import ctc
from gaze_reader.ocr.cells import Cell, find_cells
from gaze_reader.ocr.recognition import SPACE, Acuity, Recogniser
from gaze_reader.planning.planner import Guess

FOVEAL_LAPSE = 0.01
# Each look at the same pixels frames them anew: the band's height grows by a factor.
# Spare letters give room to narrow or slanted print, whose letters are undercounted.
FRAMINGS = (
    (1.1, Acuity(32, 20)),
    (1.3, Acuity(48, 24, spare_letters=2)),
)
# The share of doubt that the first, the second and any later look at the same pixels remove.
GAINS = (0.8, 0.2, 0.0)
# The share of those gains that is left after a glance which outweighs a fixation.
FOVEAL_WEIGHT, OUTWEIGHED = 1.0, 0.1
# The doubt that stays, whatever the prior says, until a suspect cell has been fixated.
UNCHECKED = 0.1
# A look costs by its width.
LOOK_SECONDS, SECONDS_A_CELL = 0.1, 0.02
CASE_DOUBT = 0.02
ACUITY_CELLS = 6.0
SHORT_WORD = 3


@lru_cache(64)
def _fovea_over(cell_count: int, fovea: int) -> tuple[Floats, Floats]:
    """For a look at each cell, which cells are in the fovea, and how well it shows them."""
    cells = np.arange(cell_count)
    distance = cells[None] - cells[:, None]
    width = fovea or 2 * cell_count
    inside = (distance >= -((width - 1) // 2)) & (distance <= width // 2)
    return inside, inside * np.exp(-((distance / ACUITY_CELLS) ** 2))


class FoveatedWord:
    def __init__(
        self,
        view: Pixels,
        line: TextLine,
        stretch: Stretch,
        belief: WordBelief,
        fovea: int,
    ) -> None:
        self.stretch, self.belief = stretch, belief
        self.fixations = 0
        self._view, self._line = view, line
        self._in_fovea, self._acuity = _fovea_over(len(stretch.cells), fovea)
        self._looks = np.zeros(len(stretch.cells), int)
        self._columns, self._centres = stretch.columns, stretch.column_centres
        periphery = stretch.periphery
        belief.see(Sight(stretch.columns, periphery.weight, periphery.lapse))

    @property
    def text(self) -> str:
        return self.belief.candidates[0][0]

    def best(self) -> Guess:
        text, probability = self.belief.candidates[0]
        return Guess(text, probability * (1 - UNCHECKED * any(self._suspects().tolist())))

    def doubt(self) -> Floats:
        # A second look at the end of a line may find the letter that an unknown word lacks.
        may_grow = bool(self.stretch.before or self.stretch.after) and self.belief.is_novel()
        return self.belief.doubt(len(self._looks), self._looks > may_grow) + self._suspects() / 2

    def _suspects(self) -> Floats:
        """Unfixated cells that a glance may misjudge; all, if the word is foreign or a guess."""
        odd = not self.fixations and self.belief.prior_overrules()
        return (self.stretch.suspects | odd) & (self._looks == 0)

    def acuity(self) -> Floats:
        if self._is_hopeless():
            return np.zeros_like(self._acuity)
        share = OUTWEIGHED if self.stretch.periphery.weight > FOVEAL_WEIGHT else 1.0
        return share * self._acuity * np.take(GAINS, self._looks, mode="clip")

    def _is_hopeless(self) -> bool:
        """A doubtful line in which a look at every cell found nothing likely is seldom text."""
        seen = self._line.score < SURE_SCORE and self._looks.all()
        return bool(seen) and self.belief.candidates[0][1] < HOPELESS

    def seconds(self) -> Floats:
        looking = LOOK_SECONDS + SECONDS_A_CELL * self._in_fovea.sum(axis=1)
        return looking + self._view.seconds_to(self._line.at(self.stretch.cells))

    def letter_edges(self) -> list[float]:
        """Arc lengths before each character of the text, and after the last."""
        (start, end), text = self.stretch.ink, self.text
        edges = np.linspace(start, end, len(text) + 1)
        classes, centres, _ = ctc.best_path(ctc.without_outer_spaces(self._columns))
        if " " in text and (classes == SPACE).sum() == text.count(" "):
            # A space may be much wider than a letter.
            along = np.interp(centres - 0.5, np.arange(len(self._centres)), self._centres)
            half = np.median(np.diff(along)) / 2
            found = np.flatnonzero(classes == SPACE).clip(1, len(along) - 2)
            spaces = np.flatnonzero(np.array(list(text)) == " ")
            known = np.column_stack([along[found - 1] + half, along[found + 1] - half]).ravel()
            places = np.maximum.accumulate(np.r_[start, known.clip(start, end), end])
            edges = np.interp(
                np.arange(len(edges)),
                np.r_[0, np.c_[spaces, spaces + 1].ravel(), len(text)],
                places,
            )
        return edges.tolist()

    def settle_case(self) -> None:
        """Where only the size of a word's first letter is in doubt, measure it against its line."""
        for word in re.finditer(r"\S+", self.text):
            text, at = self.text, word.start()
            other = text[:at] + text[at].swapcase() + text[at + 1 :]
            if other == text or dict(self.belief.candidates).get(other, 0) < CASE_DOUBT:
                continue
            cell = self._first_cell(letters_before=at - text.count(" ", 0, at))
            if cell and cell.width < self._line.height and cell.cased(text[at]) != text[at]:
                self.belief.exchange(text, other)

    def _first_cell(self, letters_before: int) -> Cell | None:
        """The ink of the letter that starts a word, so many letters into the stretch."""
        words = find_cells(self._view, self._line)
        if not letters_before:
            cells = (cell for word in words for cell in word)
            return next((cell for cell in cells if cell.centre > self.stretch.ink[0]), None)
        place = np.take(self.stretch.cells, letters_before, mode="clip")
        starts = (word[0] for word in words)
        return next((c for c in starts if abs(c.centre - place) < self._line.height / 2), None)

    def fixate(self, cell: int, recogniser: Recogniser) -> None:
        seen = self._in_fovea[cell]
        again = self._looks[seen].min()
        grow, acuity = FRAMINGS[min(again, len(FRAMINGS) - 1)]
        self._looks += seen
        self.fixations += 1

        cells, height = self.stretch.cells, self._line.height
        first = self.stretch.start - bool(again) * self.stretch.before
        last = self.stretch.end + bool(again) * self.stretch.after
        edges = np.r_[first, (cells[1:] + cells[:-1]) / 2, last]
        left, right = edges[:-1][seen][0], edges[1:][seen][-1]
        # A short word alone does not show where the line's letters stand, nor how tall they are.
        if len(cells) <= SHORT_WORD:
            first, last = min(first, 0), max(last, self._line.length)
        start, end = max(first, left - height), min(last, right + height)
        strip = cut_strip(self._view, self._line, start, end, grow)
        columns = recogniser.columns(strip, acuity)
        self._splice(columns, start, end, left, right)
        lapse = np.where(self._looks, FOVEAL_LAPSE, self.stretch.periphery.lapse).mean()
        self.belief.see(Sight(self._columns, FOVEAL_WEIGHT, lapse))

    def _splice(self, columns: Floats, start: float, end: float, left: float, right: float) -> None:
        """Replace the columns between `left` and `right`; the crop's margin is no evidence."""
        centres = start + (np.arange(len(columns)) + 0.5) * (end - start) / len(columns)
        before, after = self._centres < left, self._centres >= right
        inside = (centres >= left) & (centres < right)
        self._columns = np.vstack([self._columns[before], columns[inside], self._columns[after]])
        self._centres = np.r_[self._centres[before], centres[inside], self._centres[after]]
