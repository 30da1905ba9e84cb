"""The reader on a stream that it cannot steer."""

from functools import partial

import cv2
import numpy as np
import pytest
from streams import (
    MOTIONS,
    card,
    clutter,
    filmed,
    fresh_reader,
    held,
    in_a_hand,
    lines_of,
    watch,
    words_of,
    write_video,
)

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame

TEXT = "Visitors must sign the book\nbefore entering this garden\nand close every gate"
OTHER = "Fresh bread baked daily\nfrom seven until noon"
CARD, OTHER_CARD = card(TEXT, 22), card(OTHER, 22)
SHOWN, OTHER_SHOWN = held(CARD), held(OTHER_CARD)


@pytest.mark.parametrize("motion", MOTIONS)
def test_each_word_comes_once_and_in_order_from_a_card_that(motion):
    assert words_of(watch(filmed(partial(MOTIONS[motion], CARD), 3))) == TEXT.split()


def test_text_that_never_stops_arriving_is_not_waited_for_without_end():
    banner = card("The next train to Leeds leaves from platform four at noon\n", 22)
    frames = filmed(lambda t: held(banner, 600 - 50 * t), 8)
    assert words_of(watch(frames, fresh_reader()))[:2] == ["The", "next"]


def test_frames_too_dim_to_read_singly_are_read_together():
    frames = list(filmed(lambda t: SHOWN, 3, brightness=0.04, noise=6.0))
    assert words_of(fresh_reader().read_image(frames[0].image)) != TEXT.split()
    assert words_of(watch(frames)) == TEXT.split()


def test_nothing_is_read_from_the_middle_of_a_fade():
    def fade(time):
        share = float(np.clip(time - 0.5, 0, 1))
        return cv2.addWeighted(SHOWN, 1 - share, OTHER_SHOWN, share, 0)

    assert lines_of(watch(filmed(fade, 2.5))) == [*TEXT.splitlines(), *OTHER.splitlines()]


def test_only_the_line_that_changed_is_read_again():
    signs = [held(card(f"Please wait here\nTicket {n}\nThank you", 28)) for n in (41, 42)]
    lines = lines_of(watch(filmed(lambda t: signs[int(t)], 2)))
    assert lines == ["Please wait here", "Ticket 41", "Thank you", "Ticket 42"]


@pytest.mark.parametrize("seed", range(3))
def test_a_room_with_no_text_gives_no_words(seed):
    room = clutter(seed)
    assert words_of(watch(filmed(lambda t: np.roll(room, round(60 * t), 1), 1.5))) == []


def test_a_resting_reader_looks_only_at_previews():
    reader = fresh_reader(fixed_camera=True)
    assert words_of(reader.step(Frame(SHOWN, 0.0))) == TEXT.split()
    small = cv2.resize(
        cv2.cvtColor(SHOWN, cv2.COLOR_BGR2GRAY), (320, 240), interpolation=cv2.INTER_AREA
    )
    frames = (Frame(pytest.fail, n / 30, preview=lambda: small) for n in range(1, 150))
    assert watch(frames, reader) == []


def test_the_scene_is_read_again_after_forgetting_or_a_rewind():
    reader = fresh_reader(fixed_camera=True)
    assert words_of(reader.step(Frame(SHOWN, 10.0))) == TEXT.split()
    reader.forget()
    assert words_of(reader.step(Frame(SHOWN, 10.1))) == TEXT.split()
    assert words_of(reader.step(Frame(SHOWN, 0.0))) == TEXT.split()


def test_a_camera_may_change_its_resolution():
    larger = cv2.resize(OTHER_SHOWN, (960, 720))
    frames = (Frame(SHOWN if n < 10 else larger, n / 30) for n in range(30))
    assert words_of(watch(frames)) == f"{TEXT} {OTHER}".split()


def test_a_video_is_read_to_its_last_frame_with_no_head(tmp_path):
    frames = [*(in_a_hand(CARD, n / 30) for n in range(30)), OTHER_SHOWN]
    reader = fresh_reader()
    events = reader.read_video(write_video(tmp_path / "cards.avi", frames))
    assert words_of(events) == f"{TEXT} {OTHER}".split()
    assert not reader.settings.fixed_camera


@pytest.mark.parametrize(("name", "text"), [("empty.mp4", ""), ("notes.txt", "Buy milk\n" * 500)])
def test_a_file_that_is_no_video_is_named(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(GazeReaderError, match=name):
        list(fresh_reader().read_video(tmp_path / name))
