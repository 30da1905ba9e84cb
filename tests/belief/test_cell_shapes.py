import pytest

from gaze_reader.belief.cell_look import Sighting
from gaze_reader.belief.cell_shapes import settled
from gaze_reader.ocr.cells import Cell


@pytest.mark.parametrize(
    ("read", "printed"),
    [
        ("FACCl0", "FACCIO"),
        ("vEDERE", "VEDERE"),
        ("parIa", "parla"),
        ("vedOn0", "vedono"),
        *((text, text) for text in ("Italia", "A0", "2020", "l'Italia", "YouTube")),
    ],
)
def test_lookalikes_take_the_form_of_their_word(read, printed):
    cells = [Cell(index, index + 1) for index in range(len(read))]
    sightings = {cell: Sighting({read[cell.start]: 0.9}, cell.centre) for cell in cells}
    assert "".join(next(iter(options)) for options in settled(cells, sightings).values()) == printed
