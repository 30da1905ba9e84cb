import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from gaze_reader.language.letter_code import CODE_SIZE, alphabet_of, letter_codes


@given(st.text(max_size=80))
@example("eéèêëo0l1i'#$")
def test_every_character_has_a_code_two_cells_from_all_others(text):
    symbols = alphabet_of([text])
    codes = letter_codes(symbols)
    assert codes.shape == (len(set(text)) + 2, CODE_SIZE)
    differences = np.abs(codes[:, None] - codes).sum(axis=2)
    assert differences[~np.eye(len(codes), dtype=bool)].min() >= 2


def test_an_accented_letter_resembles_its_base():
    e, acute, x = letter_codes("eéx")
    assert np.abs(e - acute).sum() < np.abs(x - acute).sum()
