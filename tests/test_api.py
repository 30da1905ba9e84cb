import doctest
import subprocess
import sys
from pathlib import Path

import gaze_reader

MANUAL = Path(__file__).parent.parent / "docs" / "python.md"


def test_every_public_name_loads_without_ros():
    code = (
        "import gaze_reader, sys; [getattr(gaze_reader, name) for name in gaze_reader.__all__];"
        "assert 'rclpy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_manual_names_all_of_it():
    text = MANUAL.read_text("utf-8")
    assert [name for name in gaze_reader.__all__ if f"`{name}" not in text] == []


def test_the_manuals_examples_give_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = MANUAL.read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, MANUAL.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed
