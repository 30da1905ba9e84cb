import numpy as np
import pytest

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.calibration import STEP, Sample, calibrate
from gaze_reader.head.limits import HeadSettings
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.worlds import Still


def calibrated(head):
    procedure = calibrate(HeadSettings(), Mount())
    next(procedure)
    for tick in range(1000):
        head.advance(tick / 12)
        try:
            goal = procedure.send(Sample(head.time, head.pose, head.capture().image))
        except StopIteration as finished:
            return finished.value
        if goal is not None:
            assert max(map(abs, goal)) <= STEP
            head.command(goal, 0.2)
    raise AssertionError("the calibration never ended")


@pytest.mark.parametrize(
    ("mount", "field_of_view", "delay"),
    [
        (Mount(pan_sign=-1, tilt_sign=-1), 0.6, 0.05),
        (Mount(tilt_sign=-1, camera_roll=0.3), 1.4, 0.9),
        (Mount(camera_roll=-1.571), 1.05, 0.3),
    ],
)
def test_signs_roll_focal_length_and_delay_are_found(mount, field_of_view, delay):
    head = SimulatedHead(SimSettings(field_of_view=field_of_view, delay=delay), mount)
    found = calibrated(head)
    assert (found.mount.pan_sign, found.mount.tilt_sign) == (mount.pan_sign, mount.tilt_sign)
    assert found.mount.camera_roll == pytest.approx(mount.camera_roll, abs=0.03)
    assert found.focal_length == pytest.approx(head.camera.fx, rel=0.03)
    assert found.delay == pytest.approx(delay, abs=0.05)
    assert head.pose == pytest.approx((0, 0), abs=1e-3)


def test_a_blank_wall_is_refused():
    wall = Still(np.full((480, 640), 200, np.uint8))
    with pytest.raises(GazeReaderError, match="too little detail"):
        calibrated(SimulatedHead(SimSettings(span=4.0), world=wall))


def test_a_joint_that_does_not_move_is_named():
    with pytest.raises(GazeReaderError, match="the tilt joint moved 0.000"):
        calibrated(SimulatedHead(SimSettings(tilt_limit=0.0)))
