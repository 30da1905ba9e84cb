import json
import os
import subprocess
import sys

import cv2
import pytest
from gaze_reader.cli.main import main
from gaze_reader.reading.events import Word
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.expectation import differences
from gaze_reader.ros.recording import Recorder
from gaze_reader.ros.replay import Replay
from ros_bags import START, card, write_bag

FIRST, SECOND = "Platform nine", "Mind the gap"


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_bag(
        tmp_path_factory.mktemp("bags") / "two", [card(FIRST)] * 12 + [card(SECOND)] * 12
    )


def replayed(capsys, *arguments):
    status = main(["replay", *map(str, arguments)])
    return (status, *capsys.readouterr())


def test_each_card_is_read_once_and_the_same_every_time(bag, tmp_path, capsys):
    assert replayed(capsys, bag, "--annotate", tmp_path / "seen.mp4") == (
        0,
        f"{FIRST}\n{SECOND}\n",
        "",
    )
    assert cv2.VideoCapture(str(tmp_path / "seen.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 20
    assert replayed(capsys, bag, "--json") == replayed(capsys, bag, "--json")


def test_a_head_that_cannot_respond_is_not_waited_for(tmp_path, capsys):
    cut_off = card("The line is far too long for this camera to see the whole of it\nbut not this")
    bag = write_bag(
        tmp_path / "bag", [cut_off] * 3, storage="sqlite3", encoding="yuyv", joints=True
    )
    status, printed, _ = replayed(capsys, bag)
    assert (
        status == 0 and printed.startswith("The line is far") and printed.endswith("but not this\n")
    )


def test_expect_takes_text_or_records_and_shows_a_difference(bag, tmp_path, capsys):
    expected = tmp_path / "expected"
    expected.write_text(replayed(capsys, bag, "--json")[1])
    assert replayed(capsys, bag, "--expect", expected)[0] == 0
    expected.write_bytes(b"\xef\xbb\xbfPlatform ten\r\n\r\nMind the gap\r\n")
    status, _, errors = replayed(capsys, bag, "--expect", expected)
    assert status == 1 and 'word 2, after "Platform": expected "ten", read "nine"' in errors


def test_missing_and_extra_words_are_told():
    assert list(differences(["a", "b"], ["b", "c"])) == [
        'word 1: expected "a", read nothing',
        'word 3, after "a b": expected nothing, read "c"',
    ]


def test_a_truncated_bag_is_read_as_far_as_it_goes(bag, tmp_path, capsys):
    whole = next(bag.glob("*.mcap")).read_bytes()
    (tmp_path / "cut.mcap").write_bytes(whole[: len(whole) // 3])
    status, printed, errors = replayed(capsys, tmp_path / "cut.mcap")
    assert (status, printed) == (0, f"{FIRST}\n") and "truncated" in errors


def test_blocks_are_stamped_on_the_bags_clock_and_marked_when_gone(tmp_path, capsys):
    bag = write_bag(tmp_path / "bag", [card(" ")] * 10 + [card(FIRST)] * 10 + [card(" ")] * 25)
    assert replayed(capsys, bag, "--blocks") == (0, f"{FIRST}\n\n[gone]\n{FIRST}\n\n", "")
    blocks, words = (
        [json.loads(line) for line in replayed(capsys, bag, "--json", *flag)[1].splitlines()]
        for flag in (["--blocks"], [])
    )
    assert [(b["id"], b["revision"], b["state"]) for b in blocks] == [
        (0, 0, "read"),
        (0, 1, "gone"),
    ]
    assert words and all(1 <= each["stamp"] - START / 1e9 < 2 for each in blocks + words)

    expected = tmp_path / "expected"
    for options in ([], ["--blocks"], ["--blocks", "--json"]):
        expected.write_text(replayed(capsys, bag, *options)[1])
        assert replayed(capsys, bag, "--blocks", "--expect", expected)[0] == 0
    expected.write_text(f"[unreadable]\n{FIRST}\n\n[gone]\n{FIRST}\n")
    status, _, errors = replayed(capsys, bag, "--blocks", "--expect", expected)
    assert status == 1 and 'expected "[unreadable]"' in errors


@pytest.mark.parametrize("action", ["forget", "stop"])
@pytest.mark.parametrize("recorded_by", ["this loop", "another loop", "release 0.1.0"])
def test_a_recording_is_cut_short_only_by_the_loop_that_made_it(bag, tmp_path, action, recorded_by):
    with Bag(bag) as source:
        images, replay, frames = list(source.entries(source.topics)), Replay(source), 0
        for news in replay:
            frames += hasattr(news, "image")
            if isinstance(news, Word):
                break
    note = {action: replay.intake.event_count}
    if recorded_by != "release 0.1.0":
        note |= {"busy": True, "checksum": replay.intake.checksum + (recorded_by != "this loop")}
    with Recorder(tmp_path / "bag") as recorder:
        recorder.note(START - 1, parameters={"fixed_camera": True})
        for image in images[:frames]:
            recorder.write(image)
        recorder.note(images[frames].nanoseconds, **note)
    with Bag(tmp_path / "bag") as recorded:
        words = [news.text for news in Replay(recorded) if isinstance(news, Word)]
    assert words == FIRST.split()[: 1 if recorded_by == "this loop" else None]


def test_stamps_follow_a_recorded_clock_that_was_set_back(bag, tmp_path):
    with Bag(bag) as source, Recorder(tmp_path / "bag") as recorder:
        recorder.note(START - 1, parameters={"fixed_camera": True})
        for index, image in enumerate(source.entries(source.topics)):
            if index == 12:
                recorder.note(image.nanoseconds - 1, clock_lead=100 * 10**9)
            recorder.write(image)
    with Bag(tmp_path / "bag") as recorded:
        stamps = [news.stamp - START / 1e9 for news in Replay(recorded) if isinstance(news, Word)]
    assert stamps == pytest.approx(2 * [0.5] + 3 * [-98.3], abs=0.6)


@pytest.mark.parametrize("restart", [START + 10**10, START - 10**10])
def test_a_recording_goes_on_after_a_cleanup_with_the_new_parameters(bag, tmp_path, restart):
    with Bag(bag) as source:
        images = list(source.entries(source.topics))[:12]
    with Recorder(tmp_path / "bag") as recorder:
        for start, language in ((START, "en"), (restart, "it")):
            recorder.note(start - 1, parameters={"fixed_camera": True, "language": language})
            for image in images:
                recorder.write(image._replace(nanoseconds=image.nanoseconds + start - START))
            recorder.note(start + 2 * 10**9, stop=10**6)
    with Bag(tmp_path / "bag") as recorded:
        replay = Replay(recorded)
        words = [news for news in replay if isinstance(news, Word)]
    assert [word.text for word in words] == 2 * FIRST.split()
    assert words[-1].stamp - words[0].stamp == pytest.approx((restart - START) / 1e9, abs=0.5)
    assert replay.intake.reader.options.language == "it"


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_bag_may_have_any_name(tmp_path, capsys, storage):
    bag = write_bag(tmp_path / "bag", [card(FIRST)] * 3, storage=storage)
    renamed = bag.rename(tmp_path / os.fsdecode(b"12:30 caf\xe9 #1? 50%25"))
    assert replayed(capsys, renamed) == (0, f"{FIRST}\n", "")


def test_without_ros_replay_works_and_the_other_commands_say_how_to_get_it(bag):
    def without_ros(*arguments):
        hide = "import sys; sys.modules['rclpy'] = None; import gaze_reader.__main__"
        return subprocess.run(
            [sys.executable, "-c", hide, *arguments], capture_output=True, text=True
        )

    records = without_ros("replay", bag, "--json").stdout.splitlines()
    assert [json.loads(record)["text"] for record in records] == f"{FIRST} {SECOND}".split()
    for command in ("demo", "run", "calibrate"):
        refused = without_ros(command)
        assert refused.returncode == 2 and 'pip install ".[ros]"' in refused.stderr
