import runpy

import pytest
from gaze_reader.errors import GazeReaderError
from gaze_reader.head.limits import HeadSettings
from gaze_reader.ros.config import GROUPS, build, dump_config, load_config, values_of
from gaze_reader.ros.environment import CONFIG_FOLDER


def loaded(tmp_path, text):
    (tmp_path / "robot.yaml").write_bytes(text.encode())
    return load_config(str(tmp_path / "robot.yaml"))


@pytest.mark.parametrize("path", sorted(CONFIG_FOLDER.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_shipped_configuration_is_valid_and_survives_being_written(path, tmp_path):
    groups = [build(group, load_config(path.stem)) for group in GROUPS]
    again = loaded(tmp_path, dump_config(values_of(*groups)))
    assert [build(group, again) for group in GROUPS] == groups


def test_the_generic_profile_shows_the_defaults():
    assert (
        build(HeadSettings, load_config("ros2_control") | {"head.command_topic": ""})
        == HeadSettings()
    )


@pytest.mark.parametrize(
    "text",
    [
        "/**:\n  ros__parameters:\n    head:\n      deadband: 0\n",
        "\ufeff/robot/gaze_head:\r\n  ros__parameters:\r\n    head.deadband: 0.0\r\n",
        "robot:\n  gaze_reader:\n    ros__parameters: {head.deadband: 0e0}\n"
        "lidar:\n  ros__parameters: {hz: 1}",
        "head: {deadband: 0}",
    ],
)
def test_files_as_people_write_them_mean_the_same(tmp_path, text):
    assert loaded(tmp_path, text) == {"head.deadband": 0.0}


def test_a_written_file_says_its_format_and_a_later_format_is_refused(tmp_path):
    later = dump_config({"language": "it"}).replace("format_version: 1", "format_version: 2")
    (tmp_path / "head.yaml").write_text(later)
    with pytest.raises(GazeReaderError, match="format_version is 2"):
        load_config(str(tmp_path / "head.yaml"))


def test_later_files_win():
    assert load_config("tiago, fixed_camera")["head.command"] == "none"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("head: {pan_maxx: 1}", "head.pan_maxx is not a parameter; did you mean head.pan_max"),
        ("head: {pan_max: wide}", "head.pan_max is 'wide'; it must be a number"),
        ("head: {pan_sign: 0.5}", "a whole number"),
        ("head: {joints: neck}", "must be a list"),
        ("language: no", "language is False; it must be text"),
        ("other:\n  ros__parameters: {a: 1}", "nothing for /\\*\\*"),
        ("- a", "must map"),
        ("a: [", "robot.yaml"),
        ("&a {b: *a}", "nested too deeply"),
    ],
)
def test_a_mistake_in_a_file_is_named(tmp_path, text, cause):
    with pytest.raises(GazeReaderError, match=cause):
        loaded(tmp_path, text)


def test_the_manual_lists_the_parameters_as_they_are_declared(pytestconfig):
    script = runpy.run_path(str(pytestconfig.rootpath / "docs" / "update_nodes.py"))
    page = script["PAGE"].read_text(encoding="utf-8")
    assert page == script["updated"](page), "run: python docs/update_nodes.py"
