"""Where the planner sends the head, given one view."""

from dataclasses import replace

import numpy as np
import pytest
from stills import reader_with
from streams import card, held
from tracks import believe, tell

from gaze_reader.geometry.camera import DEFAULT_FIELD_OF_VIEW
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.reading.gaze import Gaze
from gaze_reader.reading.reader import PLANNER
from gaze_reader.reading.turns import MOST_FUTILE_TURNS, MOST_TURNS_WITHOUT_NEWS, Turns
from gaze_reader.sim.page import PAPER
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.tracker import Tracker

TEXT = "Visitors must sign the book"
WALL = np.full((480, 640, 3), PAPER, np.uint8)


class Head:
    """Faces a line that has been read, `x` and `y` pixels from the middle of the view."""

    def __init__(self, x=0, y=0):
        stream, tracker = Stream(), Tracker(reader_with().detector, 0.0, has_head=True)
        stream.push(Frame(held(card(TEXT, 24), x, y, room=WALL), 0.0))
        tracker.update(stream)
        (self.track,) = tracker.tracks
        tell(believe(self.track, TEXT))
        self.gaze = Gaze(Mount(), DEFAULT_FIELD_OF_VIEW)
        self.gaze.settle(tracker.view)
        self.turns = Turns(tracker, self.gaze)

    def choice(self):
        return PLANNER.choose(self.turns.options([self.turns.wants(self.track, True)]))


def test_text_with_room_all_round_it_is_worth_no_turn():
    assert Head().choice() is None


@pytest.mark.parametrize(("x", "y"), [(250, 0), (-250, 0), (0, 215), (0, -215)])
def test_the_head_turns_towards_the_edge_where_text_may_go_on(x, y):
    head = Head(x, y)
    turn = head.choice()
    towards = head.gaze.aim(np.array([x, y, 550.0]))
    assert turn.leaves_the_view
    assert np.dot(turn.pose, towards) > 0.9 * np.hypot(*turn.pose) * np.hypot(*towards) > 0


def test_the_same_turn_takes_longer_from_further_away():
    head = Head(250)
    wants = [head.turns.wants(head.track, True)]
    near = next(head.turns.options(wants))
    head.gaze.pose = Pose(-near.pose.pan, 0.0)
    far = next(head.turns.options(wants))
    assert far.bits == near.bits and far.seconds > near.seconds


def test_no_turn_goes_beyond_where_the_head_has_refused():
    head = Head(250)
    wanted = head.choice().pose
    head.gaze.pose = Pose(wanted.pan / 2, 0.0)
    head.gaze.limit_reach(wanted)
    head.gaze.pose = Pose()
    assert head.choice().pose.pan == pytest.approx(wanted.pan / 2)


def test_abandoned_turns_are_not_offered_again():
    head = Head(250)
    for _ in range(30):
        if turn := head.choice():
            head.turns.abandon(turn)
            assert turn.wants[0] not in head.turns.wants(head.track, True)
    assert head.choice() is None


@pytest.mark.parametrize(("progress", "is_futile"), [(0.0, True), (0.3, False)])
def test_turns_are_futile_once_they_bring_the_head_no_nearer(progress, is_futile):
    head = Head(250)
    turn, verdicts = head.choice(), []
    for _ in range(MOST_FUTILE_TURNS + 2):
        verdicts.append(head.turns.is_futile(turn))
        head.gaze.pose = Pose(*(head.gaze.pose + progress * np.subtract(turn.pose, head.gaze.pose)))
    assert verdicts == [False] * (MOST_FUTILE_TURNS + 1) + [is_futile]


def test_turns_that_arrive_but_bring_no_words_come_to_an_end():
    head = Head(250)
    turn = head.choice()
    elsewhere = replace(turn, wants=[turn.wants[0]._replace(pose=Pose(-1.0, 0.0))])
    verdicts = [head.turns.is_futile(each) for each in [turn, elsewhere] * MOST_TURNS_WITHOUT_NEWS]
    assert verdicts.index(True) == MOST_TURNS_WITHOUT_NEWS
    head.turns.note_progress()
    assert not head.turns.is_futile(turn)
