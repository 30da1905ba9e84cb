from collections import Counter
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.ocr import ctc

ALPHABET = "\0ab"
lattices = st.builds(
    lambda seed, length: np.random.default_rng(seed).dirichlet([1, 1, 1], length) * 0.97 + 0.01,
    st.integers(0, 10_000),
    st.integers(1, 5),
)


def by_enumeration(columns):
    totals = Counter()
    for path in product(range(3), repeat=len(columns)):
        text = tuple(letter for letter, _ in groupby(path) if letter)
        totals[text] += np.prod(columns[np.arange(len(columns)), path])
    return totals


@given(lattices, lattices)
def test_likelihoods_sum_over_every_alignment_in_looks_of_any_length(first, second):
    totals = [by_enumeration(columns) for columns in (first, second)]
    texts = list(totals[0] | totals[1])
    expected = [[total[text] for text in texts] for total in totals]
    assert np.allclose(ctc.likelihoods([first, second], texts), expected)


@given(lattices)
def test_the_search_finds_the_likeliest_text(columns):
    ((best, probability),) = by_enumeration(columns).most_common(1)
    found = ctc.spellings(columns, ALPHABET, lambda _: False)
    assert 0.95 < found["".join(ALPHABET[i] for i in best)] / probability < 1 + 1e-9


def test_a_blank_keeps_twins_apart():
    classes, centres, widths = ctc.best_path(np.eye(3)[[1, 1, 0, 1, 2]])
    assert (classes.tolist(), centres.tolist(), widths.tolist()) == (
        [1, 1, 2],
        [1, 3.5, 4.5],
        [2, 1, 1],
    )


def test_a_full_beam_keeps_a_faint_text_that_starts_a_known_word():
    columns = np.array([[0, 0.6, 0.4], [1, 0, 0]] * 6)
    assert "bbbbbb" not in ctc.spellings(columns, ALPHABET, lambda _: False)
    assert ctc.spellings(columns, ALPHABET, "bbbbbb".startswith)["bbbbbb"] == pytest.approx(0.4**6)
