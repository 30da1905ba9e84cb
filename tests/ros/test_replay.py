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


def test_a_recording_repeats_where_the_scene_was_forgotten_and_where_it_stopped(bag, tmp_path):
    with Bag(bag) as source:
        images = list(source.entries(source.topics))[:12]
        events = [news for news in Replay(source) if not hasattr(news, "image")]
    first_word = next(count for count, event in enumerate(events, 1) if isinstance(event, Word))
    with Recorder(tmp_path / "bag") as recorder:
        recorder.note(START - 1, parameters={"fixed_camera": True})
        recorder.write(images[0])
        recorder.note(images[0].nanoseconds + 1, forget=0)
        for image in images[1:]:
            recorder.write(image)
        recorder.note(images[-1].nanoseconds + 1, forget=10**6)
        recorder.write(images[0]._replace(nanoseconds=START + 10**10))
        recorder.note(START + 10**10 + 1, stop=first_word)
    with Bag(tmp_path / "bag") as recorded:
        assert [news.text for news in Replay(recorded) if isinstance(news, Word)] == FIRST.split()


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
        assert [news.text for news in replay if isinstance(news, Word)] == 2 * FIRST.split()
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
