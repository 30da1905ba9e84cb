"""Read one line with no periphery, as in Ferro et al.: a cell is fixated or else predicted."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from gaze_reader.belief.cell_look import MARGINS, Fovea
from gaze_reader.belief.cell_word import CellWord
from gaze_reader.belief.cuts import chance_whole
from gaze_reader.belief.steps import Pixels, ReadWord, Saccade, Span, Step
from gaze_reader.belief.sweep import ink_within
from gaze_reader.language.context_tokens import tokens_of
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.ocr.bands import fit_band
from gaze_reader.ocr.cells import Cell, find_cells
from gaze_reader.ocr.recognition import FOREIGN, RESERVED, Recogniser
from gaze_reader.planning.letters import UNKNOWN_ODDS, LetterPlanner
from gaze_reader.planning.planner import Guess

# In line heights. Where blur joins most letters, their blots say nothing of a letter's width.
WIDEST_USUAL = 0.7
# The odds of an unknown word follow the recent words, beside which the usual odds count as a few.
RECENT_WORDS, USUAL_WORDS = 30, 8


class CellLineReader:
    def __init__(
        self,
        recogniser: Recogniser,
        prior: WordPrior,
        planner: LetterPlanner,
        fovea: int,
        engine: str,
    ) -> None:
        self.prior, self.planner = prior, planner
        self._fovea = Fovea(recogniser, fovea, MARGINS[engine])
        self.forget()

    def forget(self) -> None:
        self.candidates: list[tuple[str, float]] = []
        self._were_novel: deque[bool] = deque(maxlen=RECENT_WORDS)

    def read(self, view: Pixels, span: Span) -> Iterator[Step]:
        band = fit_band(view, span.line)
        first, last = ink_within(view, band, span)
        line = band.between(first, last)
        words = find_cells(view, line)
        if not words:
            return
        widths = [cell.width for cells in words for cell in cells]
        usual_width = min(float(np.median(widths)), WIDEST_USUAL * line.height)
        ahead = [CellWord(cells, usual_width) for cells in words]
        while ahead:
            word = ahead.pop(0)
            while isinstance(step := self._plan(word), Cell):
                likeliest = self.planner.likeliest(word.seen())
                self.candidates = [(likeliest.text, likeliest.confidence)] if likeliest else []
                yield Saccade(line.at(step.centre))
                word.fixate(step, self._fovea, view, line)
                if rest := word.split_off():
                    ahead.insert(0, rest)
            guess = word.printed(step, self._is_known)
            self.candidates = [(guess.text, guess.confidence)]
            if guess.text and RESERVED[FOREIGN] not in guess.text:
                self._were_novel.append(self._is_novel(guess.text))
                extent = first + word.cells[0].start, first + word.cells[-1].end
                yield ReadWord(
                    guess.text,
                    guess.confidence,
                    extent,
                    band.outline_between(*extent, 0.85),
                    len(word.fixations),
                    guess.predicted,
                    self._were_novel[-1],
                    chance_whole(view, band, extent, guess.text, self.prior),
                )

    def _is_novel(self, text: str) -> bool:
        return not self.planner.knows(next(tokens_of([text])).word)

    def _is_known(self, text: str) -> bool:
        return bool(text) and not (self._is_novel(text) and self.prior.is_novel(text))

    def _plan(self, word: CellWord) -> Cell | Guess:
        core, seen, unseen = word.core(), word.seen(), word.unseen()
        if not unseen:
            return Guess("", 1.0)
        if too_wide := word.too_wide(out_of_step=self.planner.likeliest(seen) is None):
            return too_wide[0]
        novel, known = self._were_novel.count(True), self._were_novel.count(False)
        odds = (novel + UNKNOWN_ODDS * USUAL_WORDS) / (known + USUAL_WORDS)
        planner = self.planner.expecting_unknown(max(odds, UNKNOWN_ODDS))
        # The space shows where the word ends, so a look past the last cell needs no OCR.
        while isinstance(step := planner.plan(seen), int) and step >= len(core):
            seen[step] = ""
        if isinstance(step, int):
            return core[step]
        # No planner predicts punctuation or case.
        wanted = [cell for cell in unseen if cell.is_mark] + word.unexplained(step)
        if not word.shows_its_case():
            wanted.append(unseen[0])
        return wanted[0] if wanted else step
