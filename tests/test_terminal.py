import csv
import json
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tqdm import tqdm

from gaze_reader.cli.main import main
from gaze_reader.errors import GazeReaderError
from gaze_reader.terminal import printable, printable_output
from gaze_reader.text_files import inert_cell

texts = st.text(st.characters() | st.sampled_from("\x1b\x9b\x7f\r\udce9\\"))


def control_codes(text):
    return {letter for letter in text if unicodedata.category(letter) in ("Cc", "Cs")} - set("\t\n")


@given(texts)
def test_no_control_code_is_left_and_json_keeps_its_meaning(text):
    assert not control_codes(printable(text) + str(GazeReaderError(text)) + inert_cell(text))
    assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text


def test_a_progress_bar_still_redraws_itself(capsys):
    with printable_output():
        list(tqdm(range(2), disable=False))
        print("a\rb\x1b[A", file=sys.stderr)
    errors = capsys.readouterr().err
    assert errors.startswith("\r") and errors.endswith("a\\u000db\\u001b[A\n")
    assert errors.count("\\u") == 2


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1+1", "'=1+1"), (" @A1", "' @A1"), ("a;=B2", "a;'=B2"), ("--", "--"), ("e-mail", "e-mail")],
)
def test_a_cell_is_no_formula(text, cell):
    assert inert_cell(text) == cell


def test_a_coloured_text_reaches_neither_the_terminal_nor_a_table(tmp_path, capsys):
    (tmp_path / "log.txt").write_text("the \x1b[31mred\x1b[0m door =SUM(A1)\x07")
    assert main(["scanpath", str(tmp_path / "log.txt"), "--export", str(tmp_path)]) == 0
    with pytest.raises(SystemExit):
        main(["read", "a.png", "--\x1b[2J"])
    table = (tmp_path / "words.csv").read_text()
    assert not control_codes("".join(capsys.readouterr()) + table)
    assert list(csv.DictReader(table.splitlines()))[-1]["word"].startswith("'=SUM")
