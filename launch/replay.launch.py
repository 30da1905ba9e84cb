"""The reader on a bag that is played in real time, on the bag's own clock."""

from pathlib import Path

from gaze_reader.ros.bag import Bag
from gaze_reader.ros.config import load_config
from gaze_reader.ros.launching import describe
from gaze_reader.ros.recording import recorded_parameters

PLAYED = {
    "use_sim_time": True,
    # A live reader drifts out of step with a recorded head, and would wait for it in vain.
    "fixed_camera": True,
    # The player's topics, whatever they were called on the robot.
    "camera.topic": "image_raw",
    "camera.info_topic": "camera_info",
    "camera.transport": "auto",
    "head.joint_states_topic": "joint_states",
}


def as_recorded(given):
    configured = load_config(given["config"], given["namespace"])
    with Bag(Path(given["bag"]).expanduser()) as bag:
        recorded = recorded_parameters(bag)
    return {n: v for n, v in recorded.items() if n not in configured and v != []} | PLAYED


def generate_launch_description():
    return describe(
        ["reader", "bag_player"],
        as_recorded,
        bag=None,
        topic="",
        loop="",
        rate="",
        network="false",
    )
