"""Choose the context model for a language, or open the one in a user's file."""

import zlib
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from gaze_reader.errors import GazeReaderError
from gaze_reader.language import kneser_ney
from gaze_reader.language.context import Context
from gaze_reader.language.context_frequency import FrequencyContext
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.lexicon_languages import language_code


def context_for(language: str, lexicon: Lexicon, path: str = "") -> Context:
    """The model in the file `path`; without one, a trigram for English and else word frequency."""
    frequency = FrequencyContext(lexicon)
    if path:
        return _load(Path(path).expanduser(), frequency)
    if language_code(language) == "en":
        from gaze_reader.language.trigram import EnglishTrigram

        return EnglishTrigram(frequency)
    return frequency


def _load(path: Path, frequency: Context) -> Context:
    from gaze_reader.language import cascade, map_file

    try:
        with np.load(path) as stored:
            kind = (str(stored["format"]), int(stored["version"]))
            if kind == (kneser_ney.FORMAT, kneser_ney.VERSION):
                return kneser_ney.KneserNey(kneser_ney.TrigramCounts.from_arrays(stored), frequency)
            if kind == (cascade.FORMAT, map_file.VERSION):
                return cascade.CascadeContext(map_file.network_from(stored), frequency)
    except OSError as error:
        raise GazeReaderError(f"cannot open the context model {path}: {error.strerror}") from error
    except (BadZipFile, EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise GazeReaderError(
            f"{path} is not a context model; `gaze-reader train-context` makes one"
        ) from error
    raise GazeReaderError(
        f"{path} holds {kind[0]!r} in version {kind[1]}, which this release cannot use as context"
    )
