"""The reader, the head node and a simulated head in front of a page."""

from gaze_reader.ros.launching import describe


def generate_launch_description():
    return describe(["reader", "head", "sim_head"], source="", text="", network="false")
