from types import SimpleNamespace

import numpy as np
import pytest
from streams import POSTER, Robot

from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.events import Fixation
from gaze_reader.sim.head import open_head
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.simulate import simulate


def looking_left():
    """In place of a reader, and never satisfied."""
    return SimpleNamespace(
        mount=Mount(),
        settings=SimpleNamespace(fixed_camera=False),
        state=SimpleNamespace(head="following"),
        step=lambda frame: [Fixation(frame.time, (0.0, 0.0), (-0.6, 0.0, 0.8))],
    )


@pytest.mark.parametrize("form", ["trajectory", "positions", "joint_state"])
def test_the_head_is_held_to_the_profile_from_one_call_to_the_next(form):
    head, profile = open_head(SimSettings(text="x")), HeadSettings(form, pan_max=0.5, pan_speed=0.5)
    events = (e for _ in range(10) for e in simulate(looking_left(), head, 0.3, profile=profile))
    pans = [head.pose.pan for _ in events]
    assert max(pans) == pytest.approx(0.5) and np.diff(pans).max() * 30 < 0.51


def test_after_wrong_way_the_head_stays_still_for_any_reader():
    head, reader = open_head(SimSettings(text="x")), looking_left()
    reader.state.head = "wrong way"
    for each in (reader, looking_left()):
        list(simulate(each, head, 1.0))
    assert head.pose == (0, 0)


def test_forgetting_the_scene_does_not_forget_the_wrong_way():
    robot = Robot(built=Mount(pan_sign=-1)).face(POSTER)
    robot.run()
    robot.reader.forget()
    goal = robot.head.goal
    robot.run(3.0)
    assert robot.reader.state.head == "wrong way" and robot.head.goal == goal
