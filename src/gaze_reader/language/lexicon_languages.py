"""Word lists of languages, taken from wordfreq once and then kept in the cache."""

import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

import numpy as np

from gaze_reader.arrays import Floats
from gaze_reader.cache import cached_file
from gaze_reader.errors import GazeReaderError

# wordfreq's languages that are written in the Latin script.
LANGUAGES = (
    *("ca", "cs", "da", "de", "en", "es", "fi", "fil", "fr", "hu", "id", "is", "it", "lt"),
    *("lv", "ms", "nb", "nl", "pl", "pt", "ro", "sh", "sk", "sl", "sv", "tr", "vi"),
)
_ALIASES = {"no": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}

# Tokens with digits are left out, because wordfreq turns the digits of numbers into zeros.
_LETTERS = "[a-zß-öø-ɏḀ-ỿ]+"
_WORD = re.compile(f"{_LETTERS}(?:['·]{_LETTERS})*")

# wordfreq folds ß to ss. German writes ß after a diphthong or a long vowel, unless the second
# s begins another part of the word, as in aus-sehen and Preis-senkung.
_SHARP_S = re.compile(
    r"(ei|ie|eu|äu|au(?=ss(?:e[nr](?!d[^e])|$))|gr[oö]|stra|ma(?!ss[aiu])|mä|sp[aä]|f[uü]|gr[uü]|sü"
    r"|bl[oö]|st[oö]|gefä|b[uü](?=ss(?:e$|g|t))|\bsa(?=ss(?:en)?$))ss(?!ch)"
)


def language_code(language: str) -> str:
    """The code in `LANGUAGES` for a tag such as `it`, `EN` or `pt-BR`."""
    code = re.split("[-_]", language.strip().lower())[0]
    code = _ALIASES.get(code, code)
    if code not in LANGUAGES:
        raise GazeReaderError(
            f"there is no word list for the language {language!r}; "
            f"the Latin-script languages are {', '.join(LANGUAGES)}"
        )
    return code


def language_words(language: str, size: int) -> tuple[tuple[str, ...], Floats]:
    """The commonest words and their counts per million."""
    code = language_code(language)

    def archive() -> bytes:
        words, counts = zip(*islice(_commonest(code), size), strict=True)
        file = io.BytesIO()
        np.savez(file, text=np.frombuffer("\n".join(words).encode(), np.uint8), counts=counts)
        return file.getvalue()

    with np.load(cached_file(f"words-v1-{code}-{size}.npz", archive)) as stored:
        return tuple(stored["text"].tobytes().decode().split("\n")), stored["counts"]


def _commonest(code: str) -> Iterator[tuple[str, float]]:
    import wordfreq

    given = set()
    for centibels, tokens in enumerate(wordfreq.get_frequency_list(code)):
        for token in tokens:
            word = unicodedata.normalize("NFC", token)
            # Both spellings stay: capitals and Swiss text write ss.
            for spelling in (_SHARP_S.sub(r"\1ß", word), word) if code == "de" else (word,):
                if spelling not in given and _WORD.fullmatch(spelling):
                    given.add(spelling)
                    yield spelling, 1e6 * wordfreq.cB_to_freq(-centibels)
