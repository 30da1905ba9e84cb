"""The reader on a bag that is played in real time, on the bag's own clock."""

from gaze_reader.ros.launching import describe


def generate_launch_description():
    return describe(
        ["reader", "bag_player"],
        {"use_sim_time": True, "fixed_camera": True},
        bag=None,
        topic="",
        loop="",
        rate="",
        network="false",
    )
