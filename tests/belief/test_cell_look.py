import pytest

from gaze_reader.belief.cell_look import Sighting, match
from gaze_reader.ocr.cells import Cell


@pytest.mark.parametrize(
    ("spans", "letters", "expected"),
    [
        ([(0, 9), (10, 19)], {"a": 5, "b": 15}, [(1, "a"), (1, "b")]),
        ([(0, 9), (10, 14), (14, 19)], {"a": 5, "n": 15}, [(1, "a"), (2, "n")]),
        ([(0, 19), (20, 29)], {"e": 5, "d": 15, "o": 25}, [(1, "ed"), (1, "o")]),
        ([(0, 9), (10, 19), (20, 29)], {"a": 5, "b": 8, "c": 25}, [(1, "a"), (1, "b"), (1, "c")]),
        ([(0, 9)], {}, [(1, "")]),
        ([(0, 9)], {"a": 1, "b": 4, "c": 7}, [(1, "abc")]),
    ],
    ids=["plain", "broken", "touching", "misplaced", "no letter", "no letter is ever left over"],
)
def test_letters_are_shared_out_by_width_and_place(spans, letters, expected):
    sightings = [Sighting({letter: 1.0}, position) for letter, position in letters.items()]
    found = match([Cell(*span) for span in spans], sightings, 9)
    assert [(len(cells), "".join(s.letter for s in own)) for cells, own in found] == expected
