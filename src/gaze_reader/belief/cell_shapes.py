"""Letters that look alike from close by, settled by the rest of their word."""

from collections.abc import Mapping, Sequence

from gaze_reader.belief.cell_look import Sighting
from gaze_reader.ocr.cells import Cell, is_alike_in_both_cases

# Among fewer letters than this, a 0 may be part of a code such as A0.
_LETTERS_OF_A_WORD = 3


def is_upper(sightings: Sequence[Sighting]) -> bool:
    """Whether these letters, which follow a word's first, are capitals."""
    letters = [sighting.letter for sighting in sightings]
    votes = [
        (letter.isupper() - letter.islower()) * (0.3 if _hides_its_case(letter) else 1)
        for letter in letters
    ]
    return sum(votes) > 0


def settled(
    cells: Sequence[Cell], sightings: Mapping[Cell, Sighting]
) -> dict[Cell, dict[str, float]]:
    """Each seen cell's options, with twins such as o, O and 0 pooled under the one that fits."""
    seen = [cell for cell in cells if cell in sightings]
    digits = [sightings[cell].letter for cell in seen if sightings[cell].letter.isdigit()]
    is_word = len(cells) - len(digits) >= _LETTERS_OF_A_WORD and not set(digits) - {"0"}
    upper = is_upper([sightings[cell] for cell in cells[1:] if cell in sightings])
    found = {}
    for before, cell in zip([None, *cells], cells, strict=False):
        if cell not in sightings:
            continue
        # A capital may also follow a hyphen or an apostrophe.
        initial = before is None or (before in sightings and not sightings[before].letter.isalnum())
        pooled: dict[str, float] = {}
        for letter, probability in sightings[cell].options.items():
            twin = _twin("O" if letter == "0" and is_word else letter, cell, initial, upper)
            pooled[twin] = pooled.get(twin, 0.0) + probability
        found[cell] = dict(sorted(pooled.items(), key=lambda option: -option[1]))
    return found


def _hides_its_case(letter: str) -> bool:
    return letter in "Il" or is_alike_in_both_cases(letter)


def _twin(letter: str, cell: Cell, initial: bool, upper: bool) -> str:
    if not _hides_its_case(letter):
        return letter
    if upper:
        return "I" if letter == "l" else letter.upper()
    if letter == "I":
        return letter if initial else "l"
    return cell.cased(letter) if initial or cell.is_tall else letter.lower()
