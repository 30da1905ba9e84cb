"""A reader and a simulated head in a closed loop, without ROS and faster than real time."""

from collections.abc import Callable, Iterator

from gaze_reader.geometry.frames import Frame
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.events import Event, Fixation, SceneRead
from gaze_reader.reading.reader import Reader
from gaze_reader.sim.head import SimulatedHead
from gaze_reader.sim.link import Link, profile_of

_REMEMBERED_FRAMES = 2048


def simulate(
    reader: Reader,
    head: SimulatedHead,
    seconds: float = 300.0,
    *,
    until_read: bool = True,
    tap: Callable[[Frame], Frame | None] | None = None,
    profile: HeadSettings | None = None,
) -> Iterator[Event]:
    """The reader's events over `seconds` of simulated time, or until it has read the scene.

    `tap` stands between camera and reader, and may watch, alter or drop each frame. Fixations go
    through the head node's controller, whose `profile` has the head's own limits unless given.
    """
    start, rate = head.time, head.settings.rate
    link = Link(head, profile or profile_of(head.settings), reader.mount)
    fixed = reader.settings.fixed_camera or link.profile.command == "none"
    stamps: dict[float, int] = {}
    for tick in range(1, round(seconds * rate) + 1):
        link.advance(start + tick / rate)
        frame = tap(head.capture()) if tap else head.capture()
        if frame is None:
            continue
        stamps[frame.time] = link.stamp
        if len(stamps) > _REMEMBERED_FRAMES:
            del stamps[next(iter(stamps))]
        done = False
        for event in reader.step(frame):
            if reader.state.head == "wrong way":
                link.controller.stop_for_good()
            elif isinstance(event, Fixation) and not fixed:
                link.look(stamps.get(event.time, link.stamp), event.ray)
            done |= isinstance(event, SceneRead)
            yield event
        # Reading takes no simulated time, so only the frame's last goal is sent.
        link.step()
        if done and until_read:
            return
