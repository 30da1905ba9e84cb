"""Real nodes on real DDS, in a namespace of their own, and a listener that hears their topics."""

import json
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from difflib import SequenceMatcher
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from std_msgs.msg import String

from gaze_reader.ros import topics
from gaze_reader.ros.parameters import overrides
from gaze_reader.ros.process import Process

CARD = "Fresh bread every morning\nOpen until noon"
POSTER = (
    "The museum opens at nine, and the last visitors leave before sunset.\n"
    "Children under twelve may enter free on the first Sunday of a month."
)
WIDE_POSTER = {"sim.text": POSTER, "sim.span": 2.0, "sim.rate": 15.0}
SMALL_CARD = {"sim.text": CARD, "sim.rate": 15.0}
FIXED = {"head.command": "none"}
GAZE_READER = [sys.executable, "-m", "gaze_reader"]
FAULTY_SIM = [sys.executable, str(Path(__file__).with_name("ros_faults.py"))]
# Generous, because it is reached only by a failing test.
PATIENCE = 120.0


def wait_until(condition, seconds=PATIENCE, check=lambda: None):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        check()
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.02)
    return result


def share_in_order(words, text):
    """The share of the words that are right and in order. Extra words count against it."""
    wanted = text.split()
    blocks = SequenceMatcher(None, wanted, words, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / max(len(wanted), len(words))


class Robot(ExitStack):
    """Each node has a context of its own, as in its own process, and can be ended alone."""

    def __init__(self):
        super().__init__()
        self.namespace = f"/robot_{uuid.uuid4().hex[:8]}"
        self.ros_args = ["--ros-args", "-r", f"__ns:={self.namespace}"]
        self._processes = {}
        self.listener = self.start(Node, "listener")
        self._words = self.hear(String, topics.WORDS, topics.latched(1000))
        self._blocks = self.hear(String, topics.BLOCKS, topics.latched(100))
        self.lines = self.hear(String, topics.TEXT, topics.latched(100))
        self.fixations = self.hear(PointStamped, topics.FIXATION)
        self._states = self.hear(String, topics.STATE, topics.latched(1))
        self._diagnostics = self.hear(DiagnosticArray, topics.DIAGNOSTICS)

    def start(self, make_node, *args, parameters=None, remap=()):
        process = self.enter_context(
            Process([*self.ros_args, *(a for r in remap for a in ("-r", r))])
        )
        node = process.create(make_node, *args, parameter_overrides=overrides(parameters or {}))
        process.spin(node)
        self._processes[node] = process
        return node

    def end(self, node):
        self._processes.pop(node).close()

    def spawn(self, command, parameters=None, **options):
        """A program in another process, which is killed at the end if it still runs."""
        settings = [
            a for n, v in (parameters or {}).items() for a in ("-p", f"{n}:={json.dumps(v)}")
        ]
        child = self.enter_context(
            subprocess.Popen([*command, *self.ros_args, *settings], text=True, **options)
        )
        self.callback(child.kill)
        return child

    def hear(self, message_type, topic, qos=1000):
        heard = []
        self.listener.create_subscription(message_type, topic, heard.append, qos)
        return heard

    def publisher(self, message_type, topic):
        publisher = self.listener.create_publisher(message_type, topic, 10)
        self.until(publisher.get_subscription_count)
        return publisher

    def call(self, service_type, name, **request):
        client = self.listener.create_client(service_type, name)
        self.until(client.service_is_ready)
        response = client.call_async(service_type.Request(**request))
        self.until(response.done)
        return response.result()

    def until(self, condition, seconds=PATIENCE):
        """Wait for `condition`, failing at once if a node has crashed."""
        try:
            return wait_until(
                condition, seconds, lambda: [p.wait(0) for p in self._processes.values()]
            )
        except TimeoutError as error:
            health = {part: status.message for part, status in self.health.items()}
            raise TimeoutError(f"{error}; read {' '.join(self.words)!r}; {health}") from None

    def until_read(self, text, seconds=PATIENCE):
        """The words, once the reader has given the last of `text` and come to rest."""
        self.until(lambda: text.split()[-1] in self.words and self.state == "resting", seconds)
        return self.words

    def until_reported(self, part, words):
        """The diagnostic of `part`, such as "gaze_head: head", once it says `words`."""
        self.until(lambda: part in self.health and words in self.health[part].message)
        return self.health[part]

    @property
    def records(self):
        return [json.loads(message.data) for message in self._words]

    @property
    def blocks(self):
        return [json.loads(message.data) for message in self._blocks]

    @property
    def words(self):
        return [record["text"] for record in self.records]

    @property
    def word_count(self):
        return len(self._words)

    @property
    def state(self):
        return self._states[-1].data if self._states else ""

    @property
    def health(self):
        statuses = [status for array in self._diagnostics for status in array.status]
        return {s.name.rpartition("/")[2]: s for s in statuses if s.hardware_id == self.namespace}
