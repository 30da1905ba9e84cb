"""The wide poster with the reader on a second host, 50 ms away, and who can see the images.

The hosts are two network namespaces that reach nothing but each other. Needs root, and Debian's
iproute2, vde-switch and vde-wirefilter.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory

from ros_harness import GAZE_READER, POSTER, node, share_in_order
from scoring import print_header, print_row

DELAY_MS = 50
ROBOT, DESK = f"gaze_robot_{os.getpid()}", f"gaze_desk_{os.getpid()}"
LINKS = {ROBOT: ("wire0", "10.77.0.1"), DESK: ("wire1", "10.77.0.2")}
LIST_IMAGE_TOPICS = """
import rclpy, time
from gaze_reader.ros.topics import published_topics
rclpy.init()
node = rclpy.create_node("neighbour")
time.sleep(15)
print(published_topics(node, "sensor_msgs/msg/Image"))
"""


def ip(*arguments):
    return subprocess.run(["ip", *arguments], check=True, stdout=PIPE, text=True).stdout


def start(stack, host, command, peers="", **options):
    """Each host has a /dev/shm of its own, so that nothing can go round the wire."""
    alone = [
        "ip",
        "netns",
        "exec",
        host,
        "sh",
        "-c",
        'mount -t tmpfs none /dev/shm && exec "$@"',
        "sh",
    ]
    environment = os.environ | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        "ROS_STATIC_PEERS": peers,
    }
    process = stack.enter_context(
        subprocess.Popen([*alone, *command], env=environment, text=True, **options)
    )
    stack.callback(process.kill)
    return process


@contextmanager
def two_hosts():
    with ExitStack() as stack:
        switch = f"{stack.enter_context(TemporaryDirectory())}/switch"
        for host, (link, _) in LINKS.items():
            ip("netns", "add", host)
            stack.callback(ip, "netns", "delete", host)
            ip("-n", ROBOT, "tuntap", "add", link, "mode", "tap")
        quiet = {"stdin": PIPE, "stdout": DEVNULL}
        start(stack, ROBOT, ["vde_switch", "--hub", "--tap", "wire0", "--sock", switch], **quiet)
        time.sleep(2)
        start(
            stack,
            ROBOT,
            ["wirefilter", "-v", f"{switch}:tap://wire1", "-d", str(DELAY_MS)],
            **quiet,
        )
        time.sleep(2)
        ip("-n", ROBOT, "link", "set", "wire1", "netns", DESK)
        for host, (link, address) in LINKS.items():
            ip("-n", host, "address", "add", f"{address}/24", "dev", link)
            ip("-n", host, "link", "set", "lo", "up")
            ip("-n", host, "link", "set", link, "up")
            ip("-n", host, "route", "add", "224.0.0.0/4", "dev", link)
        yield


def read_from_the_desk():
    with ExitStack() as stack:
        world = [
            "--ros-args",
            "-p",
            f"sim.text:={json.dumps(POSTER)}",
            "-p",
            "sim.span:=2",
            "-p",
            "sim.rate:=15",
        ]
        start(stack, ROBOT, [*node("sim_head"), "--network", *world])
        command = [
            *GAZE_READER,
            "run",
            "--once",
            "--ros-args",
            "-p",
            "camera.transport:=compressed",
        ]
        words = start(stack, DESK, command, stdout=PIPE).communicate(timeout=180)[0].split()
    (link,) = json.loads(ip("-n", DESK, "-json", "-statistics", "link", "show", "wire1"))
    return (
        f"{share_in_order(words, POSTER):.0%}, over {link['stats64']['rx']['bytes'] / 1e6:.0f} MB"
    )


def images_seen_from_the_desk(command):
    with ExitStack() as stack:
        start(stack, ROBOT, command, stdout=DEVNULL, stderr=DEVNULL)
        neighbour = start(
            stack, DESK, [sys.executable, "-c", LIST_IMAGE_TOPICS], LINKS[ROBOT][1], stdout=PIPE
        )
        return neighbour.communicate(timeout=90)[0].strip()


def rows():
    yield f"Words right and in order, compressed, {DELAY_MS} ms each way", read_from_the_desk()
    for name, command in {
        "sim_head": node("sim_head"),
        "sim_head --network": [*node("sim_head"), "--network"],
    }.items():
        yield (
            f"Image topics of `{name}` that a static peer sees",
            images_seen_from_the_desk(command),
        )


if __name__ == "__main__":
    with two_hosts():
        print_header("On two hosts", "Result")
        for row in rows():
            print_row(*row)
