"""The input of a lexical map: each character drawn on a grid of 4 by 5 cells."""

import random
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from gaze_reader.arrays import Floats

START = "<start>"
"""The paper's `#`. It is no single character, so a word may hold any of those."""

END = ""
"""The paper's `$`: what a look past the end of a word finds."""

CODE_SIZE = 20

# One hexadecimal digit to a row, from the top; its bits are the cells from left to right.
_GLYPHS = {
    **{"a": 0x69F99, "b": 0xE9E9E, "c": 0x78887, "d": 0xE999E, "e": 0xF8E8F, "f": 0xF8E88},
    **{"g": 0x78B97, "h": 0x99F99, "i": 0xE444E, "j": 0x11196, "k": 0x9ACA9, "l": 0x8888F},
    **{"m": 0x9FF99, "n": 0x9DB99, "o": 0x69996, "p": 0xE9E88, "q": 0x699B7, "r": 0xE9EA9},
    **{"s": 0x7861E, "t": 0xF4444, "u": 0x99996, "v": 0x99966, "w": 0x99FF9, "x": 0x96669},
    **{"y": 0x99644, "z": 0xF168F, "0": 0x6BD96, "1": 0x26227, "2": 0xE168E, "3": 0xE161E},
    **{"4": 0x99F11, "5": 0xF8E1E, "6": 0x68E96, "7": 0xF1244, "8": 0x69696, "9": 0x69716},
    **{"'": 0x22400, "-": 0x00F00, ".": 0x00004, START: 0xAFAFA, END: 0x7A65E},
}

# Two flipped cells put codes further apart than one temporal connection can make up for.
_LEAST_DIFFERENCE = 2


def alphabet_of(words: Iterable[str]) -> tuple[str, ...]:
    """The start and end symbols, then the characters of `words` in order."""
    return (START, END, *sorted(set("".join(words))))


def letter_codes(symbols: Sequence[str], taken: Floats | None = None) -> Floats:
    """A row of zeros and ones for each symbol, unlike the other rows and those of `taken`."""
    codes = np.empty((0, CODE_SIZE), np.float32) if taken is None else taken
    for symbol in symbols:
        code = _drawing(symbol)
        cells = random.Random(symbol)
        while (np.abs(codes - code).sum(axis=1) < _LEAST_DIFFERENCE).any():
            code[int(cells.random() * CODE_SIZE)] ^= 1
        codes = np.vstack([codes, code], dtype=np.float32)
    return codes[len(codes) - len(symbols) :]


def _drawing(symbol: str) -> Floats:
    """An accent flips a few cells of its letter; a character with no glyph gets a fixed pattern."""
    base, *accents = list(unicodedata.normalize("NFD", symbol)) if len(symbol) == 1 else [symbol]
    bits = _GLYPHS.get(base) or int(random.Random(base).random() * 2**CODE_SIZE)
    for accent in accents:
        bits ^= (1 + ord(accent) % 15) << 16 | 1 << ord(accent) % 16
    return (bits >> np.arange(CODE_SIZE - 1, -1, -1)) & 1
