import subprocess
import sys

import pytest

from gaze_reader.storage import atomic_write

KILLED_WHILE_WRITING = """
import os, pathlib, signal, sys
from gaze_reader.storage import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])) as file:
    file.write(b"half")
    file.flush()
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_a_kill_while_saving_leaves_the_old_file(tmp_path):
    path = tmp_path / "model"
    path.write_bytes(b"old")
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, path]).returncode == -9
    assert path.read_bytes() == b"old"


def test_an_error_while_saving_leaves_nothing_behind(tmp_path):
    with pytest.raises(ZeroDivisionError), atomic_write(tmp_path / "model") as file:
        file.write(bytes(1 // 0))
    assert not list(tmp_path.iterdir())
