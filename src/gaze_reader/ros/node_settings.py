"""Settings that only the nodes have. They are apart from rclpy so that bags can use them too."""

from dataclasses import dataclass

from gaze_reader.settings import Settings, setting

FIXATION_TOPIC = "gaze_reader/fixation"


@dataclass(frozen=True)
class StartSettings(Settings):
    autostart: bool = setting(
        True, "Configure and activate the reader without a lifecycle manager."
    )
    paused: bool = setting(False, "Start paused, and read only when the `read` service is called.")


@dataclass(frozen=True)
class CameraSettings(Settings):
    topic: str = setting("image_raw", "Where raw images come; compressed ones add /compressed.")
    info_topic: str = setting("", "Where CameraInfo comes. Empty is camera_info beside the images.")
    transport: str = setting(
        "auto",
        "Which images to take. auto is raw, unless only compressed ones are published.",
        choices=("auto", "raw", "compressed"),
    )
    reliability: str = setting(
        "auto",
        "Reliability of the image subscription. auto is the camera's own.",
        choices=("auto", "reliable", "best_effort"),
    )
    rectified: bool = setting(
        False,
        "The images are already rectified, so CameraInfo's P describes them. "
        "A topic named image_rect or rect is taken to be so anyway.",
    )


@dataclass(frozen=True)
class PlayerSettings(Settings):
    path: str = setting("", "The bag's folder, or one of its files.")
    topic: str = setting("", "The camera's topic in the bag, if it has several.")
    loop: bool = setting(False, "Start again at the end.")
    rate: float = setting(1.0, "Speed of playback; 1 is as recorded.", bounds=(0.01, 100.0))


def sibling_info_topic(image_topic: str) -> str:
    """Where image_transport puts the CameraInfo of an image topic."""
    folder, slash, _ = image_topic.removesuffix("/compressed").rpartition("/")
    return f"{folder}{slash}camera_info"
