"""How words are read: the settings that the command line and the reader node share."""

from dataclasses import dataclass

from gaze_reader.settings import Settings, setting

PLANNERS = ("bayes", "map", "prefix", "entropy")
OCR_ENGINES = ("ppocr", "tesseract")


@dataclass(frozen=True)
class ReadingOptions(Settings):
    language: str = setting("en", "Code of a Latin-script language, such as en, it or de.")
    planner: str = setting("bayes", "What chooses the fixations.", choices=PLANNERS)
    model: str = setting("", "Lexical map made by `gaze-reader train`, for the map planner.")
    lexicon: str = setting("", "Lexicon file to use in place of the language's word list.")
    words: str = setting("", "Lexicon file of your own words, added to the word list.")
    context: str = setting("", "Context model file to use in place of the language's own.")
    learn: bool = setting(False, "Learn new words while reading, and use those learned before.")
    learned: str = setting("", "File that keeps the learned words. Empty is the user's own.")
    fovea: int = setting(
        0,
        "Cells that one look takes in. 0 is the planner's own: the whole word for bayes, else 1.",
        bounds=(0, 40),
    )
    ocr: str = setting("ppocr", "Engine that recognises letters.", choices=OCR_ENGINES)
    ocr_models: str = setting("", "Folder of PP-OCR models to use in place of those of rapidocr.")
