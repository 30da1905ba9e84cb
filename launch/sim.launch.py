"""The reader, the head node and a simulated head before a page or in a 3D world."""

from gaze_reader.ros.launching import describe


def generate_launch_description():
    return describe(["reader", "head", "sim_head"], source="", text="", world="", network="false")
