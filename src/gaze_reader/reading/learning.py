"""A line reader that learns the new words it reads, and uses them from the next line on."""

from collections.abc import Iterator

from gaze_reader.belief.cell_reader import CellLineReader
from gaze_reader.belief.line_reader import PeripheralLineReader
from gaze_reader.belief.steps import Pixels, ReadWord, Span, Step
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.lines import TextLine
from gaze_reader.language.context import Context
from gaze_reader.language.learned_words import LearnedWords, learned_path
from gaze_reader.language.learner import SURE_OF_WORD, Learner
from gaze_reader.language.lexical_map import LexicalMap
from gaze_reader.language.lexicon import ITALIAN_VERBS, Lexicon, load_lexicon
from gaze_reader.language.lexicon_languages import language_code
from gaze_reader.language.map_file import load_map
from gaze_reader.language.map_growing import GrowingMap
from gaze_reader.language.map_training import train_map
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.planning.catalog import letter_planner
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.planning.rivals import Rivals
from gaze_reader.planning.skipping import MapPlanner
from gaze_reader.reading.options import ReadingOptions


class LearningLineReader:
    """Reads with `inner`. If that sees one cell at a time, `whole_words` confirms its new words.

    Only the learned words are stored: the model and lexicon files are never written to.
    """

    def __init__(
        self,
        inner: CellLineReader | PeripheralLineReader,
        whole_words: PeripheralLineReader,
        lexicon: Lexicon,
        context: Context,
        options: ReadingOptions,
    ) -> None:
        self._inner, self._whole_words = inner, whole_words
        self._lexicon, self._context, self._planner_name = lexicon, context, options.planner
        self._map = self.planner.map if isinstance(self.planner, MapPlanner) else None
        self._store = LearnedWords(learned_path(options.learned), language_code(options.language))
        self._learner = Learner(self._store, self._knows, lexicon)
        self._lessons = dict(self._store.learned)
        self._after_hyphen = False
        self._take_lessons()

    @property
    def candidates(self) -> list[tuple[str, float]]:
        return self._inner.candidates

    @property
    def planner(self) -> LetterPlanner | None:
        return self._inner.planner if isinstance(self._inner, CellLineReader) else None

    def forget(self) -> None:
        self._inner.forget()
        self._after_hyphen = False

    def read(self, view: Pixels, span: Span) -> Iterator[Step]:
        self._take_lessons()
        for step in self._inner.read(view, span):
            if isinstance(step, ReadWord) and step.credible and step.whole > SURE_OF_WORD:
                self._study(step, view, span.line.between(*step.extent))
            yield step

    def _study(self, word: ReadWord, view: Pixels, band: TextLine) -> None:
        hyphenated = word.text.endswith("-")
        is_part, self._after_hyphen = self._after_hyphen or hyphenated, hyphenated
        if is_part or word.predicted or not self._learner.wants(word.text):
            return
        doubt = 1 - word.confidence
        if self._inner is not self._whole_words:
            # Lone letters are misread in ways that whole words are not, and the reverse.
            again = [s for s in self._whole_words.read(view, Span(band)) if isinstance(s, ReadWord)]
            same = min(again, key=lambda each: abs(sum(each.extent) - band.length), default=None)
            if same is None or same.text.lower() != word.text.lower():
                return
            if min(word.confidence, same.confidence) < SURE_OF_WORD:
                return
            doubt *= 1 - same.confidence
        if learned := self._learner.observe(word.text, 1 - doubt):
            self._lessons[learned] = self._store.learned[learned]

    def _knows(self, word: str) -> bool:
        return self._map.novelty(word) < 1 if self._map else word in self._lexicon

    def _take_lessons(self) -> None:
        counts, self._lessons = self._lessons, {}
        if not counts:
            return
        new = Lexicon.from_counts(pair for pair in counts.items() if pair[0] not in self._lexicon)
        if new:
            self._lexicon = self._lexicon.merged(new)
            self._inner.prior = WordPrior(self._lexicon, self._context)
        if not isinstance(self._inner, CellLineReader):
            return
        planner = self._inner.planner
        if isinstance(planner, MapPlanner) and isinstance(planner.map, GrowingMap):
            for word, count in counts.items():
                planner.map.learn(word, count)
            self._inner.planner = MapPlanner(planner.map, rivals=planner.rivals)
        else:
            self._inner.planner = letter_planner(self._planner_name, self._lexicon)


def learning_map_planner(lexicon: Lexicon, model: str) -> MapPlanner:
    return MapPlanner(_map_that_learns(model), rivals=Rivals(lexicon))


def _map_that_learns(model: str) -> LexicalMap:
    if not model:
        return GrowingMap.untrained()
    if model == ITALIAN_VERBS:
        return train_map(load_lexicon(ITALIAN_VERBS))
    lexical_map = load_map(model)
    if not isinstance(lexical_map, GrowingMap):
        raise GazeReaderError(
            f"{model} is a fixed map, which cannot learn while reading; "
            "`gaze-reader train` makes a growing one by default"
        )
    return lexical_map
