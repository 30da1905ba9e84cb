"""Read one line with a periphery: glance ahead, and fixate only what stays in doubt."""

from collections.abc import Iterator
from dataclasses import replace

from gaze_reader.belief.credibility import is_credible
from gaze_reader.belief.cuts import chance_whole
from gaze_reader.belief.fovea import FoveatedWord
from gaze_reader.belief.glance import ACCENTED, QUICK, Stretch
from gaze_reader.belief.steps import Pixels, ReadWord, Saccade, Span, Step
from gaze_reader.belief.sweep import sweep
from gaze_reader.belief.word import LATIN_WORD, WordBelief, history_after, is_foreign
from gaze_reader.geometry.lines import TextLine
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.ocr.bands import fit_band
from gaze_reader.ocr.recognition import Recogniser
from gaze_reader.planning.planner import Guess, NoisyBelief, Planner

MOST_FIXATIONS_PER_CELL = 8
# No letter is wider than this many line heights, so wider print holds something that went unread.
WIDEST_LETTER, PARTLY_READ = 1.3, 0.3
SHORTEST_BESIDE_A_SYMBOL = 3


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

    def read(self, pixels: Pixels, span: Span) -> Iterator[Step]:
        held: list[ReadWord] = []
        self._history = history_after((), " ".join(span.before))
        credible = bool(span.was) or span.starts_in_space or span.ends_in_space
        band = fit_band(pixels, span.line)
        periphery = ACCENTED if self.prior.relies_on_accents else QUICK
        for seen in sweep(pixels, band, span, self._recogniser, periphery):
            if isinstance(seen, Saccade):
                yield seen
                continue
            for step in self._read_stretches(pixels, band, seen):
                if isinstance(step, Saccade):
                    yield step
                    continue
                held.append(step)
                legible = [word for word in held if not word.is_a_guess]
                credible = credible or bool(legible and is_credible(legible, pixels, span.line))
                if credible:
                    yield from held
                    held = []
        yield from (replace(word, credible=False) for word in held)

    def _read_stretches(
        self, view: Pixels, line: TextLine, stretches: list[Stretch]
    ) -> Iterator[Step]:
        previous = None
        for stretch in stretches:
            history = history_after(self._history, previous.text) if previous else self._history
            belief = WordBelief(self.prior, self._classes, self._recogniser.alphabet, history)
            word = FoveatedWord(view, line, stretch, belief, self._fovea)
            yield from self._fixate(line, word)
            if previous:
                # The word just read may cast doubt on the one before it, and send the gaze back.
                previous.belief.hear_following(word.text)
                yield from self._fixate(line, previous)
                yield from self._report(view, line, previous)
            previous = word
        if previous:
            yield from self._report(view, line, previous)

    def _fixate(self, line: TextLine, word: FoveatedWord) -> Iterator[Step]:
        while word.fixations < MOST_FIXATIONS_PER_CELL * len(word.stretch.cells):
            self.candidates = word.belief.candidates
            cell = self._planner.plan(word)
            if isinstance(cell, Guess):
                return
            yield Saccade(line.at(word.stretch.cells[cell]))
            word.fixate(cell, self._recogniser)

    def _report(self, view: Pixels, line: TextLine, word: FoveatedWord) -> Iterator[ReadWord]:
        word.belief.prefer_latin()
        word.settle_case()
        text = word.text
        self._history = history_after(self._history, text)
        start, end = word.stretch.ink
        edges = word.letter_edges()
        too_wide = end - start > (len(text) + 0.3) * WIDEST_LETTER * line.height
        partly_read = too_wide and not word.stretch.is_letter_spaced()
        fixations = word.fixations
        for match in LATIN_WORD.finditer(text):
            printed, (first, last) = match.group(1), match.span(1)
            confidence, novel = word.belief.probability_of(printed), self.prior.is_novel(printed)
            beside_symbol = is_foreign(match.group())
            if beside_symbol and (novel or len(printed) < SHORTEST_BESIDE_A_SYMBOL):
                continue
            extent = edges[first], edges[last]
            outline = line.outline_between(*extent, 0.85)
            whole = chance_whole(view, line, extent, printed, self.prior)
            confidence *= PARTLY_READ if partly_read else 1
            rivals = word.belief.rivals_of(printed)
            yield ReadWord(
                printed, confidence, extent, outline, fixations, (), novel, whole, rivals
            )
            fixations = 0
