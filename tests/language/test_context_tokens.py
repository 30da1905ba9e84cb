import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.language.context_tokens import tokenize


@given(st.text())
def test_there_is_one_token_for_each_run_between_spaces(text):
    assert [token.text for token in tokenize(text)] == [
        unicodedata.normalize("NFC", run) for run in text.split()
    ]


def test_words_lose_case_and_surrounding_punctuation():
    tokens = list(tokenize("“Don’t,” -- (well-known) 90%"))
    assert [(token.word, token.offset) for token in tokens] == [
        ("don't", 1),
        ("", 0),
        ("well-known", 1),
        ("90", 0),
    ]


def test_history_ends_at_full_stops_and_blank_lines_but_not_at_abbreviations():
    tokens = list(tokenize('Title\r\n\r\nMr. Fox\nran." Then'))
    assert [token.history for token in tokens] == [(), (), ("mr",), ("mr", "fox"), ()]
