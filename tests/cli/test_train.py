import json

import pytest

from gaze_reader.cli.main import main


@pytest.fixture(autouse=True)
def words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_text("Word;Count\nperché;4\nperò;2\nl'r2d2;1\n", "utf-8")


def records(capsys, command):
    capsys.readouterr()
    assert main([*command.split(), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("planner", ["map", "prefix", "entropy", "optimal", "bayes"])
def test_every_planner_reads_a_users_lexicon(capsys, planner):
    assert main(["train", "words.csv", "-o", "map.npz"]) == 0
    [score] = records(capsys, f"evaluate words.csv --planner {planner} --model map.npz")
    assert score["accuracy"] == 1
    assert score["prediction_rate"] > 0.6
    assert score["gazes_per_word"] < 2
    assert 0 <= score["threshold"] < 1


def test_novelty_is_given_for_the_whole_and_for_each_word(capsys):
    assert main(["train", "words.csv", "-o", "map.npz"]) == 0
    command = "evaluate words.csv --model map.npz --unseen italian_verbs"
    assert records(capsys, command)[0]["novelty_auc"] == 1
    novelty = {r["word"]: r["novelty"] for r in records(capsys, f"{command} --each-word")}
    assert novelty["perché"] < novelty["però"] < novelty["parlare"] == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train words.csv -o words.csv", "would replace the lexicon"),
        ("train words.csv -o missing/map.npz", "folder that exists"),
        ("train words.csv -o map.npz --cascade --map thsom", "growing maps"),
        ("evaluate words.csv --planner map", "needs a model"),
        ("evaluate words.csv --model words.csv", "not a lexical map"),
        ("evaluate words.csv --threshold 1.5", "from 0 to 1"),
        ("evaluate words.csv --saccade-cost 1", "no saccade cost"),
    ],
)
def test_a_mistake_is_explained_and_harms_nothing(capsys, tmp_path, command, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
