import numpy as np
import pytest

from gaze_reader.study.regression import WordRegression


def test_agrees_with_least_squares_on_a_row_for_each_fixation():
    rng = np.random.default_rng(0)
    x, word_of = rng.normal(size=30), rng.integers(0, 29, 400)
    values = 200 + 5 * x[word_of] + rng.normal(0, 20, 400)
    design = np.column_stack([x[word_of], np.ones(400)])
    (slope, _), (squares,), *_ = np.linalg.lstsq(design, values, rcond=None)
    error = np.sqrt(squares / 398 * np.linalg.inv(design.T @ design)[0, 0])

    fit = WordRegression(word_of, values, 30).fit({"x": x})

    assert (fit.effects["x"].slope, fit.effects["x"].t) == pytest.approx((slope, slope / error))
    assert fit.degrees_of_freedom == 398


def test_differences_between_words_do_not_pass_for_an_effect_when_clustered():
    rng = np.random.default_rng(1)
    word_of = np.repeat(np.arange(50), 200)
    regression = WordRegression(word_of, rng.normal(0, 30, 50)[word_of], 50)
    effects = [regression.fit({"x": rng.normal(size=50)}).effects["x"] for _ in range(100)]
    assert np.mean([abs(effect.t) > 2 for effect in effects]) > 0.7
    assert np.mean([abs(effect.t_by_word) > 2 for effect in effects]) < 0.12
