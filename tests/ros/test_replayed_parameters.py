"""What the launch files need, as far as it can be tested without `ros2 launch`."""

import ast
import json
import subprocess
import sys

from gaze_reader.ros import environment

PACKAGE = environment.CONFIG_FOLDER.parent


def printed(*arguments):
    command = [sys.executable, "-m", "gaze_reader.ros.replayed_parameters", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_configuration_overrides_what_a_bag_recorded(pytestconfig, tmp_path):
    (tmp_path / "robot.yaml").write_text("/a/**: {ros__parameters: {language: it}}")
    bag = pytestconfig.rootpath / "tests" / "stored" / "0.1.0" / "bag"
    values = json.loads(printed(bag, tmp_path / "robot.yaml", "a").stdout)
    assert values["head.pan_joint"] == "head_1_joint" and "language" not in values
    refused = printed(bag, tmp_path / "robot.yaml", "b")
    assert refused.returncode and "Traceback" not in refused.stderr and "/a/**" in refused.stderr


def test_the_launch_files_import_nothing_that_the_systems_python_lacks(pytestconfig):
    ours = set()
    for path in [*pytestconfig.rootpath.glob("launch/*.py"), PACKAGE / "ros" / "launching.py"]:
        imports = (
            n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)
        )
        ours |= {node.module for node in imports if node.module.startswith("gaze_reader")}
    code = f"import {', '.join(ours - {'gaze_reader.ros.launching'})}"
    # -S leaves out every site-packages folder.
    assert subprocess.run([sys.executable, "-S", "-c", code], cwd=PACKAGE.parent).returncode == 0
