"""What users would run instead, each on one thread: a picture in, its texts out."""

import os
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import pytesseract
from rapidocr import RapidOCR

Peer = Callable[[np.ndarray], list[str]]
_FASTEST = {"Det.limit_side_len": 32, "Global.use_cls": False}


def cpu_seconds() -> float:
    """This process's CPU time and that of its finished children."""
    return sum(os.times()[:4])


def rapidocr(detect: bool = True) -> Peer:
    """RapidOCR at its fastest accurate settings; without `detect`, its greedy recogniser alone."""
    engine = _engine(_FASTEST | {"Global.use_det": detect})
    return lambda image: list(getattr(engine(image), "txts", None) or [])


@cache
def scored_rapidocr(defaults: bool = False) -> Callable[[np.ndarray], list[tuple[str, float]]]:
    """Lines and their confidences, at RapidOCR's fastest accurate settings or its `defaults`."""
    engine = _engine({} if defaults else _FASTEST)

    def lines(image: np.ndarray) -> list[tuple[str, float]]:
        found = engine(image)
        texts = getattr(found, "txts", None)
        return list(zip(texts, found.scores, strict=True)) if texts else []

    return lines


def _engine(settings: dict) -> RapidOCR:
    cv2.setNumThreads(1)
    quiet_on_one_thread = {
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    }
    return RapidOCR(params=settings | quiet_on_one_thread)


def tesseract(segmentation: int) -> Peer:
    os.environ["OMP_THREAD_LIMIT"] = "1"
    return lambda image: pytesseract.image_to_string(image, config=f"--psm {segmentation}").split()
