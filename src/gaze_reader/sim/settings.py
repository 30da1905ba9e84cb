"""What the simulated head sees, and how imperfectly it moves and sees."""

from dataclasses import dataclass

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.camera import DEFAULT_FIELD_OF_VIEW
from gaze_reader.settings import Settings, setting


@dataclass(frozen=True)
class SimSettings(Settings):
    source: str = setting(
        "", "A .txt file, an image, a video or a webcam's number. Empty shows `text`."
    )
    text: str = setting("", "Text to print on the page. Empty is a built-in passage.")
    span: float = setting(
        0.0,
        "Width of the world, in widths of the view. 0 prints text at a legible size, "
        "and fits pictures to the view.",
        bounds=(0.0, 8.0),
    )
    engine: str = setting(
        "builtin", "What moves and renders the head.", choices=("builtin", "mujoco")
    )
    width: int = setting(640, "Image width in pixels.", bounds=(64, 4096))
    height: int = setting(480, "Image height in pixels.", bounds=(64, 4096))
    field_of_view: float = setting(
        DEFAULT_FIELD_OF_VIEW, "Radians across the image.", bounds=(0.05, 2.5)
    )
    distortion: float = setting(
        0.0, "Radial distortion k1; negative is barrel.", bounds=(-0.3, 0.3)
    )
    rate: float = setting(30.0, "Frames a second.", bounds=(1.0, 120.0))
    delay: float = setting(0.06, "Seconds from exposure to delivery.", bounds=(0.0, 2.0))
    exposure: float = setting(0.01, "Seconds of motion blur.", bounds=(0.0, 0.1))
    brightness: float = setting(1.0, "Light on the scene; 1 is well lit.", bounds=(0.0, 1.0))
    noise: float = setting(2.0, "Sensor noise, in grey levels.", bounds=(0.0, 50.0))
    lag: float = setting(0.05, "Time constant of the servos, in seconds.", bounds=(0.001, 2.0))
    max_speed: float = setting(3.0, "Joint speed limit, in radians a second.", bounds=(0.0, 20.0))
    pan_limit: float = setting(1.3, "Radians of pan to each side.", bounds=(0.0, 3.15))
    tilt_limit: float = setting(0.75, "Radians of tilt up and down.", bounds=(0.0, 1.5))
    seed: int = setting(0, "Seed of the noise, and of a 3D world.", bounds=(0, 2**31 - 1))
    world: str = setting(
        "page",
        "`page` is a flat picture before a parked head. The others are 3D, with a moving base.",
        choices=("page", "corridor", "shelf"),
    )
    speed: float = setting(0.5, "Metres a second of the base, in a 3D world.", bounds=(0.0, 3.0))
    posters: str = setting(
        "", "A folder of photographs for a 3D world's walls. Empty uses built-in ones."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("source", "text", "span", "engine"):
            if self.world != "page" and getattr(self, name) != getattr(SimSettings, name):
                raise GazeReaderError(f"{name} is for the world 'page', not {self.world!r}")
