import contextlib
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.lexicon import Lexicon
from gaze_reader.language.lexicon_file import read_entries

EXPECTED = {"perché": 1200, "l'acqua": 7, "b12": 3}

tables = st.dictionaries(
    st.from_regex(r"[a-zéñ][a-z0-9é']{0,7}", fullmatch=True).filter(lambda word: word != "total"),
    st.integers(1, 10**9),
    min_size=1,
    max_size=8,
)


def counts_in(text):
    lexicon = Lexicon.from_counts(read_entries(text))
    return dict(zip(lexicon.words, lexicon.counts.tolist(), strict=True))


@given(
    tables,
    st.sampled_from(["\t", ",", ";", ", "]),
    st.sampled_from(["", "Words of the shop\n", "Words of the shop\n\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from([str, str.upper, '"{}"'.format]),
    st.sampled_from([1, -1]),
)
def test_a_table_survives_any_ordinary_way_of_saving_it(table, separator, title, end, cell, order):
    rows = [("word", "count"), *table.items()]
    lines = [separator.join(cell(str(value)) for value in row[::order]) for row in rows]
    assert counts_in(title + end.join(lines)) == table


@given(st.text(' \t\n,;|"#.-12abé', max_size=60) | st.text(max_size=60))
def test_any_text_gives_words_or_an_explained_error(text):
    with contextlib.suppress(GazeReaderError):
        for word, count in counts_in(text).items():
            assert word.split() == [word]
            assert count > 0


@pytest.mark.parametrize(
    "text",
    [
        "perché\t1200\nl'acqua\t7\nb12\t3",
        "perché 1200\nl'acqua 7\nb12 3",
        "parola;frequenza\nperché;1.200\nl’acqua;7\n;\nb12;3",
        'word,count\nperché,"1,200"\nl\'acqua,7\nb12,3\nTotal,"1,210"',
        "rank,word,count\n1,Perché,1000\n2,l'acqua,7\n3,b12,3\n4,PERCHÉ,200\n5,never,0",
        "```\n| word | count |\n|---|---|\n| perché | 1200 |\n| l'acqua | 7 |\n| b12 | 3 |\n```",
        unicodedata.normalize("NFD", "word\tcount\nperché\t1.2e3\nl'acqua\t7.0\nb12\t3"),
    ],
)
def test_forms_of_one_table(text):
    assert counts_in(text) == EXPECTED


def test_total_is_a_word_unless_it_is_the_sum():
    assert counts_in("word,count\nsum,5\ntotal,2") == {"sum": 5, "total": 2}


def test_a_list_counts_its_repeats_and_drops_its_heading():
    assert counts_in("Word\ncat\n\nDog\ncat\n") == {"cat": 2, "dog": 1}


def test_running_text_loses_its_punctuation():
    counts = counts_in('The word count, 2 cats; "the" cat\'s.')
    assert counts == {"the": 2, "word": 1, "count": 1, "2": 1, "cats": 1, "cat's": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,count\na,1\nb,many", "line 3.*'many'"),
        ("word,count\na,-1", "line 2.*'-1'"),
        ("word,count\na,1,2", "line 2 has more cells"),
        ("a,1,2\nb,3,4", "several columns"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_line(text, message):
    with pytest.raises(GazeReaderError, match=message):
        counts_in(text)
