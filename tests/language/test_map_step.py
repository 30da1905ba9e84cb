"""The compiled step, held to the equations of docs/ferro.md written out over whole matrices."""

import numpy as np
import pytest

from gaze_reader.language.letter_code import CODE_SIZE, alphabet_of, letter_codes
from gaze_reader.language.map_fixed import FixedMap
from gaze_reader.language.map_schedule import rates
from gaze_reader.language.map_settings import MapSettings
from gaze_reader.language.map_step import OFFSET, Synapses, present

SIDE = 7
SYMBOLS = alphabet_of(["abc"])
CODES = letter_codes(SYMBOLS)
SHOWN = np.array([0, 2, 3, 4, 1, 0, 4, 2, 2, 3, 1])


def plain_steps(w, m, settings, epoch):
    grid = np.array([divmod(node, SIDE) for node in range(SIDE**2)])
    d_max = (SIDE - 1) * np.sqrt(2)
    alpha = np.exp(-epoch / 25)
    beta, nu_s = 0.01 * alpha, d_max * np.exp(-epoch / 12.5) + 1e-9
    nu_t = (d_max * alpha if settings.map == "t2hsom" else 0) + 1e-9
    winners = []
    for symbol in SHOWN:
        x = CODES[symbol]
        if symbol == 0:
            output = np.zeros(SIDE**2)
        y = np.sqrt(CODE_SIZE) - np.linalg.norm(x - w, axis=1) + m @ output
        b = np.argmax(y)
        output = y / y[b]
        d = np.linalg.norm(grid - grid[b], axis=1)
        c = 0.3 ** ((d / d_max) ** 2)
        w = w + (alpha * c * (d <= nu_s))[:, None] * (x - w)
        if symbol != 0:
            p, near = winners[-1], alpha * c * (d <= nu_t)
            change = -near[:, None] * (m + beta)
            change[:, p] = near * (1 - m[:, p] + beta)
            if settings.third_rule:
                change[:, p] -= alpha * (1 - c) * (d > nu_t) * (m[:, p] + beta)
            m = np.clip(m + change, 0, 1)
        winners.append(b)
    return winners, w, m


def random_weights(seed):
    random = np.random.default_rng(seed)
    temporal = random.random((SIDE**2, SIDE**2)) * (random.random((SIDE**2, SIDE**2)) < 0.2)
    return random.random((SIDE**2, CODE_SIZE)), temporal**4


@pytest.mark.parametrize("epoch", [0, 12, 40, 99])
@pytest.mark.parametrize(("kind", "rule"), [("thsom", False), ("t2hsom", False), ("t2hsom", True)])
def test_the_fast_step_follows_the_equations(kind, rule, epoch):
    settings = MapSettings(kind, size=SIDE, third_rule=rule)
    w, m = random_weights(epoch)
    synapses = Synapses.from_weights(w, m)
    winners = present(SHOWN, CODES + OFFSET, synapses, rates(settings, epoch))
    plain_winners, plain_w, plain_m = plain_steps(w, m, settings, epoch)
    assert winners.tolist() == plain_winners
    np.testing.assert_allclose(synapses.weights()[0], plain_w, atol=1e-5)
    np.testing.assert_allclose(synapses.weights()[1], plain_m, atol=1e-5)


def test_a_trained_map_has_the_winners_of_the_step_with_learning_off():
    w, m = random_weights(1)
    frozen = MapSettings("thsom", size=SIDE)
    winners = present(SHOWN, CODES + OFFSET, Synapses.from_weights(w, m), rates(frozen, 10_000))
    trained = FixedMap(SYMBOLS, CODES, w, m, np.ones(SIDE**2, bool))
    assert winners.tolist() == trained.winners("abc") + trained.winners("caab")
