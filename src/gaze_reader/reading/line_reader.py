"""Read one line with a periphery: glance ahead, and fixate only what stays in doubt."""

from collections.abc import Iterator
from typing import Protocol

from gaze_reader.geometry.lines import TextLine
from gaze_reader.geometry.strips import runs_off_image
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.ocr.bands import fit_band
from gaze_reader.ocr.recognition import Recogniser
from gaze_reader.planning.planner import Guess, NoisyBelief, Planner
from gaze_reader.reading.credibility import is_credible
from gaze_reader.reading.glance import ACCENTED, QUICK, Stretch
from gaze_reader.reading.sweep import sweep
from gaze_reader.reading.word_belief import LATIN_WORD, WordBelief, history_after, is_foreign
from gaze_reader.reading.word_fovea import HOPELESS, FoveatedWord
from gaze_reader.reading.word_steps import Look, MoreFrames, ReadWord, Step, View

MOST_FIXATIONS_PER_CELL = 8
MOST_WAITS = 4
WHOLE_AT_THE_EDGE = 0.5
# No letter is wider than this many line heights, so wider print holds something that went unread.
WIDEST_LETTER, PARTLY_READ = 1.3, 0.3
SURE = 0.96
LEAST_BITS_A_SECOND = 0.4
SHORTEST_BESIDE_A_SYMBOL = 3


class LineReader(Protocol):
    def read(
        self,
        view: View,
        line: TextLine,
        cut_start: bool = False,
        cut_end: bool = False,
        resumes: bool = False,
    ) -> Iterator[Step]:
        """The looks and the words of a line, in order. A word at a cut end is withheld.

        A line that `resumes` starts in the space after a word that has been read.
        """

    def forget(self) -> None:
        """Drop the context that earlier lines gave."""

    @property
    def candidates(self) -> list[tuple[str, float]]:
        """The likeliest readings of the word in hand, for display."""


class PeripheralLineReader:
    def __init__(
        self,
        recogniser: Recogniser,
        prior: WordPrior,
        planner: Planner[NoisyBelief],
        fovea: int = 0,
    ) -> None:
        self.prior = prior
        self._recogniser, self._planner, self._fovea = recogniser, planner, fovea
        self._classes = {letter: index for index, letter in enumerate(recogniser.alphabet)}
        self._history: tuple[str, ...] = ()
        self.candidates: list[tuple[str, float]] = []

    def forget(self) -> None:
        self._history, self.candidates = (), []

    def read(
        self,
        view: View,
        line: TextLine,
        cut_start: bool = False,
        cut_end: bool = False,
        resumes: bool = False,
    ) -> Iterator[Step]:
        held: list[ReadWord] = []
        credible, band = resumes, fit_band(view, line)
        periphery = ACCENTED if self.prior.relies_on_accents else QUICK
        for seen in sweep(view, band, self._recogniser, periphery, (cut_start, cut_end), resumes):
            steps = [seen] if isinstance(seen, Look) else self._read_stretches(view, band, seen)
            for step in steps:
                if not isinstance(step, ReadWord):
                    yield step
                    continue
                held.append(step)
                credible = credible or is_credible(held, view, line)
                if credible:
                    yield from held
                    held = []

    def _read_stretches(
        self, view: View, line: TextLine, stretches: list[Stretch]
    ) -> Iterator[Step]:
        previous = None
        for stretch in stretches:
            history = history_after(self._history, previous.text) if previous else self._history
            belief = WordBelief(self.prior, self._classes, self._recogniser.alphabet, history)
            word = FoveatedWord(view, line, stretch, belief, self._fovea)
            yield from self._settle(view, line, word)
            if previous:
                # The word just read may cast doubt on the one before it, and send the gaze back.
                previous.belief.hear_following(word.text)
                yield from self._fixate(line, previous)
                yield from self._report(view, line, previous)
            previous = word
        if previous:
            yield from self._report(view, line, previous)

    def _settle(self, view: View, line: TextLine, word: FoveatedWord) -> Iterator[Step]:
        for _ in range(MOST_WAITS if view.is_live else 0):
            if word.best().confidence >= SURE or not word.is_noisy():
                break
            yield MoreFrames()
        yield from self._fixate(line, word)

    def _fixate(self, line: TextLine, word: FoveatedWord) -> Iterator[Step]:
        while word.fixations < MOST_FIXATIONS_PER_CELL * len(word.stretch.cells):
            self.candidates = word.belief.candidates
            cell = self._planner.plan(word)
            if isinstance(cell, Guess):
                return
            yield Look(line.at(word.stretch.cells[cell]))
            word.fixate(cell, self._recogniser)

    def _report(self, view: View, line: TextLine, word: FoveatedWord) -> Iterator[ReadWord]:
        word.belief.prefer_latin()
        word.settle_case()
        text = word.text
        self._history = history_after(self._history, text)
        start, end = word.stretch.ink
        letter_width = (end - start) / max(len(text), 1)
        too_wide = end - start > (len(text) + 0.3) * WIDEST_LETTER * line.height
        partly_read = too_wide and not word.stretch.is_letter_spaced()
        fixations = word.fixations
        for match in LATIN_WORD.finditer(text):
            printed, (first, last) = match.group(1), match.span(1)
            confidence, novel = word.belief.probability_of(printed), self.prior.is_novel(printed)
            if novel and confidence < HOPELESS:
                continue
            if is_foreign(match.group()) and (novel or len(printed) < SHORTEST_BESIDE_A_SYMBOL):
                continue
            left, right = start + first * letter_width, start + last * letter_width
            if runs_off_image(view, line, left, right):
                confidence *= WHOLE_AT_THE_EDGE
            yield ReadWord(
                printed,
                confidence * (PARTLY_READ if partly_read else 1),
                line.outline_between(left, right, 0.85),
                word.stretch.end if last == len(text) else right + letter_width / 2,
                fixations,
                (),
                novel,
            )
            fixations = 0
