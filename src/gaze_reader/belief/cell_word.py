"""One word as a row of cells, of which a reader with no periphery knows only those it fixated."""

from collections.abc import Callable
from itertools import pairwise
from math import prod

from gaze_reader.belief.cell_look import Fovea, Match, Sighting, edges, match, recognise
from gaze_reader.belief.cell_shapes import is_upper, settled
from gaze_reader.belief.steps import Pixels
from gaze_reader.geometry.lines import TextLine
from gaze_reader.language.lexicon import normal_form
from gaze_reader.ocr.cells import Cell
from gaze_reader.planning.planner import Guess

# How wide a predicted letter's cell may be, in the line's usual cell widths.
WIDEST_CELL = {**dict.fromkeys("ijl", 0.85), **dict.fromkeys("frt", 1.15), "m": 2, "w": 2}
WIDEST_OTHER, WIDEST_LETTER = 1.4, 1.85
NARROW_LETTERS, NARROWEST_OTHER = "fijlrtìíîï1", 0.6
# The least gap, in the same unit, that OCR may show to be a space.
LEAST_SPACE = 0.2
TALL_LETTERS, SHORT_LETTERS = "bdfghjklpqy", "acemnorsuvwxz"

# The odds of a slip that OCR's own probabilities hide: in any cell, and in one that a look mended.
SLIP_ODDS, MENDING_ODDS = 0.003, 0.025
# The chance that a blot in which OCR finds no letter is only dirt.
DIRT = 0.5
# How much likelier a text is for being a known word.
KNOWN_ODDS = 30.0


class CellWord:
    """A look also mends the cells: it splits touching letters, and joins a broken one."""

    def __init__(self, cells: list[Cell], usual_width: float) -> None:
        self.cells = list(cells)
        self._usual_width = usual_width
        self._sightings: dict[Cell, Sighting] = {}
        self._mendings = self._blots_dropped = 0
        self.fixations: list[float] = []

    def core(self) -> list[Cell]:
        """The cells inside any punctuation that has been seen around the word."""
        inside = [
            index
            for index, cell in enumerate(self.cells)
            if cell not in self._sightings or self._sightings[cell].letter.isalnum()
        ]
        return self.cells[inside[0] : inside[-1] + 1] if inside else []

    def seen(self) -> dict[int, str]:
        core = self.core()
        options = settled(core, self._sightings)
        return {
            index: normal_form(next(iter(options[cell])))
            for index, cell in enumerate(core)
            if cell in options
        }

    def unseen(self) -> list[Cell]:
        return [cell for cell in self.cells if cell not in self._sightings]

    def too_wide(self, out_of_step: bool) -> list[Cell]:
        """Unseen cells that hold several letters: surely, or likely if the word makes no sense."""
        widest = self._usual_width * (WIDEST_OTHER if out_of_step else WIDEST_LETTER)
        return [cell for cell in self.unseen() if cell.width > widest]

    def unexplained(self, guess: Guess) -> list[Cell]:
        """Unseen cells that the guess leaves over, or whose size does not suit their letter."""
        core = self.core()
        if len(guess.text) != len(core):
            return self.unseen()[::-1]
        return [
            cell
            for cell, letter in zip(core, guess.text, strict=True)
            if cell not in self._sightings and not self._suits(cell, letter)
        ]

    def shows_its_case(self) -> bool:
        """Whether the first letter was seen, and after a capital a second one too."""
        core = self.core()
        first = self._sightings.get(core[0])
        return first is not None and (
            not first.letter.isupper() or len(self.seen()) >= min(2, len(core))
        )

    def printed(self, guess: Guess, is_known: Callable[[str], bool]) -> Guess:
        """The word as printed: the seen letters, and the guess's letters in between."""
        core = self.core()
        guessed = [letter.upper()[0] if self._is_upper() else letter for letter in guess.text]
        options = {cell: {letter: 1.0} for cell, letter in zip(core, guessed, strict=False)}
        options |= {cell: sighting.options for cell, sighting in self._sightings.items()}
        options |= settled(core, self._sightings)
        slips = SLIP_ODDS * len(self._sightings) + MENDING_ODDS * self._mendings
        text, legible = _likeliest([options[cell] for cell in self.cells], slips, is_known)
        predicted = tuple(i for i, cell in enumerate(self.cells) if cell not in self._sightings)
        confidence = legible * DIRT**self._blots_dropped * (guess.confidence if predicted else 1)
        return Guess(text, confidence, predicted)

    def fixate(self, target: Cell, fovea: Fovea, view: Pixels, line: TextLine) -> None:
        """See the cells around `target`. Letters in the crop's margin are not heeded."""
        index = self.cells.index(target)
        self.fixations.append(target.centre)
        fixated = self.cells[max(index - (fovea.cells - 1) // 2, 0) : index + fovea.cells // 2 + 1]
        margin = fovea.margin * self._usual_width
        start, end = fixated[0].start - margin, fixated[-1].end + margin
        cropped = [cell for cell in self.cells if cell.end > start and cell.start < end]
        sightings = recognise(cropped, view, line, fovea.recogniser)
        for found in match(cropped, sightings, self._usual_width):
            if any(cell in fixated and cell not in self._sightings for cell in found[0]):
                self._record(found)

    def split_off(self) -> "CellWord | None":
        """Give up what follows a space that kerning hid from the ink, and a look has now shown."""
        for index, (before, cell) in enumerate(pairwise(self.cells), 1):
            apart = cell.start - before.end > LEAST_SPACE * self._usual_width
            if apart and cell in self._sightings and self._sightings[cell].follows_space:
                rest = CellWord(self.cells[index:], self._usual_width)
                seen = [moved for moved in rest.cells if moved in self._sightings]
                rest._sightings = {moved: self._sightings.pop(moved) for moved in seen}
                rest.fixations = [at for at in self.fixations if at > before.end]
                self.fixations = [at for at in self.fixations if at <= before.end]
                del self.cells[index:]
                return rest
        return None

    def _record(self, found: Match) -> None:
        cells, sightings = found
        parts = list(cells)
        if not len(cells) == len(sightings) == 1:
            self._mendings += max(len(sightings) - 1, 1)
            self._blots_dropped += not sightings
            bounds = edges(cells[0].start, cells[-1].end, sightings) if sightings else []
            parts = [Cell(start, end) for start, end in zip(bounds, bounds[1:], strict=False)]
        index = self.cells.index(cells[0])
        self.cells[index : index + len(cells)] = parts
        for cell in cells:
            self._sightings.pop(cell, None)
        self._sightings.update(zip(parts, sightings, strict=True))

    def _suits(self, cell: Cell, letter: str) -> bool:
        upper = self._is_upper()
        widest = WIDEST_CELL.get("" if upper and letter not in "imw" else letter, WIDEST_OTHER)
        wrong_height = {True: SHORT_LETTERS, False: TALL_LETTERS, None: ""}[cell.is_tall]
        narrowest = 0 if letter in NARROW_LETTERS or not letter.isalnum() else NARROWEST_OTHER
        right_width = narrowest <= cell.width / self._usual_width <= widest
        return right_width and (upper or letter not in wrong_height)

    def _is_upper(self) -> bool:
        return is_upper([self._sightings[c] for c in self.core()[1:] if c in self._sightings])


def _likeliest(
    cells: list[dict[str, float]], slips: float, is_known: Callable[[str], bool]
) -> tuple[str, float]:
    """The best text within one letter of the first choices, and its probability.

    `slips` is the odds of texts that none of the options spell.
    """
    first = [next(iter(options)) for options in cells]
    chance = prod(options[letter] for options, letter in zip(cells, first, strict=True))
    chances = {"".join(first): chance}
    for index, options in enumerate(cells):
        for letter, probability in options.items():
            text = "".join([*first[:index], letter, *first[index + 1 :]])
            chances[text] = chance * probability / options[first[index]]
    weights = {text: p * (KNOWN_ODDS if is_known(text) else 1) for text, p in chances.items()}
    best = max(weights, key=weights.__getitem__)
    others = max(1 - sum(chances.values()), 0) + slips
    return best, weights[best] / (sum(weights.values()) + others)
