import os
import shutil

import pytest
from stills import read_texts

from gaze_reader.errors import GazeReaderError
from gaze_reader.ocr.recognition import open_recogniser
from gaze_reader.sim.page import render_page

needs_tesseract = pytest.mark.skipif(
    not shutil.which("tesseract"), reason="the tesseract program is not installed"
)


@needs_tesseract
def test_reads_a_line_of_either_polarity():
    text = "Meet Zorblat in room 42"
    for page in (render_page(text), 255 - render_page(text)):
        assert read_texts(page, ocr="tesseract") == text.split()


@needs_tesseract
def test_one_cell_gives_one_letter():
    options = {"ocr": "tesseract", "planner": "prefix", "lexicon": "italian_verbs", "fovea": 1}
    assert read_texts(render_page("guardiamo credono"), **options) == ["guardiamo", "credono"]


@needs_tesseract
def test_runs_on_one_thread_unless_the_user_chose_otherwise(monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "3")
    open_recogniser("tesseract")
    assert os.environ.pop("OMP_THREAD_LIMIT") == "3"
    open_recogniser("tesseract")
    assert os.environ["OMP_THREAD_LIMIT"] == "1"


def test_a_missing_program_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GazeReaderError, match="apt install tesseract-ocr"):
        open_recogniser("tesseract")
