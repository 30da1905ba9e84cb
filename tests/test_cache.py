import subprocess
import sys

import pytest

from gaze_reader.cache import cached_file

CONTENT = bytes(range(256)) * 2000


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "gaze_reader"


def never():
    raise AssertionError("made again")


@pytest.mark.parametrize(
    "damaged", [b"", CONTENT[:-1], CONTENT[:300_000] + b"!" + CONTENT[300_001:]], ids=len
)
def test_a_file_is_made_once_and_again_if_it_is_damaged(folder, damaged):
    path = cached_file("net.onnx", lambda: CONTENT)
    assert cached_file("net.onnx", never) == path and path.parent == folder
    path.write_bytes(damaged)
    assert cached_file("net.onnx", lambda: CONTENT).read_bytes() == CONTENT
    assert len(list(folder.iterdir())) == 1


def test_an_unusable_folder_costs_one_warning(folder, caplog):
    folder.write_text("a file in its place")
    for name in ("net.onnx", "words.npz"):
        assert cached_file(name, lambda: CONTENT).read_bytes() == CONTENT
        assert cached_file(name, never).read_bytes() == CONTENT
    assert len(caplog.records) == 1 and str(folder) in caplog.text


def test_damaged_compiled_code_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "program.py").write_text(
        "from gaze_reader.language.compilation import compiled\n"
        "@compiled()\n"
        "def double(x): return 2 * x\n"
        "print(double(21), len(double.stats.cache_hits))"
    )

    def run():
        return subprocess.check_output([sys.executable, tmp_path / "program.py"]).split()

    assert run() == [b"42", b"0"]
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert (run(), run()) == ([b"42", b"0"], [b"42", b"1"])
