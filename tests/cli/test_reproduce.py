import re

import pytest

from gaze_reader.cli.main import main
from gaze_reader.study import ferro
from gaze_reader.study.cards import read_card


def test_one_seed_gives_the_tables_and_every_figure(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(ferro, "read_card", lambda reader, words: read_card(reader, words[:6]))
    assert main(["reproduce", "--seeds", "1", "-o", str(tmp_path / "figures")]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"Algorithm 2: letters predicted +\| 54% +\| 55.5%", printed)
    assert re.search(r"Algorithm 2 +\| 100.0% +\| 100.0%", printed)
    assert len(list(tmp_path.glob("figures/*.png"))) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ferrro"], "one of ferro"),
        (["--seeds", "0"], "from 1"),
        (["--corpus", "absent"], "absent"),
    ],
)
def test_a_mistake_is_explained(arguments, message, capsys, tmp_path):
    assert main(["reproduce", *arguments, "-o", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err
