import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.vision.pixels import blobs
from gaze_reader.vision.refinement import refined


@given(st.integers(0, 10_000), st.floats(0.05, 0.6))
def test_blobs_share_out_a_mask(seed, density):
    mask = np.random.default_rng(seed).random((20, 30)) < density
    covered = np.zeros(mask.shape, int)
    for box, inside in blobs(mask):
        covered[box] += inside
    assert (covered == mask).all()


def test_a_line_that_was_hinted_at_in_part_is_kept_whole_and_a_stray_one_is_not():
    coarse = np.zeros((100, 100), np.float32)
    coarse[50, 48:52] = 0.2
    boxes = []

    def detect(pixels):
        found = np.zeros(pixels.shape, np.float32)
        middle = len(found) // 2
        found[middle - 2 : middle + 2, 2:-2] = found[:3, 2:-2] = 0.9
        boxes.append(found.shape)
        return found

    fine = refined(coarse, np.full((200, 200), 200, np.uint8), detect)
    ((_, width),) = boxes
    assert cv2.boundingRect((fine > 0.5).view(np.uint8))[2:] == (width - 4, 4)
