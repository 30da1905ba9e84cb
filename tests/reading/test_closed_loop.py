"""The reader with a simulated head, on text that does not fit in one view."""

import numpy as np
import pytest
from stills import collage
from streams import (
    PAPER_OPTIONS,
    POSTER,
    Robot,
    camera_away,
    head_away,
    jolted,
    lines_of,
    pixels_only,
    shuffled_times,
    trembling,
    uncalibrated,
    words_of,
)

from gaze_reader.geometry.kinematics import Mount
from gaze_reader.reading.events import Fixation, SceneRead, Word
from gaze_reader.sim.page import PASSAGE, render_page

LINES = POSTER.splitlines()
ROBOTS = {
    "no calibration or joints": Robot(fault=pixels_only),
    "view half the guess": Robot({"field_of_view": 0.525}, fault=pixels_only),
    "view twice the guess": Robot(loop={"field_of_view": 0.525}, fault=pixels_only),
    "unknown barrel lens": Robot({"distortion": -0.2}, fault=uncalibrated),
    "camera on its side": Robot(mount=Mount(camera_roll=1.571)),
    "images a second late": Robot({"delay": 1.0}),
    "times off by a second": Robot(fault=shuffled_times),
    "camera drops out": Robot(fault=camera_away(2, 5)),
    "head restarts at zero": Robot(fault=head_away(2, 4, rehomes=True)),
    "human pace": Robot(loop={"pace": "human"}),
}


def test_a_wide_poster_is_read_once_and_again_only_when_it_changes():
    robot = Robot().face(POSTER)
    events = robot.run()
    assert lines_of(events) == LINES
    assert SceneRead(len(POSTER.split())) in events
    assert [e.line for e in events if isinstance(e, Word)] == [
        number for number, line in enumerate(LINES) for _ in line.split()
    ]
    assert robot.reader.scanpath_picture().shape[1] > robot.reader.annotated_view().shape[1]

    robot.run(2, until_read=False)
    detections = robot.reader.state.detections
    assert robot.run(4, until_read=False) == []
    assert robot.reader.state.detections == detections

    robot.head.show_text("Closed on Sundays")
    assert lines_of(robot.run()) == ["Closed on Sundays"]


def test_the_head_faces_the_text_again_after_a_second_reading_that_brings_no_news():
    robot = Robot().face("Fresh bread every morning\nOpen until noon", 0.7)
    robot.run()
    robot.fault = jolted
    events = robot.run(1, until_read=False)
    robot.fault = None
    events += robot.run(3, until_read=False)
    assert not words_of(events)
    assert abs(robot.head.pose.pan) < 0.1


@pytest.mark.parametrize("name", ROBOTS)
def test_a_wide_poster_is_read_in_spite_of(name):
    assert lines_of(ROBOTS[name].face(POSTER).run()) == LINES


def test_a_picture_that_is_never_still_does_not_make_each_turn_wait_out_the_patience():
    robot = Robot(loop={"patience": 10.0}, fault=trembling).face(POSTER)
    assert lines_of(robot.run(20)) == LINES


def test_the_papers_configuration_follows_every_fixation_and_skips_letters():
    text = "parlare credo vediamo\nprendono guardi mettiamo"
    events = Robot(options=PAPER_OPTIONS, mount=Mount(deadband=0.0)).face(text, 1.0).run()
    assert lines_of(events) == text.splitlines()
    assert sum(len(event.predicted) for event in events if isinstance(event, Word)) >= 10


def test_a_page_taller_than_the_view_is_read_from_its_top():
    text = "\n".join(PASSAGE.split()[1:29:2])
    robot = Robot(fault=pixels_only).face("")
    robot.head.show(render_page(text, 40, spacing=1.3), 0.55)
    assert words_of(robot.run()) == text.split()


def test_identical_lines_are_each_read():
    text = "\n".join([LINES[0]] * 3)
    assert lines_of(Robot().face(text, 1.6).run()) == text.splitlines()


def test_columns_are_read_one_after_the_other():
    left, right = "Trains to Leeds leave from\nthe far platform today", "Buses wait\noutside"
    robot = Robot().face("")
    robot.head.show(collage(900, 200, (left, 40, 50, 32), (right, 620, 50, 32)), 1.4)
    assert words_of(robot.run()) == f"{left} {right}".split()


def test_a_word_wider_than_the_view_is_read_whole():
    robot = Robot().face("")
    robot.head.show(render_page("Information", 120, margin=0.8), 1.6)
    assert words_of(robot.run()) == ["Information"]


@pytest.mark.parametrize(
    ("robot", "head_state"),
    [
        (Robot(loop={"fixed_camera": True}), "fixed"),
        (Robot({"max_speed": 0.0}), "not responding"),
        (Robot({"pan_limit": 0.1}), "following"),
        (Robot(built=Mount(pan_sign=-1)), "wrong way"),
    ],
)
def test_text_out_of_reach_is_given_up_and_no_cut_word_is_reported(robot, head_state):
    events = robot.face(POSTER).run()
    assert robot.reader.state.head == head_state
    read = words_of(events)
    assert SceneRead(len(read)) in events
    assert len(read) == len(set(read)) >= 8 and set(read) <= set(POSTER.split())


def test_a_run_repeats_exactly():
    first, second = (Robot().face(LINES[0], 1.4).run() for _ in range(2))
    assert first == second
    rays = [event.ray for event in first if isinstance(event, Fixation)]
    assert np.linalg.norm(rays, axis=1) == pytest.approx(1)
