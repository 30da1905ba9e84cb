"""A run leaves nothing in the user's folders but our own cache."""

import os
import subprocess
import sys

import cv2
import pytest

from gaze_reader.sim.page import render_page

LIBRARY = """
import cv2
from gaze_reader import Reader, Word
print(*(e.text for e in Reader().read_image(cv2.imread("card.png")) if isinstance(e, Word)))
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.mark.parametrize(
    "arguments",
    [["-m", "gaze_reader", "read", "card.png"], ["-c", LIBRARY]],
    ids=["read", "library"],
)
def test_reading_writes_only_to_our_own_cache(home, arguments):
    cv2.imwrite(str(home / "card.png"), render_page("Mind the gap"))
    # A user's variables: onnxruntime's telemetry turns itself off where it sees a CI system's.
    kept = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH")
    variables = {name: os.environ[name] for name in kept if name in os.environ}
    run = subprocess.run(
        [sys.executable, *arguments],
        cwd=home,
        env=variables | {"HOME": str(home), "TMPDIR": str(home)},
        capture_output=True,
        text=True,
    )
    assert run.stdout == "Mind the gap\n", run.stderr
    written = {path.parent for path in home.rglob("*") if path.is_file() and path.stem != "card"}
    assert written == {home / ".cache" / "gaze_reader"}
