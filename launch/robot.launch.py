"""The reader and the head node, for a robot whose camera and controller are running."""

from gaze_reader.ros.launching import describe


def generate_launch_description():
    return describe(["reader", "head"], image_topic="", use_sim_time="")
