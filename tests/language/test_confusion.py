import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.language.confusion_file import load_confusion
from gaze_reader.language.confusion_rendered import rendered_confusion


@given(st.floats(0, 100))
def test_rescaled_rows_are_distributions(q):
    assert rendered_confusion().rescaled(q).matrix.sum(axis=1) == pytest.approx(1)


def test_q_runs_from_pure_noise_to_none():
    right = [np.diag(rendered_confusion().rescaled(q).matrix).mean() for q in (0, 1, 20)]
    assert right == pytest.approx([1 / 26, 0.5, 1], abs=0.05)


@pytest.mark.parametrize("q", [-1, float("nan"), 1e9])
def test_q_out_of_range_is_refused(q):
    with pytest.raises(GazeReaderError, match="q is"):
        rendered_confusion().rescaled(q)


@pytest.mark.parametrize(("seen", "alike", "unlike"), ["ilo", "cek", "bhv", "vyo", "eèk"])
def test_letters_of_like_shape_are_closer(seen, alike, unlike):
    itself, near, far = rendered_confusion().mismatch(seen, seen + alike + unlike)[0]
    assert 0 == itself < near < far


def test_characters_outside_the_matrix_match_only_themselves():
    assert (rendered_confusion().mismatch("1", "12a")[0] > 0).tolist() == [False, True, True]


@pytest.mark.parametrize(
    "table",
    [
        "shown\ta\tb\na\t8\t2\nb\t4\t6\n",
        "\ufeffMy norms\r\n\r\n;A;B\r\nB;0,4;0,6\r\n;;\r\nA;0,8;0,2\r\n",
        '"","a","b","total"\n"a",80%,20%,100\n"b",40%,60%,100\ntotal,120,80,200',
    ],
)
def test_a_table_loads_however_it_was_saved(tmp_path, table):
    (tmp_path / "norms.csv").write_bytes(table.encode())
    confusion = load_confusion(tmp_path / "norms.csv")
    assert confusion.letters == "ab"
    assert confusion.matrix == pytest.approx(np.array([[0.8, 0.2], [0.4, 0.6]]))


def test_an_unseen_confusion_stays_possible(tmp_path):
    (tmp_path / "norms.csv").write_text(",a,b\na,9,0\nb,2,6")
    assert load_confusion(tmp_path / "norms.csv").matrix[0] == pytest.approx([0.9, 0.1])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("some words", "no header row"),
        (",a,b\na,,2\nb,2,", "diagonal"),
        (",a,b\na,8,2", "no row for b"),
        (",a,b\na,8,-2\nb,1,1", "line 2: '-2'"),
        (",a,A\na,8,2\nA,1,1", "two columns"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, table, cause):
    (tmp_path / "norms.csv").write_text(table)
    with pytest.raises(GazeReaderError, match=cause):
        load_confusion(tmp_path / "norms.csv")
