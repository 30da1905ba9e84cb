"""Each folder imports only those listed before it, and only ros/ imports ROS."""

import ast
from pathlib import Path

import pytest

import gaze_reader

ROOT = Path(gaze_reader.__file__).parent
LAYERS = """geometry media language networks detection ocr planning head human belief tracking
reading sim view study ros cli""".split()
SHARED = [path.stem for path in ROOT.glob("[!_]*.py")]


def imports(path):
    """Every dotted name that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def is_ros(package):
    return package.startswith(("rcl", "launch", "ament")) or package.endswith(("_msgs", "_srvs"))


def test_every_folder_has_a_place():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("part", SHARED + LAYERS)
def test_imports_point_downwards(part):
    files = [ROOT / f"{part}.py"] if part in SHARED else sorted((ROOT / part).glob("*.py"))
    allowed = SHARED + (LAYERS[: LAYERS.index(part) + 1] if part in LAYERS else [])
    wrong = [
        f"{path.name} imports {'.'.join(name)}"
        for path in files
        for name in imports(path)
        if (name[0] == "gaze_reader" and name[1:] and name[1] not in allowed)
        or (is_ros(name[0]) and part != "ros")
    ]
    assert not wrong
