"""Seeded pictures of printed cards, in many fonts, as a camera would see them."""

import random
import string
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from datasets import Sample
from PIL import Image, ImageDraw, ImageFont

from gaze_reader.language.lexicon import language_lexicon

FONT_NAMES = (
    "DejaVuSans DejaVuSerif DejaVuSansMono DejaVuSans-Bold DejaVuSerif-Italic "
    "STIXGeneral STIXGeneralBol DejaVuSans-Oblique"
)
FONTS = [Path(matplotlib.get_data_path(), f"fonts/ttf/{name}.ttf") for name in FONT_NAMES.split()]


def print_card(words: Sequence[str], font: Path, size: int, columns: int = 44) -> np.ndarray:
    lines = textwrap.wrap(" ".join(words), columns, break_on_hyphens=False)
    face = ImageFont.truetype(str(font), size)
    width = round(max(map(face.getlength, lines))) + 4 * size
    card = Image.new("L", (width, round(size * (1.45 * len(lines) + 3))), 235)
    for row, line in enumerate(lines):
        ImageDraw.Draw(card).text((2 * size, size * (1.5 + 1.45 * row)), line, font=face, fill=30)
    return np.array(card)


def photograph(card: np.ndarray, seed: int, blur: float = 0.6, noise: float = 2.0) -> np.ndarray:
    """Half the card's size, a little turned, blurred and noisy."""
    generator = np.random.default_rng(seed)
    height, width = card.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), generator.uniform(-3, 3), 1)
    turned = cv2.warpAffine(card, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    small = cv2.resize(turned, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    seen = cv2.GaussianBlur(small, (0, 0), blur) + generator.normal(0, noise, small.shape)
    return cv2.cvtColor(seen.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def cards(
    words: Sequence[str], seed: int, fonts: Sequence[Path] = FONTS, **camera: float
) -> Iterator[Sample]:
    """The words, 40 to a card, in letters 18 to 32 pixels high."""
    chance = random.Random(seed)
    for index, first in enumerate(range(0, len(words), 40)):
        own, font = list(words[first : first + 40]), fonts[index % len(fonts)]
        card = print_card(own, font, 2 * chance.randint(18, 32))
        yield Sample(f"{font.stem}-{index}", photograph(card, seed + index, **camera), own)


def unknown_words(count: int, seed: int) -> list[str]:
    """Misspellings one edit from a common word, made-up names, part numbers and prices."""
    chance, lexicon = random.Random(seed), language_lexicon("en")
    common = [word for word in lexicon.words[:3000] if len(word) > 3 and word.isalpha()]
    found: list[str] = []
    while len(found) < count:
        word, letter = chance.choice(common), chance.choice(string.ascii_lowercase)
        at, number = chance.randrange(1, len(word) - 1), chance.randrange(1000)
        made = chance.choice(
            [
                word[:at] + word[at + 1] + word[at] + word[at + 2 :],
                word[:at] + word[at + 1 :],
                word[:at] + word[at] + word[at:],
                word[:at] + letter + word[at + 1 :],
                (word[:3] + chance.choice(common)[-4:]).title(),
                chance.choice([f"{word[0].upper()}-{number}", f"${number}.{at}9", f"0.{number}"]),
            ]
        )
        if made.lower() not in lexicon:
            found.append(made)
    return found
