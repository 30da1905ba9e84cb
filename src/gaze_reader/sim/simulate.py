"""A reader and a simulated head in a closed loop, without ROS and faster than real time."""

from collections.abc import Callable, Iterator

from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Pose
from gaze_reader.reading.events import Event, Fixation, SceneRead
from gaze_reader.reading.reader import Reader
from gaze_reader.sim.head import SimulatedHead

_REMEMBERED_FRAMES = 2048


def simulate(
    reader: Reader,
    head: SimulatedHead,
    seconds: float = 300.0,
    *,
    until_read: bool = True,
    tap: Callable[[Frame], Frame | None] | None = None,
) -> Iterator[Event]:
    """The reader's events over `seconds` of simulated time, or until it has read the scene.

    `tap` stands between camera and reader, and may watch, alter or drop each frame.
    """
    start, rate = head.time, head.settings.rate
    poses: dict[float, Pose] = {}
    for tick in range(1, round(seconds * rate) + 1):
        head.advance(start + tick / rate)
        frame = tap(head.capture()) if tap else head.capture()
        if frame is None:
            continue
        poses[frame.time] = head.pose
        if len(poses) > _REMEMBERED_FRAMES:
            del poses[next(iter(poses))]
        done = False
        for event in reader.step(frame):
            if isinstance(event, Fixation) and not reader.settings.fixed_camera:
                seen_from = poses.get(event.time, head.pose)
                head.command(reader.mount.follow(seen_from, event.ray, head.goal))
            done |= isinstance(event, SceneRead)
            yield event
        if done and until_read:
            return
