"""Holds the joint states against the commands, to tell whether a move can safely start."""

import math
from itertools import pairwise

from gaze_reader.head.envelope import DELIVERY, Bounds, Envelope, hull
from gaze_reader.head.joints import Joints
from gaze_reader.head.limits import HeadSettings

_FEWEST_LEAPS = 3


class Monitor:
    """The head is lost at first, and whenever it is reported where no command has sent it.

    It is found once it has stood still for `head.timeout`, in which every publisher is heard.
    """

    def __init__(self, head: HeadSettings, joints: Joints) -> None:
        self._head, self._joints = head, joints
        self.envelopes: dict[str, Envelope] = {}
        self.lost = True
        self.lost_at = self._checked = -math.inf

    def update(self, now: float) -> None:
        for name, envelope in self.envelopes.items():
            envelope.advance(now)
            heard = self._joints.heard(name, self._checked)
            if not heard:
                continue
            if max(map(envelope.reportable().distance, heard)) > self._head.tolerance:
                self.lose(now)
            else:
                for position in {min(heard), max(heard)}:
                    envelope.confirm(now, position)
        self._checked = now

    def lose(self, now: float) -> None:
        if not self.lost:
            self.lost, self.lost_at = True, now

    def find(self, now: float) -> bool:
        """Start afresh from where the head stands, if it does."""
        if places := self.standing(now):
            timeout = self._head.timeout
            self.envelopes = {name: Envelope(now, at, timeout) for name, at in places.items()}
            self.lost = False
        return bool(places)

    def miss_reports(self, now: float) -> None:
        """A silent head may be switched off: only its last setpoint is no surprise afterwards."""
        for envelope in self.envelopes.values():
            envelope.advance(now)
            envelope.rest(now)

    def standing(self, now: float) -> dict[str, Bounds] | None:
        """Where each joint is, if no command ran and no report differed for `head.timeout`."""
        head, since = self._head, now - self._head.timeout
        if self._joints.heard_since > since or self.ends > since:
            return None
        places = {}
        for name, unreported in head.positions(head.lowest).items():
            heard = self._joints.heard(name, since) or [
                self._joints.positions.get(name, unreported)
            ]
            places[name] = Bounds(min(heard), max(heard))
        still = all(place.high - place.low <= head.tolerance for place in places.values())
        return places if still else None

    @property
    def ends(self) -> float:
        """When the last command has run its course."""
        return max((envelope.ends for envelope in self.envelopes.values()), default=-math.inf)

    def possible(self, now: float) -> dict[str, Bounds]:
        """The state in which a command that is sent now may find each joint."""
        for name, place in (self.standing(now) or {}).items():
            self.envelopes[name].rest(now, place)
        possible = {name: envelope.possible(now) for name, envelope in self.envelopes.items()}
        for name, bounds in possible.items():
            # A joint may sag, or be pushed, by up to the tolerance without being lost.
            heard = self._joints.heard(name, now - DELIVERY) or self._joints.heard(name)[-1:]
            possible[name] = hull([bounds, *(Bounds(at, at, *bounds[2:]) for at in heard)])
        return possible

    def contradicted(self, since: float) -> bool:
        """Whether the reports have leapt to and fro from `since` on, as no joint does."""
        for name in self._head.order:
            heard = self._joints.heard(name, since)
            leap = max((max(heard) - min(heard)) / 2, self._head.tolerance) if heard else 0.0
            if sum(abs(b - a) > leap for a, b in pairwise(heard)) >= _FEWEST_LEAPS:
                return True
        return False
