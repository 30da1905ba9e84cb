"""What users would run instead, each on one thread: a picture in, its texts out."""

import os
from collections.abc import Callable

import cv2
import numpy as np
import pytesseract
from rapidocr import RapidOCR

Peer = Callable[[np.ndarray], list[str]]


def cpu_seconds() -> float:
    """This process's CPU time and that of its finished children."""
    return sum(os.times()[:4])


def rapidocr(detect: bool = True) -> Peer:
    """RapidOCR at its fastest accurate settings; without `detect`, its greedy recogniser alone."""
    cv2.setNumThreads(1)
    engine = RapidOCR(
        params={
            "Det.limit_side_len": 32,
            "Global.use_cls": False,
            "Global.use_det": detect,
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    return lambda image: list(getattr(engine(image), "txts", None) or [])


def tesseract(segmentation: int) -> Peer:
    os.environ["OMP_THREAD_LIMIT"] = "1"
    return lambda image: pytesseract.image_to_string(image, config=f"--psm {segmentation}").split()
