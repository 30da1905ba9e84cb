"""Files that are derived on first use and kept between runs."""

import logging
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from gaze_reader.storage import atomic_write

_BLOCK_BYTES = 2**18


def cached_file(name: str, make: Callable[[], bytes]) -> Path:
    """A file that holds what `make` returns, which is called unless a sound copy is kept.

    The checksum goes in the file's name: a network with damaged weights would still load.
    """
    folder = user_cache_path("gaze_reader")
    if kept := _sound_copy(folder, Path(name)):
        return kept
    make = cache(make)
    if folder not in _substitutes:
        make()
        try:
            return _store(folder, Path(name), make())
        except OSError as error:
            logging.getLogger(__name__).warning(
                "the cache %s is unusable (%s), so every start is slow; "
                "set XDG_CACHE_HOME to a folder that can be written",
                folder,
                error.strerror,
            )
            _substitutes[folder] = tempfile.TemporaryDirectory(prefix="gaze_reader-")
    folder = Path(_substitutes[folder].name)
    return _sound_copy(folder, Path(name)) or _store(folder, Path(name), make())


_substitutes: dict[Path, "tempfile.TemporaryDirectory[str]"] = {}


def _named(name: Path, checksum: int) -> str:
    return f"{name.stem}.{checksum:08x}{name.suffix}"


def _sound_copy(folder: Path, name: Path) -> Path | None:
    with suppress(OSError):
        for path in folder.glob(f"{name.stem}.????????{name.suffix}"):
            checksum = 0
            with path.open("rb") as file:
                while block := file.read(_BLOCK_BYTES):
                    checksum = zlib.crc32(block, checksum)
            if path.name == _named(name, checksum):
                return path
            path.unlink()
    return None


def _store(folder: Path, name: Path, content: bytes) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / _named(name, zlib.crc32(content))
    with atomic_write(path) as file:
        file.write(content)
    return path
