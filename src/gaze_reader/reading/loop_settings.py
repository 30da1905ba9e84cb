"""How the reader uses a stream and a head, and what it says about itself."""

from dataclasses import dataclass
from typing import Literal

from gaze_reader.geometry.camera import DEFAULT_FIELD_OF_VIEW
from gaze_reader.settings import Settings, setting

Activity = Literal["resting", "reading", "moving"]


@dataclass(frozen=True)
class LoopSettings(Settings):
    fixed_camera: bool = setting(False, "No head follows the fixations, so never wait for one.")
    field_of_view: float = setting(
        DEFAULT_FIELD_OF_VIEW,
        "Radians across the image, for a camera that gives no calibration.",
        bounds=(0.05, 2.8),
    )
    patience: float = setting(
        1.5, "Seconds to wait for a head movement to show in the images.", bounds=(0.1, 30.0)
    )
    pace: str = setting(
        "fast", "Read as fast as possible, or with a person's timing.", choices=("fast", "human")
    )


@dataclass
class ReaderState:
    """For diagnostics. Counts run from the reader's start, except `words`, which is the scene's."""

    activity: Activity = "resting"
    head: Literal["untried", "following", "not responding", "wrong way", "fixed"] = "untried"
    words: int = 0
    frames: int = 0
    detections: int = 0
    unreadable: int = 0
    wrong_calibration: bool = False
