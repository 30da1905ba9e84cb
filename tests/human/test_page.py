import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.human.page import lay_out


@given(
    st.text("ab. \n\r\t\x0c\x1c\xa0\u2028é").filter(lambda text: bool(text.split())),
    st.integers(1, 12),
)
def test_every_token_is_set_once_on_lines_that_fit(text, width):
    lines = lay_out(text, width)
    assert [token.text for line in lines for token in line.tokens] == text.split()
    assert all(line.cells - 1 <= width or len(line.tokens) == 1 for line in lines)


def test_typed_breaks_are_kept_and_paragraphs_found():
    lines = lay_out("Short\nlines.\n\nA paragraph on one line.\nNext", width=12)
    assert [(len(line.tokens), line.opens_paragraph, line.closes_paragraph) for line in lines] == [
        (1, True, False),
        (1, False, True),
        (2, True, False),
        (3, False, True),
        (1, True, True),
    ]


def test_without_a_width_only_lines_too_long_for_a_screen_are_wrapped():
    lines = lay_out("word " * 30 + "\n" + "word " * 40)
    assert [(len(line.tokens), line.as_seen) for line in lines] == [
        (30, True),
        (20, False),
        (20, False),
    ]


@pytest.mark.parametrize(("text", "cause"), [(" \n", "no words"), ("x" * 1001, "without a space")])
def test_what_cannot_be_set_is_refused(text, cause):
    with pytest.raises(GazeReaderError, match=cause):
        lay_out(text)
