"""What must be settled before rclpy starts: that it exists, its transport, reach and memory."""

import ctypes
import gc
import os
import platform
from collections.abc import MutableMapping
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from gaze_reader.errors import GazeReaderError

CONFIG_FOLDER = Path(__file__).parent.parent / "config"
SHARED_MEMORY_PROFILE = CONFIG_FOLDER / "shared_memory.xml"
LOOPBACK_PROFILE = CONFIG_FOLDER / "loopback.xml"
# The major versions of their rclpy.
_HUMBLE, _KILTED = 3, 9
# Up to Jazzy, and from Kilted, which warns about the first.
_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_OWN_PROFILE_FILES = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")
# M_TOP_PAD keeps a thread's spare heap, and M_MMAP_THRESHOLD keeps frames on the heap.
_MALLOC_OPTIONS = {-2: 64 << 20, -3: 32 << 20}

# Keeps a process out of sight of other machines. A sourced ROS 2 sets the range to SUBNET itself,
# so finding that value is no sign that the user chose it.
THIS_MACHINE_ONLY = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    "ROS_STATIC_PEERS": "",
    "ROS_DISCOVERY_SERVER": "",
}
# All that Humble has. On Jazzy it forces the range to LOCALHOST, which listens on every interface.
_LOCALHOST_ONLY = "ROS_LOCALHOST_ONLY"
_NETWORK_VARIABLES = (
    _LOCALHOST_ONLY,
    "CYCLONEDDS_URI",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "ROS2_EASY_MODE",
)


def require_ros() -> None:
    if find_spec("rclpy") is None:
        raise GazeReaderError(
            "this command needs ROS 2. Source your ROS 2 installation, or, in a clone of "
            'gaze_reader on Linux x86_64, run: pip install ".[ros]"'
        )


def use_shared_memory(environment: MutableMapping[str, str] = os.environ) -> None:
    """Name a shipped Fast DDS profile, unless other transports have been chosen already."""
    chosen = _chosen_transports(environment)
    if _rclpy_release() <= _HUMBLE and environment.get(_LOCALHOST_ONLY) == "1":
        # That only adds a transport to the profile's, so the profile's must be on loopback too.
        if all(Path(name).name == SHARED_MEMORY_PROFILE.name for name in chosen):
            _name_profile(environment, LOOPBACK_PROFILE)
    elif not chosen:
        _name_profile(environment, SHARED_MEMORY_PROFILE)


def reuse_frame_memory() -> None:
    """Left to itself, glibc may hand a frame's buffers back to the kernel after every frame.

    At 1080p, mapping them again nearly doubles what a resting reader costs.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def return_freed_memory() -> None:
    """Give a dropped reader's networks and word lists back to the system.

    They hang from reference cycles so old that Python may never look at them again, and glibc
    keeps the gaps that they leave in its heap.
    """
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def keep_on_this_machine(environment: MutableMapping[str, str] = os.environ) -> None:
    """Hide this process from other hosts, whatever network settings it was started with.

    LOCALHOST discovery still answers a host that names this one as a static peer, so Fast DDS is
    bound to loopback.
    """
    from rclpy.utilities import get_rmw_implementation_identifier

    for name in _NETWORK_VARIABLES:
        environment.pop(name, None)
    environment.update(THIS_MACHINE_ONLY)
    if _rclpy_release() <= _HUMBLE:
        environment[_LOCALHOST_ONLY] = "1"
    if "fastrtps" in get_rmw_implementation_identifier():
        _name_profile(environment, LOOPBACK_PROFILE)
        environment["SKIP_DEFAULT_XML_FILE"] = "1"
        # Any other range would add a transport on every interface.
        environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"


def _rclpy_release() -> int:
    return int(version("rclpy").partition(".")[0])


def _name_profile(environment: MutableMapping[str, str], profile: Path) -> None:
    old_name, new_name = _PROFILE_VARIABLES
    if old_name in environment or _rclpy_release() < _KILTED:
        environment[old_name] = str(profile)
    environment[new_name] = str(profile)


def _chosen_transports(environment: MutableMapping[str, str]) -> set[str]:
    named = (
        environment.get(name, "") for name in (*_PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS")
    )
    return {*filter(None, named), *filter(os.path.exists, _OWN_PROFILE_FILES)}
