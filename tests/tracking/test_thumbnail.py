import numpy as np

from gaze_reader.geometry.frames import Frame
from gaze_reader.sim.page import PAPER, PASSAGE, render_page
from gaze_reader.tracking.thumbnail import Thumbnail

PAGE = render_page(PASSAGE, 18)


def changes(image):
    return Thumbnail(Frame(image, 1.0)).changes(Thumbnail(Frame(PAGE, 0.0)))


def test_noise_and_a_flicker_of_the_light_are_no_change():
    noise = np.random.default_rng(0).normal(0, 3, PAGE.shape)
    assert not changes(np.clip(0.96 * PAGE + noise, 0, 255).astype(np.uint8)).any()


def test_a_missing_word_is_a_change_where_it_stood():
    erased = PAGE.copy()
    erased[36:58, 100:160] = PAPER
    changed = changes(erased)
    rows, columns = np.multiply(np.nonzero(changed), len(PAGE) / len(changed))
    assert len(rows) and rows.max() < 80 and 80 < columns.min() < columns.max() < 180
