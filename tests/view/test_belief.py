import json
from types import SimpleNamespace

from gaze_reader.reading.events import Word
from gaze_reader.reading.factory import make_line_reader
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.reader import PLANNER
from gaze_reader.view.belief import belief_record


def test_the_map_responds_to_the_current_word_and_doubt_is_marked():
    options = ReadingOptions("it", "map", model="italian_verbs", lexicon="italian_verbs")
    line_reader, maps = make_line_reader(options, PLANNER), []
    words = [
        Word("vedo", confidence, (0, 0, 9, 9), 0, 2, (3,), False) for confidence in (0.99, 0.5)
    ]
    for text in ("Vediamo,", "vediamo", "gioco"):
        line_reader.candidates = [(text, 0.9)]
        record = json.loads(json.dumps(belief_record(line_reader, words, "fast")))
        maps.append(record["map"])
    assert maps[0] == maps[1] != maps[2]
    assert [word["doubtful"] for word in record["words"]] == [False, True]


def test_at_a_human_pace_the_current_word_is_the_one_last_reached():
    line_reader = SimpleNamespace(candidates=[("end", 0.9)])
    words = [Word("middle", 0.75, (0, 0, 9, 9), 0, 1, (), False)]
    assert belief_record(line_reader, words, "human")["candidates"] == [("middle", 0.75)]
    assert belief_record(line_reader, words, "fast")["candidates"] == [("end", 0.9)]
