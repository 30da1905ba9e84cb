"""What users stored with an earlier release opens whole.

stored/0.1.0 holds one file of each format as that release's commands wrote it, and in
contents.json what that release read from them. Never write them again with later code.
"""

import hashlib
import json
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from gaze_reader import Lexicon, load_map
from gaze_reader.cli.main import main
from gaze_reader.language.context_models import context_for
from gaze_reader.language.learned_words import LearnedWords
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.config import GROUPS, build, load_config, values_of
from gaze_reader.ros.recording import recorded_parameters

STORED = Path(__file__).parent / "stored" / "0.1.0"
CONTENTS = json.loads((STORED / "contents.json").read_text(encoding="utf-8"))


def in_effect(values):
    """Those of `values` that reach a setting, as JSON would give them."""
    settings = values_of(*(build(group, values) for group in GROUPS))
    return json.loads(json.dumps({name: settings[name] for name in values if name in settings}))


@pytest.mark.parametrize("name", ["growing_map", "fixed_map"])
def test_a_lexical_map_predicts_as_it_did(name):
    lexical_map, stored = load_map(STORED / f"{name}.npz"), CONTENTS[name]
    assert lexical_map.threshold == stored["threshold"]
    assert lexical_map.vocabulary == stored["vocabulary"]
    for word, transitions in stored["transitions"].items():
        assert lexical_map.transitions(word) == pytest.approx(transitions, abs=1e-4)


@pytest.mark.parametrize("name", ["cascade", "trigram"])
def test_a_context_model_expects_what_it_did(name):
    words = ["closed", "open", "bella", "zebra"]
    context = context_for("en", Lexicon.from_words(words), str(STORED / f"{name}.npz"))
    for history, logs in CONTENTS[name].items():
        assert context.log_probabilities(history.split(), words) == pytest.approx(logs, abs=1e-4)


@pytest.mark.parametrize(
    ("language", "learned", "pending"),
    [("en", {"zorblat": 3}, {"brontwizzle": 1}), ("it", {"vrimpone": 3}, {})],
)
def test_learned_words_keep_their_languages_and_readings(tmp_path, language, learned, pending):
    copy = Path(shutil.copy(STORED / "learned.db", tmp_path))
    with closing(LearnedWords(copy, language)) as words:
        assert (words.learned, words.pending) == (learned, pending)


def test_a_calibrated_profile_keeps_every_value():
    assert in_effect(load_config(str(STORED / "head.yaml"))) == CONTENTS["head"]


def test_a_recording_keeps_every_message_and_parameter():
    stored = CONTENTS["bag"]
    with Bag(STORED / "bag") as bag:
        entries = list(bag.entries(bag.topics))
        assert in_effect(recorded_parameters(bag)) == stored["parameters"]
        assert not bag.damage
    assert Counter(entry.topic for entry in entries) == stored["messages"]
    assert hashlib.sha256(b"".join(e.data for e in entries)).hexdigest() == stored["sha256"]


def test_a_recording_replays_to_its_words(capsys):
    assert main(["replay", str(STORED / "bag")]) == 0
    assert capsys.readouterr() == ("Mind the gap\nPlatform 7\n", "")
