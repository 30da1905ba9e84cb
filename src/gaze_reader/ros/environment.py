"""What must be settled before rclpy starts: that it exists, its transport and its reach."""

import os
from collections.abc import MutableMapping
from importlib.util import find_spec
from pathlib import Path

from gaze_reader.errors import GazeReaderError

CONFIG_FOLDER = Path(__file__).parent.parent / "config"
SHARED_MEMORY_PROFILE = CONFIG_FOLDER / "shared_memory.xml"
_PROFILE_VARIABLES = {
    "jazzy": "FASTRTPS_DEFAULT_PROFILES_FILE",
    "kilted": "FASTDDS_DEFAULT_PROFILES_FILE",
}
_OWN_PROFILE_FILES = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")

# Keeps a process out of sight of other machines. A sourced ROS 2 sets the range to SUBNET itself,
# so finding that value is no sign that the user chose it.
THIS_MACHINE_ONLY = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    "ROS_STATIC_PEERS": "",
    "ROS_DISCOVERY_SERVER": "",
}


def require_ros() -> None:
    if find_spec("rclpy") is None:
        raise GazeReaderError(
            "this command needs ROS 2. Source your ROS 2 installation, or, in a clone of "
            'gaze_reader on Linux x86_64, run: pip install ".[ros]"'
        )


def use_shared_memory(environment: MutableMapping[str, str] = os.environ) -> None:
    """Name the shipped Fast DDS profile, unless the user has chosen transports of their own."""
    variables = [*_PROFILE_VARIABLES.values(), "FASTDDS_BUILTIN_TRANSPORTS"]
    if any(map(environment.get, variables)) or any(map(os.path.exists, _OWN_PROFILE_FILES)):
        return
    environment.update(dict.fromkeys(_PROFILE_VARIABLES.values(), str(SHARED_MEMORY_PROFILE)))
