"""Turn the head and wait for it, judging from the images alone whether and where it went."""

import math

import numpy as np

from gaze_reader.arrays import Points
from gaze_reader.reading.agenda import Turn
from gaze_reader.reading.feed import Feed, Routine
from gaze_reader.reading.gaze import TELLING, Gaze
from gaze_reader.reading.loop_settings import LoopSettings, ReaderState
from gaze_reader.reading.observer import Observer
from gaze_reader.reading.view import View

SETTLE_SECONDS, LONGEST_TURN_SECONDS = 0.06, 30.0
# In a scene that is never still, a head has stopped once views this far apart in time lie within
# so many working pixels.
RESTLESS_SECONDS, RESTLESS_SHIFT = 0.2, 5.0
# Radians a second, below which a joint is taken to stand.
CREEP = 0.025
LEAST_PROGRESS = 0.2
MOST_FUTILE_TURNS = 4
# Unanswered turns before the reader carries on without a head that has moved before (it may be
# restarting), one that only reports its joints, and one that has given no sign of existing.
TRIES_IF_FOLLOWED, TRIES_WITH_JOINTS, TRIES_BLIND = 8, 4, 2
MOST_WRONG_WAYS = 2


class Steering:
    def __init__(
        self, feed: Feed, gaze: Gaze, observer: Observer, settings: LoopSettings, state: ReaderState
    ) -> None:
        self._feed, self._gaze, self._observer = feed, gaze, observer
        self._settings, self._state = settings, state
        self.has_followed = state.head == "following"
        self._unanswered = self._futile = 0
        self._refused_at: Points | None = None
        self._wanted: Points | None = None
        self._nearest = math.inf

    @property
    def can_turn(self) -> bool:
        return self._state.head in ("untried", "following") and not self._feed.ended

    def pursue(self, turn: Turn) -> Routine[None]:
        """One movement towards what `turn` wants to see, or the decision to give it up."""
        observer, scene, view = self._observer, self._observer.scene, self._observer.view
        target = scene.within_reach(turn.target)
        fixation = None if self._is_futile(turn, target) else self._gaze.saccade(view, target)
        if fixation is None:
            scene.agenda.give_up(turn)
            return
        if not turn.exploring:
            scene.scanpath.append(target)
        yield fixation
        if (yield from self.arrive()) or observer.scene is not scene:
            return
        self._futile = 0
        refused = self._refused_at if self._unanswered == 1 else None
        if refused is not None and self._gaze.angle_to(view, refused) < 2 * TELLING:
            # Refused twice in one place, with an answer in between: a joint is at its limit.
            scene.limit_reach(view.axis, target)
            self._refused_at, self._unanswered = None, 0
            return
        self._refused_at = view.axis
        if self.can_turn and (back := self._gaze.saccade(view, 2 * view.axis - target, 0.01)):
            yield back
            yield from self.arrive()

    def _is_futile(self, turn: Turn, target: Points) -> bool:
        distance = float(np.hypot(*(target - self._observer.view.axis)))
        if self._wanted is None or np.hypot(*(turn.wanted - self._wanted)) > turn.radius:
            self._wanted, self._nearest = turn.wanted, math.inf
        self._futile = 0 if distance < 0.9 * self._nearest else self._futile + 1
        self._nearest = min(self._nearest, distance)
        return self._futile >= MOST_FUTILE_TURNS

    def arrive(self, counts: bool = True) -> Routine[bool]:
        """Wait for the head to reach its goal, and take the view from there. False if it stays.

        Whether an unanswered movement `counts` against the head is for the caller to say.
        """
        self._state.activity = "moving"
        observer, before = self._observer, self._observer.view
        view, found, stopped = yield from self._next_view(before)
        if view is before:
            answered = False
        elif found:
            answered = self._has_moved(before, view)
            if stopped:
                self._gaze.learn(before, view)
        else:
            answered = self._joints_moved(before, view) or (self.has_followed and not view.pose)
        observer.move_to(view, turned=True)
        if not found:
            yield from self._recover(before, answered)
        self._note(answered, counts and found)
        self._state.activity = "reading"
        return answered

    def _next_view(self, before: View) -> Routine[tuple[View, bool, bool]]:
        """The first view that shows the movement as over, or the last one before time is up.

        With it, whether it was found on the chart, and whether the head had stopped.
        """
        feed, patience = self._feed, self._settings.patience
        view, found, stopped = before, True, True
        yield from feed.next()
        deadline = feed.now + patience
        while not stopped or (yield from feed.until_change(view.thumbnail, deadline)):
            still = yield from self.until_settled(RESTLESS_SECONDS)
            last, view = view, (yield from self._observer.take_view(moving=not still))
            found = self._observer.place(view)
            stopped = still or (found and math.dist(last.axis, view.axis) < RESTLESS_SHIFT)
            if still:
                shown = not found or self._has_moved(before, view)
            else:
                shown = stopped and abs(self._gaze.progress(before, view)) > LEAST_PROGRESS
            if shown or feed.now >= deadline + patience * (not stopped) or feed.ended:
                break
        return view, found, stopped

    def until_settled(self, seconds: float | None = None) -> Routine[bool]:
        """Wait for stillness while the joints move, and for `seconds` or `patience` after."""
        feed, seconds = self._feed, seconds or self._settings.patience
        deadline = feed.now + LONGEST_TURN_SECONDS
        while feed.now < deadline:
            pose = feed.frame.pose
            if (yield from feed.until_still(SETTLE_SECONDS, feed.now + seconds)):
                return True
            if not (pose and feed.frame.pose) or math.dist(pose, feed.frame.pose) < CREEP * seconds:
                break
        return False

    def _has_moved(self, before: View, view: View) -> bool:
        if before.pose and view.pose and math.dist(before.pose, view.pose) < 1e-4 and view.moving:
            return False
        return abs(self._gaze.progress(before, view)) > LEAST_PROGRESS or self._joints_moved(
            before, view
        )

    def _joints_moved(self, before: View, view: View) -> bool:
        return bool(before.pose and view.pose and math.dist(before.pose, view.pose) > TELLING)

    def _recover(self, before: View, turned: bool) -> Routine[None]:
        """The text is out of sight: turn back to where it was, or else begin a new scene."""
        observer = self._observer
        lost = observer.view
        self._gaze.wrong_ways += self._gaze.wrong_ways > 0
        if turned and (back := self._gaze.saccade(lost, before.axis, math.inf)):
            yield back
            view, found, _ = yield from self._next_view(lost)
            observer.move_to(view, turned=True)
            if found and view is not lost:
                return
        observer.begin_scene(observer.view, continues=turned or observer.may_recur(observer.view))

    def _note(self, answered: bool, counts: bool) -> None:
        if self._gaze.wrong_ways >= MOST_WRONG_WAYS:
            self._state.head = "wrong way"
        elif answered:
            self._state.head, self.has_followed, self._unanswered = "following", True, 0
        elif counts:
            self._unanswered += 1
            with_joints = TRIES_WITH_JOINTS if self._feed.frame.pose else TRIES_BLIND
            if self._unanswered >= (TRIES_IF_FOLLOWED if self.has_followed else with_joints):
                self._state.head = "not responding"
