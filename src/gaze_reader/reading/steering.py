"""Watches each movement of the head, and judges from the images whether and where it went."""

import math
from dataclasses import dataclass

import numpy as np

from gaze_reader.geometry.kinematics import Pose, angle_between
from gaze_reader.reading.events import Fixation
from gaze_reader.reading.gaze import TELLING, Gaze, new_axis
from gaze_reader.reading.loop_settings import ReaderState
from gaze_reader.tracking.registration import Fit, register
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.tracker import Tracker
from gaze_reader.tracking.view import View

SETTLE_SECONDS, LONGEST_TURN_SECONDS = 0.06, 30.0
# In a scene that is never still, a head has stopped once views this far apart in time lie within
# so many radians.
RESTLESS_SECONDS, RESTLESS_SHIFT = 0.2, 0.01
# Radians that a joint may creep while it is taken to stand.
CREEP = 0.004
LEAST_PROGRESS = 0.2
# Unanswered turns before the reader carries on without a head that has moved before (it may be
# restarting), one that only reports its joints, and one that has given no sign of existing.
TRIES_IF_FOLLOWED, TRIES_WITH_JOINTS, TRIES_BLIND = 8, 4, 2
MOST_WRONG_WAYS = 2
RETRY_SECONDS = 3.0


@dataclass
class _Movement:
    """`view` is the newest that was taken on the way. If it `counts`, the head must answer."""

    view: View
    began: float
    deadline: float
    counts: bool
    joints: Pose | None
    joints_moved_at: float
    fit: Fit
    stopped: bool = True


class Steering:
    def __init__(
        self, stream: Stream, tracker: Tracker, gaze: Gaze, patience: float, state: ReaderState
    ) -> None:
        self._stream, self._tracker, self._gaze = stream, tracker, gaze
        self._patience, self._state = patience, state
        self.has_followed = state.head == "following"
        self._movement: _Movement | None = None
        self._unanswered = 0
        self._refused: tuple[Pose, Pose] | None = None
        self._must_back_off = False
        self._gave_up_at = -math.inf

    @property
    def is_moving(self) -> bool:
        return self._movement is not None

    @property
    def can_turn(self) -> bool:
        return self._state.head in ("untried", "following") and not self._stream.ended

    @property
    def was_refused(self) -> bool:
        return self._unanswered > 0

    @property
    def may_retry(self) -> bool:
        """A head that stopped answering is asked again now and then, if there are signs of one."""
        plausible = bool(self._stream.frame.pose or self.has_followed) and not self._stream.ended
        rested = self._stream.now - self._gave_up_at > RETRY_SECONDS
        return self._state.head == "not responding" and plausible and rested

    def wait(self, counts: bool = True) -> None:
        """Take no view until the head has reached the goal that it was last given."""
        now, view = self._stream.now, self._tracker.view
        deadline = now + (self._patience if self._gaze.in_flight else RESTLESS_SECONDS)
        self._movement = _Movement(
            view, now, deadline, counts, view.pose, -math.inf, Fit(1.0, np.eye(3))
        )

    def notice_joints(self) -> None:
        """A head may also move unasked, or late."""
        pose, view = self._stream.frame.pose, self._tracker.view
        if self.can_turn and pose and view.pose and math.dist(pose, self._gaze.pose) > TELLING:
            self.wait(counts=False)

    def back_off(self) -> Fixation | None:
        """After a refusal, a small turn the other way tells a joint's limit from a dead head."""
        if not (self._must_back_off and self._refused and self.can_turn):
            return None
        self._must_back_off, (at, goal) = False, self._refused
        return self._gaze.saccade(self._tracker.view, Pose(*(2 * np.array(at) - goal)), 0.01)

    def watch(self) -> None:
        """Call it with each frame while `is_moving`. On arrival the tracker gets the new view."""
        stream, movement, before = self._stream, self._movement, self._tracker.view
        assert movement and stream.exposure
        stream.hurried = True
        overdue = stream.now >= movement.deadline or stream.ended
        if stream.exposure.view is movement.view:
            if (
                movement.stopped
                and stream.changed_at <= movement.view.now
                and not self._joints_moved(movement.view, stream.frame.pose)
            ):
                if overdue:
                    self._arrive(movement)
                return
            if not self._has_settled(movement):
                return
            still = stream.still_for >= SETTLE_SECONDS or stream.ended
            stream.expose().motion = "still" if still else "moving"
        if stream.is_exposing:
            return
        view, last = stream.exposure.view, movement.fit
        if view.motion == "still" and stream.lens.is_corrected_by(before, view):
            for each in (before, view):
                each.recalibrate(stream.lens.camera_for(stream.frame))
            self._tracker.begin(before)
        fit = register(view, self._tracker.panorama, self._gaze.guesses(before, view))
        near = angle_between(new_axis(last.motion), new_axis(fit.motion)) < RESTLESS_SHIFT
        movement.view, movement.fit = view, fit
        movement.stopped = view.motion == "still" or (fit.found and near)
        if view.motion == "still":
            # The joints tell of a turn before late images do.
            is_late = self._gaze.in_flight and abs(self._gaze.progress(fit.motion)) < LEAST_PROGRESS
            shown = not fit.found or (self._has_moved(movement) and not is_late)
        else:
            shown = movement.stopped and abs(self._gaze.progress(fit.motion)) > LEAST_PROGRESS
        if (
            shown
            or stream.ended
            or stream.now >= movement.deadline + self._patience * (not movement.stopped)
        ):
            self._arrive(movement)

    def _has_settled(self, movement: _Movement) -> bool:
        stream, pose = self._stream, self._stream.frame.pose
        if pose and (not movement.joints or math.dist(pose, movement.joints) > CREEP):
            movement.joints, movement.joints_moved_at = pose, stream.now
        joints_rested = stream.now - movement.joints_moved_at
        if stream.ended or stream.now - movement.began > LONGEST_TURN_SECONDS:
            return True
        if stream.still_for >= SETTLE_SECONDS and joints_rested > 0:
            # Late images show a turn that the joints have long finished.
            return (
                stream.changed_at > movement.view.now
                or stream.now >= movement.deadline
                or not movement.stopped
            )
        return (
            min(joints_rested, stream.now - max(movement.view.now, movement.began))
            > RESTLESS_SECONDS
            and stream.still_for < SETTLE_SECONDS
        )

    def _arrive(self, movement: _Movement) -> None:
        gaze, before, view, fit = self._gaze, self._tracker.view, movement.view, movement.fit
        if view is before:
            answered = False
        elif fit.found:
            # Text that slides by looks like a turn, except that it does not stop.
            is_telling = movement.stopped or self.has_followed or bool(view.pose)
            answered = is_telling and self._has_moved(movement)
            if movement.stopped:
                gaze.learn(before, view, fit.motion)
        else:
            answered = self._joints_moved(before, view.pose) or (
                self.has_followed and not view.pose
            )
            gaze.wrong_ways += gaze.wrong_ways > 0
        goal, counts = gaze.goal, movement.counts and fit.found and gaze.in_flight
        self._movement, self._stream.hurried = None, False
        gaze.settle(view, fit.motion)
        if view is not before:
            self._tracker.turn_to(view, fit.motion)
        if gaze.wrong_ways >= MOST_WRONG_WAYS:
            self._state.head = "wrong way"
        elif answered:
            self._state.head, self.has_followed, self._unanswered = "following", True, 0
        elif counts:
            self._note_refusal(goal)

    def _note_refusal(self, goal: Pose) -> None:
        pose, self._unanswered = self._gaze.pose, self._unanswered + 1
        if (
            self._unanswered == 1
            and self._refused
            and math.dist(self._refused[0], pose) < 2 * TELLING
        ):
            # Refused twice in one place, with an answer in between: a joint is at its limit.
            self._gaze.limit_reach(goal)
            self._refused, self._unanswered = None, 0
            return
        if self._unanswered % 2:
            self._refused, self._must_back_off = (pose, goal), True
        with_joints = TRIES_WITH_JOINTS if self._stream.frame.pose else TRIES_BLIND
        if self._unanswered >= (TRIES_IF_FOLLOWED if self.has_followed else with_joints):
            self._state.head, self._gave_up_at = "not responding", self._stream.now

    def _has_moved(self, movement: _Movement) -> bool:
        before, view = self._tracker.view, movement.view
        if (
            before.pose
            and view.pose
            and math.dist(before.pose, view.pose) < 1e-4
            and view.motion == "moving"
        ):
            return False
        return abs(self._gaze.progress(movement.fit.motion)) > LEAST_PROGRESS or self._joints_moved(
            before, view.pose
        )

    @staticmethod
    def _joints_moved(before: View, pose: Pose | None) -> bool:
        return bool(before.pose and pose and math.dist(before.pose, pose) > TELLING)
