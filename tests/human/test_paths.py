import numpy as np

from gaze_reader.human.page import lay_out
from gaze_reader.human.paths import LinePaths
from gaze_reader.human.readers import LineScan, WordGaze


def test_first_pass_measures_leave_out_returns_and_words_already_passed():
    [line] = lay_out("one two six ten")
    x = np.array([[1, 3, 9, 5, 10, 11], [2, 10, np.nan, np.nan, np.nan, np.nan]])
    ms = np.array([[100, 150, 200, 999, 999, 999], [300, 400, 0, 0, 0, 0]])
    assert list(LineScan(LinePaths(line, x), ms).words()) == [
        WordGaze("one", 0, 200, 275),
        WordGaze("two", 1, None, None),
        WordGaze("six", 0, 300, 300),
        WordGaze("ten", 1, None, None),
    ]
