import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.detection.order import join_broken, reading_order
from gaze_reader.geometry.lines import TextLine, TextMap, trace_lines

angles = st.floats(-0.52, 0.52)


def turn(points, angle):
    return np.array(points, float) @ [
        [np.cos(angle), np.sin(angle)],
        [-np.sin(angle), np.cos(angle)],
    ]


@given(angles, st.floats(-20, 120))
def test_along_undoes_at(angle, distance):
    line = TextLine(turn([[0, 0], [40, 0], [100, 0]], angle), np.full(3, 20.0))
    assert np.isclose(line.along(line.at(distance, 0.3)), distance)


@given(angles)
def test_a_traced_line_runs_left_to_right_along_its_core(angle):
    probability = np.zeros((200, 200), np.float32)
    start, end = (turn([[-70, 0], [70, 0]], angle) + 100).round().astype(int).tolist()
    cv2.line(probability, start, end, 0.9, 5)
    (line,) = trace_lines(TextMap(probability, 0.5))
    direction = line.spine[-1] - line.spine[0]
    assert abs(np.arctan2(direction[1], direction[0]) - angle) < 0.03
    assert np.allclose(line.at(line.length / 2), 200.5, atol=3)


def test_a_faint_bridge_does_not_make_two_lines_one():
    probability = np.zeros((60, 120), np.float32)
    probability[10:40, 100:104] = 0.45
    probability[10:16, 10:110] = probability[34:40, 10:110] = 0.95
    assert len(trace_lines(TextMap(probability, 1.0))) == 2


@given(angles, st.integers(1, 3), st.integers(2, 6), st.randoms(use_true_random=False))
def test_columns_are_read_in_turn_at_any_tilt(angle, columns, rows, chance):
    lines = [
        TextLine(
            turn(
                [[300 * column, 30 * row], [300 * column + chance.uniform(150, 250), 30 * row]],
                angle,
            ),
            np.full(2, 28.0),
        )
        for column in range(columns)
        for row in range(rows)
    ]
    shuffled = chance.sample(range(len(lines)), len(lines))
    rows = reading_order([lines[index] for index in shuffled])
    assert [shuffled[index] for (index,) in rows] == list(range(len(lines)))


def test_pieces_that_overlap_end_to_end_become_one_line():
    pieces = [TextLine(np.array([[x, 0.0], [x + 110, 0]]), np.full(2, 20.0)) for x in (100, 0)]
    (line,) = join_broken(pieces)
    assert np.isclose(line.length, 210)
