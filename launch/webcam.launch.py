"""The reader on a webcam, with a virtual head that looks around inside its picture."""

from gaze_reader.ros.launching import describe


def generate_launch_description():
    return describe(
        ["reader", "head", "sim_head"],
        lambda _: {"sim.noise": 0.0, "sim.exposure": 0.0},
        source="0",
        network="false",
    )
