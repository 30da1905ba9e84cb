import numpy as np

from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.pace import HumanPace

LINE = ["Every", "evening", "the", "keeper", "polished", "the", "enormous", "lens."]


def test_a_long_run_is_read_through_at_a_persons_speed():
    words = LINE * 12
    path = HumanPace(ReadingOptions()).fixations(words)
    assert path[0].word <= 2 and len(words) - 3 <= max(step.word for step in path) < len(words)
    assert all(-1 <= step.along <= 1 for step in path)
    assert 0.18 < np.mean([step.seconds for step in path]) < 0.25
    assert 0.6 < len(path) / len(words) < 1.3


def test_a_reset_gives_the_same_scanpath_again():
    pace = HumanPace(ReadingOptions())
    first, second = pace.fixations(LINE), pace.fixations(LINE)
    pace.reset()
    assert pace.fixations(LINE) == first != second
    assert pace.fixations([]) == []
