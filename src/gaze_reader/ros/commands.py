"""The messages that command a head, in each of its forms."""

from typing import Any

from geometry_msgs.msg import Point, PointStamped
from rclpy.duration import Duration
from rclpy.time import Time
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from gaze_reader.head.forms import Move, Target
from gaze_reader.head.limits import HeadSettings

_FORMS = {
    "trajectory": (JointTrajectory, "head_controller/joint_trajectory"),
    "positions": (Float64MultiArray, "head_controller/commands"),
    "joint_state": (JointState, "head_controller/cmd"),
    "look_at": (PointStamped, "look_at"),
}


def command_channel(head: HeadSettings) -> tuple[type, str]:
    """The type and topic of the head's commands."""
    message_type, usual_topic = _FORMS[head.command]
    return message_type, head.command_topic or usual_topic


def target_message(target: Target, frame_id: str) -> PointStamped:
    x, y, z = target.point.tolist()
    header = Header(stamp=Time(nanoseconds=max(0, target.stamp)).to_msg(), frame_id=frame_id)
    return PointStamped(header=header, point=Point(x=x, y=y, z=z))


def command_message(head: HeadSettings, move: Move) -> Any:
    """The stamp stays zero, which means "now": a controller refuses a goal stamped in its past."""
    names, positions = list(move.positions), list(move.positions.values())
    if head.command == "positions":
        return Float64MultiArray(data=positions)
    if head.command == "joint_state":
        return JointState(name=names, position=positions, velocity=[head.speed(n) for n in names])
    point = JointTrajectoryPoint(
        positions=positions,
        velocities=[0.0] * len(names),
        time_from_start=Duration(seconds=move.seconds).to_msg(),
    )
    return JointTrajectory(joint_names=names, points=[point])
