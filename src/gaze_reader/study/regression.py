"""Least squares for many fixations whose predictors depend only on the word."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gaze_reader.arrays import Floats, Ints


@dataclass(frozen=True)
class Effect:
    """`t` takes fixations as independent; `t_by_word` allows for those that share a word."""

    slope: float
    t: float
    t_by_word: float


@dataclass(frozen=True)
class Regression:
    effects: Mapping[str, Effect]
    degrees_of_freedom: int
    log_likelihood: float


class WordRegression:
    """Fits the same as a row for each fixation would, at the cost of a row for each word."""

    def __init__(self, word_of: Ints, values: Floats, words: int) -> None:
        self._counts = np.bincount(word_of, minlength=words)
        self._means = np.bincount(word_of, values, words) / np.maximum(self._counts, 1)
        self._within = float(np.sum((values - self._means[word_of]) ** 2))

    def fit(self, predictors: Mapping[str, Floats]) -> Regression:
        """An intercept is added."""
        root = np.sqrt(self._counts)
        design = root[:, None] * np.column_stack([*predictors.values(), np.ones(len(root))])
        inverse = np.linalg.pinv(design)
        slopes = inverse @ (root * self._means)
        residuals = root * self._means - design @ slopes
        fixations = int(self._counts.sum())
        squares = self._within + residuals @ residuals
        freedom = fixations - design.shape[1]
        errors = np.linalg.norm(inverse, axis=1) * np.sqrt(squares / freedom)
        # Leaving out each word in turn (CR3) keeps a few extreme words from passing for an effect.
        leverage = np.einsum("ij,ji->i", design, inverse)
        clustered = np.linalg.norm(inverse * residuals / np.maximum(1 - leverage, 1e-9), axis=1)
        effects = {
            name: Effect(float(slope), float(slope / error), float(slope / by_word))
            for name, slope, error, by_word in zip(
                predictors, slopes, errors, clustered, strict=False
            )
        }
        likelihood = -fixations / 2 * (np.log(2 * np.pi * squares / fixations) + 1)
        return Regression(effects, freedom, float(likelihood))
