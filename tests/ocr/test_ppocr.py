import shutil
import sys

import cv2
import numpy as np
import pytest

from gaze_reader.detection.detector import Detector
from gaze_reader.errors import GazeReaderError
from gaze_reader.networks.session import Network, model_file, prepared_file
from gaze_reader.ocr import ctc
from gaze_reader.ocr.ppocr import PpocrRecogniser
from gaze_reader.ocr.recognition import RESERVED, Acuity
from gaze_reader.sim.page import render_page


def greedy(text, acuity):
    recogniser = PpocrRecogniser()
    classes, _, _ = ctc.best_path(recogniser.columns(render_page(text, margin=0.1), acuity))
    return "".join(recogniser.alphabet[index] for index in classes).strip()


@pytest.mark.parametrize("acuity", [Acuity(48, 24), Acuity(32, 20)])
def test_strips_of_any_height_are_read(acuity):
    assert greedy("Zebra 47 perché", acuity) == "Zebra 47 perché"


def test_letters_of_another_alphabet_are_marked():
    assert RESERVED[-1] in greedy("ψυχοφθόρα", Acuity(48, 24))


def test_the_streamlined_detector_is_smaller_and_gives_the_same_map():
    shipped, streamlined = model_file("det"), prepared_file("det")
    page = cv2.resize(render_page("Zebra 47\nperché"), (192, 128))
    expected = Network(shipped)(page)
    assert expected.max() > 0.9
    assert np.abs(Network(streamlined)(page) - expected).max() < 1e-3
    assert streamlined.stat().st_size < 0.9 * shipped.stat().st_size


def test_the_models_are_the_same_whatever_else_rapidocr_has_downloaded(tmp_path, monkeypatch):
    shipped, models = model_file("rec").name, tmp_path / "rapidocr" / "models"
    models.mkdir(parents=True)
    for path in (models.parent / "__init__.py", models / "korean_rec_mobile.onnx"):
        path.touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "rapidocr", raising=False)
    with pytest.raises(GazeReaderError, match=f"{shipped} is missing"):
        model_file("rec")
    (models / shipped).touch()
    assert model_file("rec") == models / shipped


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "notes_det.onnx").write_text("not a model")
    with pytest.raises(GazeReaderError, match="notes_det.onnx is not a usable ONNX model"):
        Detector(str(tmp_path))


def test_a_file_that_is_no_recogniser_is_named(tmp_path):
    shutil.copy(model_file("det"), tmp_path / "wrong_rec.onnx")
    with pytest.raises(GazeReaderError, match="wrong_rec.onnx is not a PP-OCR recogniser"):
        PpocrRecogniser(str(tmp_path))
