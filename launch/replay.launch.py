"""The reader on a bag that is played in real time, on the bag's own clock."""

import json
import subprocess

from gaze_reader.ros.launching import describe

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
    command = ["python3", "-m", "gaze_reader.ros.replayed_parameters"]
    command += [given["bag"], given["config"], given["namespace"]]
    found = subprocess.run(command, capture_output=True, text=True)
    if found.returncode:
        raise ValueError(found.stderr.strip())
    return json.loads(found.stdout) | PLAYED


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
