import pytest

from gaze_reader import GazeReaderError, Lexicon, ceiling, language_lexicon, load_lexicon


def test_a_byte_order_mark_is_no_part_of_the_header(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("word;count\ncittà;2\n", encoding="utf-8-sig")
    assert load_lexicon(path).words == ("città",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no words"),
        ("città".encode("latin-1"), "not UTF-8"),
        (b"a" * 65, "65 characters"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    path = tmp_path / "words.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(GazeReaderError, match=f"words.txt.*{message}"):
        load_lexicon(path)


def test_merging_adds_counts_and_keeps_positions():
    merged = Lexicon.from_words(["a", "b"]).merged(Lexicon.from_words(["C", "b"]))
    assert (merged.words, merged.counts.tolist()) == (("a", "b", "c"), [1, 2, 1])


def test_a_language_gives_its_commonest_words_first():
    assert language_lexicon("EN-gb", 3).words[0] == "the"
    assert {"straße", "groß", "dass"} <= set(language_lexicon("de", 1000).words)
    with pytest.raises(GazeReaderError, match="'xx'.*en, es"):
        language_lexicon("xx")


def test_the_ceiling_counts_the_cells_with_one_continuation():
    # Of the three letters and the end, only the last letter needs a look.
    assert ceiling(Lexicon.from_words(["abc", "abd"])) == 0.75
