import csv
import json

import cv2
import pytest

from gaze_reader.cli.main import main

TEXT = "The keeper -- paid $5$ a day -- wrote =SUM(A1) in his log.\n\n“Città,” he said."


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-8-sig")
    return str(tmp_path / "text.txt")


def records(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_exported_fixations_give_back_the_printed_measures(text, tmp_path, capsys):
    assert main(["scanpath", text, "--readers", "1", "--json", "--export", str(tmp_path)]) == 0
    printed, boxes = records(capsys), table(tmp_path / "words.csv")
    first, furthest = {}, -1
    for fixation in table(tmp_path / "fixations.csv"):
        x, y = float(fixation["location_x"]), float(fixation["location_y"])
        [index] = [
            int(box["word_index"])
            for box in boxes
            if int(box["start_x"]) <= x < int(box["end_x"])
            and int(box["start_y"]) <= y < int(box["end_y"])
        ]
        if index > furthest:
            first[index], furthest = int(fixation["offset"]) - int(fixation["onset"]), index
    assert [word["text"] for word in printed] == TEXT.split()
    assert [word["first_fixation_ms"] for word in printed] == [*map(first.get, range(len(boxes)))]
    assert "'=SUM(A1)" in [box["word"] for box in boxes]


def test_the_picture_shows_fixations_in_colour(text, tmp_path):
    assert main(["scanpath", text, "--readers", "2", "--plot", str(tmp_path / "path.png")]) == 0
    blue, _, red = cv2.split(cv2.imread(str(tmp_path / "path.png")).astype(int))
    assert (blue - red > 50).sum() > 500


def test_surprisal_scores_each_token(text, capsys):
    assert main(["surprisal", text, "--json", "--q", "0.5"]) == 0
    the, keeper, dash, *rest = records(capsys)
    assert 3 + len(rest) == len(TEXT.split())
    assert the["surprisal"] < keeper["neighborhood_surprisal"] < keeper["surprisal"]
    assert dash["surprisal"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scanpath", "--readers", "0"], "readers is 0"),
        (["scanpath", "--width", "0"], "width is 0"),
        (["scanpath", "--plot", "path.doc"], "must end in"),
        (["surprisal", "--q", "-1"], "q is -1"),
        (["train-context", "-o", "notes.txt"], "must end in .npz"),
    ],
)
def test_bad_options_are_named(text, capsys, arguments, cause):
    assert main([*arguments, text]) == 2
    assert cause in capsys.readouterr().err
