"""The reader's topics. Pictures and markers are made only while someone subscribes."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from geometry_msgs.msg import Point, PointStamped
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.reading.events import Event, Fixation, Line, TextBlock, Word
from gaze_reader.ros import markers, topics
from gaze_reader.ros.intake import Intake
from gaze_reader.ros.messages import image_message
from gaze_reader.ros.serialization import POINT_STAMPED, STRING
from gaze_reader.view.belief import belief_record
from gaze_reader.view.standing_words import StandingWords

_WORDS_KEPT = 5000
_LINES_KEPT = _BLOCKS_KEPT = 500
_PICTURE_PERIOD = 0.09
_RESTING_BELIEF_PERIOD = 0.5


class ReaderOutputs:
    def __init__(self, node: Node) -> None:
        self._fixations = node.create_publisher(PointStamped, topics.FIXATION, 100)
        self._words = node.create_publisher(String, topics.WORDS, topics.latched(_WORDS_KEPT))
        self._blocks = node.create_publisher(String, topics.BLOCKS, topics.latched(_BLOCKS_KEPT))
        self._text = node.create_publisher(String, topics.TEXT, topics.latched(_LINES_KEPT))
        self._state = node.create_publisher(String, topics.STATE, topics.latched(1))
        self._debug_image = node.create_publisher(Image, topics.DEBUG_IMAGE, 1)
        self._belief = node.create_publisher(String, topics.BELIEF, 1)
        self._markers = node.create_publisher(MarkerArray, topics.MARKERS, 100)
        self._published_state = ""
        self._scene = StandingWords()
        self._next_picture = self._believed_at = 0.0
        self.record: Callable[[str, str, bytes], None] | None = None

    def state(self, state: str) -> None:
        if state != self._published_state:
            self._published_state = state
            self._state.publish(String(data=state))

    def publish(self, news: Frame | Event, header: Header, intake: Intake) -> None:
        marked = self._markers.get_subscription_count()
        if isinstance(news, Fixation):
            x, y, z = map(float, news.ray)
            point = PointStamped(header=header, point=Point(x=x, y=y, z=z))
            self._publish(self._fixations, POINT_STAMPED, point)
            if marked:
                self._markers.publish(markers.gaze(header, news))
        elif isinstance(news, Word):
            self._publish(self._words, STRING, _as_json(news.record()))
            self._scene.add(intake.reader.state.words, news)
            if marked:
                self._markers.publish(
                    markers.word(header, news, intake.camera(), intake.reader.state.words)
                )
        elif isinstance(news, TextBlock):
            self._publish(self._blocks, STRING, _as_json(news.record()))
            if (gone := self._scene.revise(news)) and marked:
                self._markers.publish(markers.without_words(header, gone))
        elif isinstance(news, Line):
            self._publish(self._text, STRING, String(data=news.text))
        if self._debug_image.get_subscription_count() and time.monotonic() > self._next_picture:
            self._next_picture = time.monotonic() + _PICTURE_PERIOD
            with suppress(GazeReaderError):
                self._debug_image.publish(image_message(header, intake.picture()))
        if self._belief.get_subscription_count():
            self._publish_belief(news, intake)

    def _publish_belief(self, news: Frame | Event, intake: Intake) -> None:
        reader = intake.reader
        resting = reader.state.activity == "resting" and isinstance(news, Frame)
        period = _RESTING_BELIEF_PERIOD if resting else _PICTURE_PERIOD
        if time.monotonic() > self._believed_at + period:
            self._believed_at = time.monotonic()
            words = list(self._scene.words.values()) if reader.state.words else []
            record = belief_record(reader.line_reader, words, reader.settings.pace)
            self._belief.publish(_as_json(record))

    def _publish(self, publisher: Publisher, message_type: str, message: object) -> None:
        publisher.publish(message)
        if self.record:
            self.record(publisher.topic_name, message_type, serialize_message(message))


def _as_json(record: dict[str, Any]) -> String:
    return String(data=json.dumps(record, ensure_ascii=False))
