"""Each robot gets its own limits from a profile, or a refusal that names the cause."""

import subprocess
import sys

import pytest
import yaml
from gaze_reader.cli.main import main
from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.config import load_config
from gaze_reader.ros.parameter_file import read_blocks, values_for
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ros_bags import card, write_bag


def block(name, parameters):
    return f"{name}:\n  ros__parameters: {{{parameters}}}\n"


NARROW, ENGLISH = "head.pan_max: 0.3", block("/**", "language: en")
TWO_ROBOTS = block("/small/gaze_head", NARROW) + block("/big/gaze_head", "head.pan_max: 2.5")


@pytest.fixture
def profile(tmp_path):
    def write(text):
        (tmp_path / "robot.yaml").write_text(text)
        return str(tmp_path / "robot.yaml")

    return write


@pytest.mark.parametrize(
    ("text", "namespace", "node", "limit"),
    [
        (TWO_ROBOTS, "/small", "gaze_head", 0.3),
        (TWO_ROBOTS, "big", "gaze_head", 2.5),
        (TWO_ROBOTS, "/small", "gaze_reader", 0.3),
        (block("/**/gaze_reader", NARROW), "/a/b", "gaze_head", 0.3),
        (block("/**", NARROW) + block("/big/**", "head.pan_max: 2"), "/small", "gaze_head", 0.3),
        (block("/**", NARROW) + block("gaze_reader", "head.pan_max: 2"), "/", "gaze_head", 0.3),
        (block("left", NARROW) + block("right", "head.pan_max: 2"), "/", "left", 0.3),
        (ENGLISH + block("gaze_sim", NARROW), "/", "gaze_head", None),
        (ENGLISH + TWO_ROBOTS + block("/plain/**", ""), "/plain", "gaze_head", None),
        (block("/**", NARROW) + block("speech", "language: it"), "/", "gaze_head", 0.3),
        (block("/a/**", f"<<: &x {{{NARROW}}}") + block("/b/**", "<<: *x"), "/b", "gaze_sim", 0.3),
        (block("/small/gaze_head", NARROW) + block("/lidar/**", "hz: 1"), None, "gaze_sim", 0.3),
    ],
)
def test_a_node_gets_the_limit_of_its_own_robot(profile, text, namespace, node, limit):
    assert load_config(profile(text), namespace, node).get("head.pan_max") == limit


@pytest.mark.parametrize(
    ("text", "namespace", "cause"),
    [
        ("", "/", "robot.yaml: it is empty"),
        ("# later\n", "/", "it is empty"),
        (
            "head: {pan_max: 0.3}\nhead: {tilt_sign: 1}",
            "/",
            "head is on line 1 and again on line 2",
        ),
        (block("/**", NARROW) + ENGLISH, "/", r"/\*\* is on line 1 and again on line 3"),
        ("head: {pan_max: 0.3}\nhead.pan_max: 2", "/", "head.pan_max is set twice"),
        (ENGLISH + block("gaze_head_node", NARROW), "/", "gaze_head_node .* mean gaze_head"),
        (ENGLISH + block("gaze_head_node", NARROW), None, "gaze_head_node .* mean gaze_head"),
        (ENGLISH + block("/small", NARROW), "/small", "/small is no node of ours"),
        (ENGLISH + block("/gaze_*", NARROW), "/", "no ROS node name"),
        (TWO_ROBOTS, "/", "/small/gaze_head does not match /gaze_head"),
        (ENGLISH + TWO_ROBOTS, "/smal", "does not match /smal/gaze_head"),
        (block("/**", "head.pan_max: 2") + block("gaze_head", NARROW), "/a", "does not match /a/"),
        (TWO_ROBOTS, None, "/big, /small; choose one with --namespace"),
        ("[" * 5000, "/", "not valid YAML"),
    ],
)
def test_a_profile_that_would_lose_a_limit_is_refused(profile, text, namespace, cause):
    with pytest.raises(GazeReaderError, match=cause):
        load_config(profile(text), namespace, "gaze_head")


def test_a_file_that_expands_without_bound_is_refused(profile):
    rows = [
        f"k{n + 1}: &k{n + 1} {{{', '.join(f'{i}: *k{n}' for i in range(50))}}}" for n in range(6)
    ]
    with pytest.raises(GazeReaderError, match="over 100,000 values"):
        load_config(profile("\n".join(["k0: &k0 1", *rows])))


PATTERNS = st.tuples(
    st.lists(st.sampled_from(["a", "b", "*", "**"]), max_size=2),
    st.sampled_from(["gaze_head", "a", "*", "**"]),
    st.sampled_from(["/", "", "nested"]),
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(PATTERNS, min_size=1, max_size=8), st.sampled_from(["/", "/a", "/a/b"]))
def test_blocks_match_as_they_do_for_rclpy(tmp_path, patterns, namespace):
    rclpy = pytest.importorskip("rclpy")
    document, path = {}, tmp_path / "robot.yaml"
    for index, (parts, name, style) in enumerate(patterns):
        branch = document
        for key in [*parts, name] if style == "nested" else [style + "/".join([*parts, name])]:
            # rcl garbles a key that is both a node and a namespace.
            branch = branch if "ros__parameters" in branch else branch.setdefault(key, {})
        if not branch:
            branch["ros__parameters"] = {"last": index, "own": {f"n{index}": index}}
    path.write_text(yaml.safe_dump(document, sort_keys=False))
    context = rclpy.Context()
    rclpy.init(args=["test", "--ros-args", "--params-file", str(path)], context=context)
    node = rclpy.create_node("gaze_head", namespace=namespace, context=context)
    from_ros = {name: given.value for name, given in node._parameter_overrides.items()}
    name = node.get_fully_qualified_name()
    node.destroy_node()
    context.shutdown()
    assert values_for(read_blocks(path, strict=False), name) == from_ros


def test_head_nodes_that_share_a_file_keep_their_own_limits(profile):
    pytest.importorskip("rclpy")
    from gaze_reader.ros.head_node import HeadNode
    from gaze_reader.ros.process import Process

    with Process(["--ros-args", "-p", f"config:={profile(TWO_ROBOTS)}"]) as process:
        heads = [process.create(HeadNode, namespace=name).head for name in ("small", "big")]
    assert [head.pan_max for head in heads] == [0.3, 2.5]


@pytest.mark.parametrize(
    ("how", "text", "cause"),
    [
        ("--params-file {}", block("gaze_head", NARROW), "not for /small/gaze_head"),
        ("--params-file {}", block("/small/gaze_reader", NARROW), "not for /small/gaze_head"),
        ("-p config:={}", block("/small/**", "") + block("/smal/**", NARROW), "set for /smal/"),
    ],
)
def test_the_head_does_not_start_without_a_limit_that_its_files_hold(
    profile, pytestconfig, how, text, cause
):
    pytest.importorskip("rclpy")
    command = [sys.executable, pytestconfig.rootpath / "scripts" / "head", "--ros-args"]
    command += ["-r", "__ns:=/small", *(word.format(profile(text)) for word in how.split())]
    head = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert head.returncode == 2 and cause in head.stderr


def test_replay_takes_the_blocks_of_the_robot_that_is_named(profile, tmp_path, capsys):
    bag = write_bag(tmp_path / "bag", [card("Mind the gap")] * 10)
    config = profile(block("/a/**", "language: en") + block("/b/**", "language: xx"))
    command = ["replay", str(bag), "--config", config]
    assert main(command) == 2 and "--namespace" in capsys.readouterr().err
    assert main([*command, "--namespace", "b"]) == 2 and "xx" in capsys.readouterr().err
    assert main([*command, "--namespace", "a"]) == 0
    assert capsys.readouterr().out == "Mind the gap\n"


def test_demo_simulates_the_robot_of_a_profile_with_a_namespace(profile, tmp_path):
    pytest.importorskip("rclpy")
    config = profile(block("/small/**", "sim.text: Small robot"))
    command = [sys.executable, "-m", "gaze_reader", "demo", "--config", config]
    demo = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert demo.stdout == "Small robot\n", demo.stderr
