"""The gaze and the words as RViz markers, a metre from the camera since depth is unknown."""

from collections.abc import Iterable

from geometry_msgs.msg import Point, Pose, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from gaze_reader.geometry.camera import Camera
from gaze_reader.reading.events import Fixation, Word


def gaze(header: Header, fixation: Fixation) -> MarkerArray:
    arrow = Marker(
        header=header,
        ns="gaze",
        type=Marker.ARROW,
        points=[Point(), _point(fixation.ray)],
        scale=Vector3(x=0.004, y=0.012, z=0.03),
        color=ColorRGBA(r=1.0, g=0.5, a=1.0),
    )
    return MarkerArray(markers=[arrow])


def word(header: Header, read: Word, camera: Camera, number: int) -> MarkerArray:
    """Green when sure and red when doubtful. A scene's first word clears the last scene's."""
    x0, y0, x1, y1 = read.box
    label = Marker(
        header=header,
        ns="words",
        id=number,
        type=Marker.TEXT_VIEW_FACING,
        text=read.text,
        pose=Pose(position=_point(camera.rays(((x0 + x1) / 2, (y0 + y1) / 2)))),
        scale=Vector3(z=0.7 * max(1, min(x1 - x0, y1 - y0)) / camera.fy),
        color=ColorRGBA(r=float(1 - read.confidence), g=float(read.confidence), a=1.0),
    )
    clear = [Marker(header=header, action=Marker.DELETEALL)] if number <= 1 else []
    return MarkerArray(markers=[*clear, label])


def without_words(header: Header, numbers: Iterable[int]) -> MarkerArray:
    gone = [Marker(header=header, ns="words", id=n, action=Marker.DELETE) for n in numbers]
    return MarkerArray(markers=gone)


def _point(ray: Iterable[float]) -> Point:
    x, y, z = map(float, ray)
    return Point(x=x, y=y, z=z)
