from importlib.util import find_spec

import pytest
from streams import POSTER, Robot, lines_of

pytestmark = pytest.mark.skipif(not find_spec("mujoco"), reason="needs the extra `mujoco`")


def test_a_head_with_mass_and_a_lens_off_its_axes_reads_a_wide_poster():
    robot = Robot({"engine": "mujoco", "rate": 10.0}).face(POSTER)
    assert lines_of(robot.run()) == POSTER.splitlines()
