import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.reading.repeats import judged, resembles
from gaze_reader.reading.word_steps import ReadWord


def words(text):
    """A word that ends in ~ is in doubt."""
    return [
        ReadWord(word.rstrip("~"), 0.4 if "~" in word else 0.99, np.zeros((4, 2)), 0, 0, (), False)
        for word in text.split()
    ]


def news(new, old):
    return " ".join(word.text for word in judged(words(new), [words(old)], []).news)


@given(st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=8), st.data())
def test_no_stretch_of_a_reported_line_is_news(line, data):
    start = data.draw(st.integers(0, len(line) - 1))
    end = data.draw(st.integers(start + 1, len(line)))
    assert news(" ".join(line[start:end]), " ".join(line)) == ""


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        ("Mind the gap please", "Mind the", "gap please"),
        ("Now serving 42", "Now serving 41", "Now serving 42"),
        ("Mind tbe~ gap", "Mind the gap", ""),
        ("food wil only rise", "food will only rise", ""),
        ("Gate 100 open", "Gate 1000 open", "Gate 100 open"),
        ("only get m ore food", "only get more food", ""),
        ("Closed for maint", "Closed for maintenance", ""),
        ("the force in it", "with seven hundred thousand", "the force in it"),
    ],
)
def test_news_is_what_was_added_or_else_the_whole_changed_line(new, old, expected):
    assert news(new, old) == expected


def test_a_short_word_in_common_is_no_resemblance():
    assert not resembles(words("Trains to Leeds and York"), words("to"), 0.5)
    assert resembles(words("Trains to Leeds and York"), words("Trains to Leeds"), 1.0)
