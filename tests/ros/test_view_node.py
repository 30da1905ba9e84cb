from urllib.parse import urlsplit

import pytest

pytest.importorskip("rclpy", reason='needs ROS 2, or pip install ".[ros]"')

from chromium import chromium, text_of
from gaze_reader.errors import GazeReaderError
from gaze_reader.ros import topics
from gaze_reader.ros.reader_node import ReaderNode
from gaze_reader.ros.sim_node import SimNode
from gaze_reader.ros.view_node import ViewNode
from ros_robot import CARD, FIXED, SMALL_CARD


def test_a_viewer_sees_the_reading_types_a_new_text_and_leaves_no_subscription(robot):
    def subscriptions():
        return sum(map(robot.listener.count_subscribers, resolved))

    resolved = [f"{robot.namespace}/{topic}" for topic in (topics.DEBUG_IMAGE, topics.BELIEF)]
    with chromium() as browser:
        robot.start(SimNode, parameters=SMALL_CARD | FIXED)
        robot.start(ReaderNode, parameters=FIXED)
        view = robot.start(ViewNode, parameters={"view.port": 0})
        robot.until_read(CARD)
        assert subscriptions() == 0

        browser.get(view.url)
        robot.until(lambda: text_of(browser, "#text p") == CARD.splitlines())
        robot.until(lambda: "gaze_reader: camera" in text_of(browser, "#health td"))
        robot.until(lambda: browser.find_element("id", "camera").get_property("naturalWidth"))
        robot.until(browser.find_element("id", "typed").is_displayed)
        robot.until(lambda: subscriptions() == 2)

        browser.find_element("id", "typed").send_keys("Closed for the winter")
        browser.find_element("id", "send").click()
        robot.until(lambda: text_of(browser, "#text p") == ["Closed for the winter"])
    robot.until(lambda: subscriptions() == 0)


def test_a_port_that_is_taken_is_named(robot):
    port = urlsplit(robot.start(ViewNode, parameters={"view.port": 0}).url).port
    with pytest.raises(GazeReaderError, match=f"port {port}: Address already in use"):
        robot.start(ViewNode, parameters={"view.port": port})
