import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from gaze_reader import GazeReaderError
from gaze_reader.language.learned_words import LearnedWords

# The kill comes after the old row of "pending" is deleted, and before its new one is written.
KILLED_WHILE_SAVING = """
import os, pathlib, signal, sys
from gaze_reader.language.learned_words import LearnedWords
store = LearnedWords(pathlib.Path(sys.argv[1]), "en")
store.add_reading("kept", 1)
store.add_reading("pending", 2)
store._database.set_trace_callback(
    lambda statement: statement.startswith("INSERT") and os.kill(os.getpid(), signal.SIGKILL)
)
store.add_reading("pending", 2)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "learned.db"


def contents(path, language="en"):
    with closing(LearnedWords(path, language)) as store:
        return store.learned, store.pending


def test_readings_add_up_over_restarts_and_within_one_language(path):
    for expected in (False, True):
        with closing(LearnedWords(path, "en")) as store:
            assert store.add_reading("gripper", 2) == expected
    assert contents(path) == ({"gripper": 2}, {})
    assert contents(path, "it") == ({}, {})


def test_a_kill_in_the_middle_of_saving_loses_only_that_reading(path):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, path]).returncode == -9
    assert contents(path) == ({"kept": 1}, {"pending": 1})


def test_a_locked_file_does_not_stop_the_reader_and_is_caught_up_with(path, caplog):
    with closing(LearnedWords(path, "en")) as store, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert store.add_reading("first", 1)
        assert "locked" in caplog.text
        other.rollback()
        store.add_reading("second", 1)
    assert contents(path)[0] == {"first": 1, "second": 1}


def test_a_file_of_something_else_is_refused_and_left_alone(path):
    path.write_text("my notes " * 100)
    with pytest.raises(GazeReaderError, match="learned.db"):
        LearnedWords(path, "en")
    assert path.read_text() == "my notes " * 100
