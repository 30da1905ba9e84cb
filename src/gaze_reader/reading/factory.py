"""Build the parts that read from the user's options."""

from gaze_reader.belief.cell_reader import CellLineReader
from gaze_reader.belief.line_reader import PeripheralLineReader
from gaze_reader.belief.steps import LineReader
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_models import context_for
from gaze_reader.language.lexicon import Lexicon, language_lexicon, load_lexicon
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.ocr.recognition import open_recogniser
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.planning.catalog import letter_planner
from gaze_reader.planning.letters import LetterPlanner
from gaze_reader.reading.options import ReadingOptions


def make_lexicon(options: ReadingOptions) -> Lexicon:
    lexicon = (
        load_lexicon(options.lexicon) if options.lexicon else language_lexicon(options.language)
    )
    return lexicon.merged(load_lexicon(options.words)) if options.words else lexicon


def make_line_reader(options: ReadingOptions, bayes: BayesPlanner) -> LineReader:
    lexicon = make_lexicon(options)
    context = context_for(options.language, lexicon, options.context)
    prior = WordPrior(lexicon, context)
    recogniser = open_recogniser(options.ocr, options.language, options.ocr_models)
    _check_letters(lexicon, recogniser.alphabet, options)
    whole_words = PeripheralLineReader(recogniser, prior, bayes, options.fovea)
    reader: CellLineReader | PeripheralLineReader = whole_words
    if options.planner != "bayes":
        planner = _letter_planner(options, lexicon)
        reader = CellLineReader(recogniser, prior, planner, options.fovea or 1, options.ocr)
    if options.learn:
        from gaze_reader.reading.learning import LearningLineReader

        return LearningLineReader(reader, whole_words, lexicon, context, options)
    return reader


def _letter_planner(options: ReadingOptions, lexicon: Lexicon) -> LetterPlanner:
    if options.planner == "map" and options.learn:
        from gaze_reader.reading.learning import learning_map_planner

        return learning_map_planner(lexicon, options.model)
    return letter_planner(options.planner, lexicon, options.model)


def _check_letters(lexicon: Lexicon, alphabet: str, options: ReadingOptions) -> None:
    """Refuse a language in which the engine would misspell many words with confidence."""
    known, sample = set(alphabet), lexicon.words[:500]
    unknown = [{letter for letter in word if letter.isalpha()} - known for word in sample]
    if sum(map(bool, unknown)) > len(sample) / 10:
        raise GazeReaderError(
            f"the {options.ocr} engine lacks letters that this lexicon needs, such as "
            f"{' '.join(sorted(set().union(*unknown))[:5])}; for Latin script, use the tesseract "
            "engine with that language's data, or models of your own through ocr_models"
        )
