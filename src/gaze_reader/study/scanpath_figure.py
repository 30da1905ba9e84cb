"""One simulated reader's scanpath, drawn over the text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from gaze_reader.human.readers import LineScan
from gaze_reader.storage import atomic_write
from gaze_reader.study.scanpath_export import CELL_PX, LINE_PX, fixation_events, word_boxes

MOST_LINES = 60
_DPI = 72
# DejaVu Sans Mono advances by this share of its size.
_ADVANCE = 0.602
_MARGIN_PX = 24
_FORWARD, _REGRESSION, _SWEEP = "#1f77b4", "#d62728", "#dddddd"


def draw(scans: Sequence[LineScan], path: Path, reader: int = 0) -> None:
    """Draw the first `MOST_LINES` lines. A circle's area is its duration; regressions are red."""
    scans = scans[:MOST_LINES]
    width, height = max(scan.paths.line.cells for scan in scans) * CELL_PX, len(scans) * LINE_PX
    figure = Figure(((width + 2 * _MARGIN_PX) / _DPI, (height + 2 * _MARGIN_PX) / _DPI), _DPI)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-_MARGIN_PX, width + _MARGIN_PX), ylim=(height + _MARGIN_PX, -_MARGIN_PX))
    axes.set_axis_off()
    font = {"family": "DejaVu Sans Mono", "size": CELL_PX / _ADVANCE, "parse_math": False}
    for box in word_boxes(scans):
        axes.text(box.start_x + CELL_PX, box.end_y - 0.15 * LINE_PX, box.word, font)

    events = list(fixation_events(scans, reader))
    points = np.array([(event.location_x, event.location_y) for event in events])
    steps = np.diff(points, axis=0, prepend=points[:1])
    colours = np.select([steps[:, 1] > 0, steps[:, 0] < 0], [_SWEEP, _REGRESSION], _FORWARD)
    # Fixations sit above the letters, and regressions higher still, so that nothing is hidden.
    points[:, 1] -= LINE_PX * np.where(colours == _REGRESSION, 0.3, 0.12)
    axes.add_collection(
        LineCollection([*zip(points, points[1:], strict=False)], colors=colours[1:].tolist())
    )
    areas = [0.7 * event.duration for event in events]
    fills = np.where(colours == _SWEEP, _FORWARD, colours)
    axes.scatter(points[:, 0], points[:, 1], s=areas, c=fills, alpha=0.6, zorder=3)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
