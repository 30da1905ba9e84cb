"""Fit the human reader to Provo passages 1 to 45, and print the values for human/.

python benchmarks/fit_human_eye.py DATA [ROUNDS]

Each round is a damped Gauss-Newton step from the present eye, and takes about two minutes.
"""

import sys
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

import numpy as np
import provo

from gaze_reader.human.durations import MILLISECONDS, causes
from gaze_reader.human.eye import Eye
from gaze_reader.human.page import lay_out
from gaze_reader.human.paths import LinePaths, following, previous
from gaze_reader.human.readers import NEIGHBORS, HumanReaders
from gaze_reader.language.surprisal_options import SurprisalOptions

READERS = 40
# Parameters change by factors. The step is wide, to stand clear of the simulation's noise.
STEP, DAMPING = 0.25, 0.02
WEIGHTS = {"skipped": 1.0, "refixated": 0.25, "regressed from": 0.15}


class Fit:
    def __init__(self, data: Path) -> None:
        self.model = SurprisalOptions().model(NEIGHBORS)
        words = provo.rows(data, "provo", provo.FITTED)
        self.lines = lay_out(provo.text_of(words))
        self.neighborhoods = [HumanReaders(self.model).neighborhoods(line) for line in self.lines]
        self.real = list(self._real_paths(data, words))
        self.observed = np.hstack([_rates(paths) for paths, _ in self.real])
        self.observed[0] = provo.column(words, "skip_rate")

    def _real_paths(self, data: Path, words: list[provo.Row]):
        """For each line, every reader's longest stay on it, and how long its fixations took."""
        lines = groupby(words, lambda word: (word["text_id"], word["line"]))
        first_word = {place: int(next(line)["word_index"]) for place, line in lines}
        stays = {place: {} for place in first_word}
        fixations = provo.rows(data, "provo_fixations", provo.FITTED)
        fixations = (row for row in fixations if row["word_index"] and row["letter"])
        for (reader, *place), rows in groupby(
            fixations, lambda r: (r["reader"], r["text_id"], r["line"])
        ):
            found = stays[tuple(place)]
            found[reader] = max(found.get(reader, []), list(rows), key=len)
        for line, (place, readers) in zip(self.lines, stays.items(), strict=True):
            x, ms = np.full((2, len(readers), max(map(len, readers.values()))), np.nan)
            for reader, stay in enumerate(readers.values()):
                token = provo.column(stay, "word_index").astype(int) - first_word[place]
                letter = np.clip(provo.column(stay, "letter"), 0, np.diff(line.edges)[token] - 0.01)
                x[reader, : len(stay)] = line.edges[token] + letter
                ms[reader, : len(stay)] = provo.column(stay, "dur_ms")
            yield LinePaths(line, x), ms

    def milliseconds(self) -> dict[str, float]:
        """Least squares on the readers' own first-pass fixations; the eye plays no part."""
        design, durations = [], []
        for (paths, ms), near in zip(self.real, self.neighborhoods, strict=True):
            values = causes(paths, near)
            design.append(np.transpose([values[name][paths.first_pass] for name in MILLISECONDS]))
            durations.append(ms[paths.first_pass])
        weights = np.linalg.lstsq(np.vstack(design), np.concatenate(durations), rcond=None)[0]
        return dict(zip(MILLISECONDS, weights.round(2).tolist(), strict=True))

    def residuals(self, logs: np.ndarray, seed: int) -> np.ndarray:
        readers = HumanReaders(self.model, READERS, seed, Eye(*np.exp(logs).tolist()))
        paths = map(readers.scan, self.lines, self.neighborhoods)
        errors = np.hstack([*map(_rates, paths)]) - self.observed
        weights = np.array([*WEIGHTS.values()]) / self.observed.var(axis=1) / errors.shape[1]
        return (np.sqrt(weights)[:, None] * errors).ravel()

    def improved(self, eye: Eye, seed: int) -> Eye:
        logs = np.log([*asdict(eye).values()])
        steps = STEP * np.eye(len(logs))
        up, down = (
            np.array([self.residuals(logs + sign * step, seed + i) for i, step in enumerate(steps)])
            for sign in (1, -1)
        )
        slopes, here = (up - down) / (2 * STEP), (up + down).mean(axis=0) / 2
        print(f"Squared error before this round: {np.sum(self.residuals(logs, seed) ** 2):.4f}")
        move = np.linalg.solve(slopes @ slopes.T + DAMPING * np.eye(len(logs)), -slopes @ here)
        return Eye(*(float(f"{value:.3g}") for value in np.exp(logs + move)))


def _rates(paths: LinePaths) -> np.ndarray:
    """Each token's shares of readers, in the order of `WEIGHTS`."""
    second = paths.refixation & previous(paths.first, False)
    regression = paths.first_pass & (following(paths.token, -1) < paths.token)
    regression &= following(paths.made, False)
    first, *others = (paths.totals(w) / len(paths.x) for w in (paths.first, second, regression))
    return np.array([1 - first, *others])


if __name__ == "__main__":
    fit, eye = Fit(Path(sys.argv[1])), Eye()
    print(fit.milliseconds(), flush=True)
    for number in range(int(sys.argv[2]) if sys.argv[2:] else 3):
        eye = fit.improved(eye, seed=100 * number)
        print(eye, flush=True)
