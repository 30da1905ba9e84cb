import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.controller import Controller
from gaze_reader.head.limits import HeadSettings
from gaze_reader.head.watchdog import Fault

LEFT, RIGHT = (-0.5, 0.0, 1.0), (0.5, 0.0, 1.0)
TICK = 0.02


class Bench:
    """A controller and a head that is at `obedience` times its last command a tick later."""

    def __init__(self, start=(0.0, 0.0), obedience=1.0, **settings):
        self.head = HeadSettings(**settings)
        self.controller = Controller(self.head, Mount())
        self.positions = self.head.positions(Pose(*start))
        self.obedience, self.now, self.moves, self.reporting = obedience, 0.0, [], True
        self.run(1.1)

    def look(self, point):
        self.controller.look(self.now, 0, point)

    def run(self, seconds, tick=TICK):
        for _ in range(round(seconds / tick)):
            self.now += tick
            if self.reporting:
                stamp = round(self.now * 1e9) + 10**10
                self.controller.joints.update(
                    self.now, stamp, self.positions, self.positions.values()
                )
            if move := self.controller.step(self.now):
                self.moves.append((self.now, dict(self.positions), move))
                if self.obedience:
                    self.positions = {n: at * self.obedience for n, at in move.positions.items()}

    @property
    def pans(self):
        return [move.positions[self.head.pan_joint] for _, _, move in self.moves]


anything = st.floats() | st.floats(-2, 2)


@pytest.mark.parametrize("form", ["trajectory", "positions", "joint_state"])
@given(
    st.lists(st.tuples(st.tuples(anything, anything, anything), st.floats(0.001, 0.5)), max_size=15)
)
def test_no_command_is_nan_past_a_limit_or_too_fast_whatever_arrives(form, fixations):
    bench = Bench((0.4, -0.2), command=form, pan_speed=1.0, tilt_speed=0.5)
    for point, pause in fixations:
        bench.look(point)
        bench.run(4 * pause, tick=pause)
    last_time = -math.inf
    for time, before, move in bench.moves:
        pose = Pose(*move.positions.values())
        assert bench.head.clip(pose) == pose
        seconds = move.seconds / 1.5 if form == "trajectory" else min(time - last_time, TICK)
        for joint, position in move.positions.items():
            assert abs(position - before[joint]) <= bench.head.speed(joint) * seconds + 1e-9
        last_time = time


def test_the_first_setpoint_starts_from_the_measured_pose_with_fixed_joints_too():
    joints = ("roll", "head_tilt_joint", "head_pan_joint")
    bench = Bench((0.8, 0.3), command="positions", joints=joints, fixed_positions=(0.1,))
    bench.positions["roll"] = -0.4
    bench.run(1.1)
    bench.look(RIGHT)
    bench.run(1.0)
    first, last = bench.moves[0][2].positions, bench.moves[-1][2].positions
    assert list(first.values()) == pytest.approx([-0.4, 0.3, 0.8], abs=0.031)
    assert tuple(last) == joints and last["roll"] == 0.1


def test_the_same_goal_is_sent_once():
    bench = Bench(obedience=0)
    for _ in range(20):
        bench.look(LEFT)
        bench.run(TICK)
    assert bench.pans == [pytest.approx(math.atan(0.5))]


def test_a_target_in_the_deadband_leaves_the_head_still():
    bench = Bench()
    bench.look((0.1, 0.0, 1.0))
    bench.run(1.0)
    assert not bench.moves


def test_a_fixation_is_aimed_from_the_pose_at_its_stamp():
    bench = Bench()
    stamp = bench.controller.joints.stamp
    bench.positions["head_pan_joint"] = 1.0
    bench.run(0.5)
    bench.controller.look(bench.now, stamp, LEFT)
    bench.run(0.6)
    assert bench.pans == [pytest.approx(math.atan(0.5))]


def test_text_beyond_reach_gets_one_command_to_the_limit():
    bench = Bench((1.2, 0.0))
    for _ in range(5):
        bench.look(LEFT)
        bench.run(1.0)
    assert bench.pans == [1.3] and bench.controller.fault is None


def test_nothing_moves_without_fresh_joint_states_and_it_resumes_with_them():
    bench = Bench(command="positions", pan_speed=0.1)
    bench.look(LEFT)
    bench.reporting = False
    bench.run(1.1)
    sent = len(bench.moves)
    bench.look(RIGHT)
    bench.run(3.0)
    assert len(bench.moves) == sent
    bench.positions["head_pan_joint"], bench.reporting = -0.7, True
    bench.run(TICK)
    bench.look(LEFT)
    bench.run(1.1)
    assert bench.pans[sent : sent + 1] == [pytest.approx(-0.698)]


@pytest.mark.parametrize("form", ["trajectory", "positions"])
def test_a_stuck_head_is_released_and_tried_ever_more_rarely(form):
    bench = Bench(obedience=0, command=form)
    for second in range(60):
        bench.look(LEFT if second % 2 else (-0.9, 0.0, 1.0))
        bench.run(1.0)
    assert bench.controller.fault is Fault.STUCK
    releases = [time for (time, _, _), pan in zip(bench.moves, bench.pans, strict=True) if pan == 0]
    assert releases[0] < 4.2 and len(releases) == 4 and bench.pans[-1] == 0
    bench.obedience = 1
    bench.run(40)
    bench.look(LEFT)
    bench.run(2.0)
    assert bench.controller.fault is None


@pytest.mark.parametrize("form", ["trajectory", "positions"])
def test_a_head_that_goes_the_wrong_way_gets_no_more_commands(form):
    bench = Bench(obedience=-1, command=form)
    bench.look(LEFT)
    bench.run(0.5)
    sent = len(bench.moves)
    for reporting in (True, True, False, False, True, True, True):
        bench.controller.reset()
        bench.reporting = reporting
        bench.look(RIGHT)
        bench.run(2.0)
    assert bench.controller.fault is Fault.WRONG_WAY
    assert len(bench.moves) == sent and max(bench.pans) < 0.5


def test_setpoints_that_nobody_obeyed_are_not_resumed():
    bench = Bench(obedience=0, command="positions")
    bench.look(LEFT)
    bench.run(0.5)
    bench.controller.reset()
    bench.run(1.1)
    sent, bench.obedience = len(bench.moves), 1
    bench.look(LEFT)
    bench.run(TICK)
    assert bench.pans[sent:] == [pytest.approx(0.03)]


def test_a_head_outside_its_limits_is_brought_in_only_where_that_needs_no_jump():
    smooth, streamed = Bench((0.0, 1.0)), Bench((0.0, 1.0), command="positions")
    for bench in (smooth, streamed):
        bench.look(LEFT)
        bench.run(1.0)
    assert smooth.positions["head_tilt_joint"] == 0.75
    assert not streamed.moves and streamed.controller.fault is Fault.OUT_OF_LIMITS


def test_a_look_at_point_is_kept_within_the_limits_and_sent_once():
    bench = Bench((1.0, 0.0), obedience=0, command="look_at", look_distance=2.0)
    for _ in range(3):
        bench.look(LEFT)
        bench.run(TICK)
    ((_, _, target),) = bench.moves
    assert target.point == pytest.approx([-2 * math.sin(0.3), 0, 2 * math.cos(0.3)])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"pan_min": 1.0, "pan_max": 0.5}, "pan_min is 1.0"),
        ({"pan_speed": math.nan}, "pan_speed is nan"),
        ({"joints": ("a", "head_pan_joint")}, "must name head_pan_joint and head_tilt_joint"),
        ({"joints": ("a", "head_pan_joint", "head_tilt_joint")}, "fixed_positions"),
    ],
)
def test_settings_that_cannot_be_safe_are_refused(settings, cause):
    with pytest.raises(GazeReaderError, match=cause):
        HeadSettings(**settings)
