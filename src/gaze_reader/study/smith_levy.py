"""The analysis of Smith and Levy's poster: do fixations follow raw or neighborhood surprisal?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from gaze_reader.arrays import Floats
from gaze_reader.errors import GazeReaderError
from gaze_reader.language.context_tokens import Token
from gaze_reader.language.surprisal import POSTER_Q, NeighborhoodModel
from gaze_reader.study.eye_corpus import Durations, EyeCorpus
from gaze_reader.study.regression import Regression, WordRegression

Q_GRID = np.concatenate([np.arange(0, 30) / 10, np.arange(6, 13) / 2])
NEIGHBORS = 2000
# Neighbors are chosen once, for noise high enough that the common words of any shape get in.
_SELECTION_Q = 0.5
_POSTER_SECOND_Q = 2.9
_FEWEST_WORDS = 20
# Above this, an average differs from its raw value in only a few words, which then decide the fit.
MOST_R_SQUARED = 0.99


@dataclass(frozen=True)
class Fit:
    """A regression at one q, and how closely the tested average then follows the raw value."""

    q: float
    regression: Regression
    r_squared_with_raw: float


@dataclass(frozen=True)
class Finding:
    """`gains` is the log-likelihood that the predictor `tested` adds at each q of `Q_GRID`.

    `distinct` is the best fit in which `tested` stays clear of its raw value, if there is one.
    """

    title: str
    tested: str
    gains: Floats
    fitted: Fit
    distinct: Fit | None
    at_poster_q: Fit


@dataclass(frozen=True)
class _Predictors:
    """A row for each word. The averages have a column for each value of `Q_GRID`."""

    raw: Mapping[str, Floats]
    surprisal: Floats
    surprisal_by_frequency: Floats
    frequency: Floats


@dataclass(frozen=True)
class _Test:
    """Durations against `controls` and one average, whose own raw value is the control `raw`."""

    durations: WordRegression
    controls: Mapping[str, Floats]
    tested: str
    by_q: Floats
    raw: str

    def at(self, q: float) -> Fit:
        average = _at(q, self.by_q)
        r_squared = float(np.corrcoef(average, self.controls[self.raw])[0, 1] ** 2)
        return Fit(q, self.durations.fit({self.tested: average, **self.controls}), r_squared)

    def finding(self, title: str, at_poster_q: Fit) -> Finding:
        fits = [self.at(q) for q in Q_GRID.tolist()]
        without = self.durations.fit(self.controls).log_likelihood
        gains = np.array([fit.regression.log_likelihood for fit in fits]) - without
        ranked = [fits[index] for index in np.argsort(-gains, kind="stable")]
        distinct = next((fit for fit in ranked if fit.r_squared_with_raw < MOST_R_SQUARED), None)
        return Finding(title, self.tested, gains, ranked[0], distinct, at_poster_q)


def analyse(corpus: EyeCorpus, model: NeighborhoodModel) -> list[Finding]:
    """The poster's four regressions, in its order.

    Words at a line's edge, beside punctuation or outside the lexicon are left out.
    """
    kept = [
        index
        for index, token in enumerate(corpus.tokens)
        if token.word in model.lexicon
        and len(token.word) == len(token.text)
        and not corpus.at_edge[index]
    ]
    first = _regression_on(corpus.first, kept, "first")
    second = _regression_on(corpus.second, kept, "second")
    x = _predictors([corpus.tokens[index] for index in kept], model)
    main = _Test(first, x.raw, "ANS", x.surprisal, "RS")
    later = replace(main, durations=second)

    def beside_ans(q: float, tested: str, by_q: Floats, raw: str) -> _Test:
        return _Test(first, {"ANS": _at(q, x.surprisal), **x.raw}, tested, by_q, raw)

    found = main.finding("First fixations", main.at(POSTER_Q))
    no_context = ("ANS without context", x.surprisal_by_frequency, "RS")
    frequency = ("neighborhood frequency", x.frequency, "frequency")
    return [
        found,
        later.finding("Second fixations", later.at(_POSTER_SECOND_Q)),
        beside_ans(found.fitted.q, *no_context).finding(
            "First fixations, with a frequency-only prior too",
            beside_ans(POSTER_Q, *no_context).at(POSTER_Q),
        ),
        beside_ans(found.fitted.q, *frequency).finding(
            "First fixations, with neighborhood frequency", beside_ans(POSTER_Q, *frequency).at(0)
        ),
    ]


def _regression_on(durations: Durations, kept: Sequence[int], name: str) -> WordRegression:
    used = np.isin(durations.tokens, kept)
    word_of = np.searchsorted(kept, durations.tokens[used])
    if (words := len(np.unique(word_of))) < _FEWEST_WORDS:
        raise GazeReaderError(
            f"only {words} usable words have {name} fixations, and the analysis needs "
            f"{_FEWEST_WORDS}; is the corpus in the language given?"
        )
    return WordRegression(word_of, durations.ms[used], len(kept))


def _predictors(tokens: Sequence[Token], model: NeighborhoodModel) -> _Predictors:
    raw, averages = [], []
    for token in tqdm(tokens, "Neighborhoods", unit="word", delay=1, leave=False, disable=None):
        near = model.neighborhood(token.word, token.history, _SELECTION_Q)
        frequencies = near.log_frequencies / np.log(2)
        posterior = np.array([near.posterior(q) for q in Q_GRID])
        by_frequency = np.array([near.posterior(q, context=False) for q in Q_GRID])
        raw.append((near.surprisals[0], frequencies[0], len(token.word)))
        averages.append(
            (posterior @ near.surprisals, by_frequency @ near.surprisals, posterior @ frequencies)
        )
    named = dict(zip(("RS", "frequency", "length"), np.transpose(raw), strict=True))
    return _Predictors(named, *np.swapaxes(averages, 0, 1))


def _at(q: float, by_q: Floats) -> Floats:
    return by_q[:, np.searchsorted(Q_GRID, q)]
