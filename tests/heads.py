"""A controller and a simulated head, joined by joint states and commands that have faults."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from gaze_reader.geometry.kinematics import Mount, Pose
from gaze_reader.head.controller import Controller
from gaze_reader.head.forms import Target
from gaze_reader.head.limits import HeadSettings
from gaze_reader.head.look_at import DeadReckoning
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.link import obey
from gaze_reader.sim.settings import SimSettings
from gaze_reader.sim.worlds import Still

TICK = 0.01


@dataclass
class Publisher:
    """Of joint states, which are stamped as they arrive. `shows` alters the pose."""

    rate: float = 100.0
    late: float = 0.0
    shows: object = tuple
    starts: float = 0.0
    ends: float = math.inf


def zeros(pose):
    return Pose()


def one_turn(pose):
    return np.mod(pose, math.tau).tolist()


class Rig:
    """The head's own stops and speed are far beyond the profile's, so only the controller holds it.

    With no publishers, it is a look_at head that is steered by dead reckoning.
    """

    def __init__(
        self, start=(0.0, 0.0), publishers=None, lag=0.02, delivery=0.0, top_speed=20.0, **profile
    ):
        self.profile = HeadSettings(**profile)
        self.publishers = [Publisher()] if publishers is None else publishers
        self.controller = Controller(self.profile, Mount())
        self.reckoning = DeadReckoning(self.profile, Mount(), 0.0)
        sim = SimSettings(
            width=64, height=64, lag=lag, max_speed=top_speed, pan_limit=3.1, tilt_limit=1.5
        )
        self.head = SimulatedHead(sim, world=Still(np.zeros((8, 8), np.uint8)))
        self.head.switch_off(Pose(*start))
        self.head.powered = True
        self.head.advance(0.0)
        self.poses, self.commands = [self.head.pose], []
        self._delivery, self._under_way = round(delivery / TICK), deque()

    @property
    def stamp(self):
        return round(self.head.time * 1e9)

    def go_to(self, pan, tilt):
        self.controller.go_to(self.head.time, Pose(pan, tilt))
        self._step()

    def look(self, point):
        if self.publishers:
            self.controller.look(self.head.time, self.stamp, point)
        else:
            self.reckoning.look(self.stamp, point)
        self._step()

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            tick = len(self.poses)
            self.head.advance(tick * TICK)
            self.poses.append(self.head.pose)
            for each in self.publishers:
                if each.starts <= self.head.time < each.ends and not tick % round(
                    1 / each.rate / TICK
                ):
                    pose = each.shows(self.poses[max(0, tick - round(each.late / TICK))])
                    self.controller.joints.update(
                        self.head.time, self.stamp, self.profile.order, pose
                    )
            self._deliver()
            if not tick % round(1 / self.profile.rate / TICK):
                self._step()
        return self

    def seconds_to_reach(self, goal):
        began = self.head.time
        while math.dist(self.head.pose, goal) > 0.01 and self.head.time < began + 20:
            self.run(TICK)
        return self.head.time - began

    def excess(self):
        """Radians by which the head has passed a limit."""
        poses = np.array(self.poses)
        return max((poses - self.profile.highest).max(), (self.profile.lowest - poses).max())

    def speed(self):
        """The peak speed, as a share of the limit. Setpoints come in steps, so it spans a few."""
        ticks = 1 if self.profile.command != "positions" else round(0.1 / TICK)
        poses, speeds = np.array(self.poses), (self.profile.pan_speed, self.profile.tilt_speed)
        return (abs(poses[ticks:] - poses[:-ticks]) / (ticks * TICK) / speeds).max()

    def _step(self):
        now = self.head.time
        command = (
            self.controller.step(now) if self.publishers else self.reckoning.step(now, self.stamp)
        )
        if command:
            self.commands.append(command)
            self._under_way.append((len(self.poses) + self._delivery, command))
            self._deliver()

    def _deliver(self):
        while self._under_way and self._under_way[0][0] <= len(self.poses):
            command = self._under_way.popleft()[1]
            if isinstance(command, Target):
                goal = Mount().aim(self.poses[round(command.stamp / 1e9 / TICK)], command.point)
                self.head.command(goal, speeds=(self.profile.pan_speed, self.profile.tilt_speed))
            else:
                obey(self.head, self.profile, command)
