"""Build the parts that read from the user's options."""

from gaze_reader.language.context_models import context_for
from gaze_reader.language.lexicon import Lexicon, language_lexicon, load_lexicon
from gaze_reader.language.word_prior import WordPrior
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.reading.cell_reader import CellLineReader
from gaze_reader.reading.line_reader import (
    LEAST_BITS_A_SECOND,
    SURE,
    LineReader,
    PeripheralLineReader,
)
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.vision.detection import Detector
from gaze_reader.vision.recognition import open_recogniser


def make_lexicon(options: ReadingOptions) -> Lexicon:
    lexicon = (
        load_lexicon(options.lexicon) if options.lexicon else language_lexicon(options.language)
    )
    return lexicon.merged(load_lexicon(options.words)) if options.words else lexicon


def make_detector(options: ReadingOptions) -> Detector:
    return Detector(options.ocr_models)


def make_line_reader(options: ReadingOptions) -> LineReader:
    lexicon = make_lexicon(options)
    prior = WordPrior(lexicon, context_for(options.language, lexicon, options.context))
    recogniser = open_recogniser(options.ocr, options.language, options.ocr_models)
    if options.planner != "bayes":
        from gaze_reader.planning.catalog import letter_planner

        planner = letter_planner(options.planner, lexicon, options.model)
        return CellLineReader(recogniser, prior, planner, options.fovea or 1)
    return PeripheralLineReader(
        recogniser, prior, BayesPlanner(SURE, LEAST_BITS_A_SECOND), options.fovea
    )
