"""Where the live view is served."""

from dataclasses import dataclass

from gaze_reader.settings import Settings, setting


@dataclass(frozen=True)
class ViewSettings(Settings):
    host: str = setting(
        "127.0.0.1",
        "Address of the live view. 0.0.0.0 shows the camera to anyone who can reach this machine.",
    )
    port: int = setting(8080, "Port of the live view; 0 picks a free one.", bounds=(0, 65535))
