"""What the reader says of each piece of text: its block, its revisions, and its end."""

import cv2
import numpy as np
import pytest
from stills import collage
from streams import POSTER, Robot, card, filmed, fresh_reader, held, lines_of, watch, words_of

from gaze_reader.reading.events import TextBlock
from gaze_reader.sim.page import PAPER, PASSAGE, render_page

WALL = np.full((480, 640, 3), PAPER, np.uint8)
HAND = (120, 150, 200)
# A text, what a cut leaves of it, and how many pixels more it takes.
CUTS = [
    ("LARGO ARGENTINA", "RGO ARGENTINA", -2),
    ("LARGO ARGENTINA", "RGO ARGENTINA", 6),
    ("unlocked door", "locked door", 3),
    ("1250 euros", "250 euros", 3),
]


def blocks_of(events):
    return [event for event in events if isinstance(event, TextBlock)]


def history(events):
    return [(block.id, block.revision, block.state, block.text) for block in blocks_of(events)]


def signs(*pieces):
    return cv2.cvtColor(collage(640, 480, *pieces), cv2.COLOR_GRAY2BGR)


def shown(*pictures, seconds=1.0):
    """A fixed camera's frames of each picture in turn."""
    return filmed(lambda t: pictures[int(t / seconds)], seconds * len(pictures))


def printed(text, size=40):
    """Cropped to its ink at the left and the right."""
    page = render_page(text, size)
    columns = np.flatnonzero(page.min(axis=0) < 128)
    return page[:, columns[0] : columns[-1] + 1]


def on_the_wall(piece, left):
    wide = np.full((480, 1920, 3), PAPER, np.uint8)
    wide[140 : 140 + piece.shape[0], 640 + left : 640 + left + piece.shape[1]] = piece[..., None]
    return wide[:, 640:1280].copy()


def width_of(text):
    return printed(text).shape[1]


def test_a_later_sharper_view_corrects_an_early_one():
    sharp = held(card("Gate B38 Zorblat", 28), room=WALL)
    reader = fresh_reader(fixed_camera=True)
    first, last = blocks_of(watch(shown(cv2.GaussianBlur(sharp, (0, 0), 4), sharp), reader))
    assert first.state == "read" and first.text != "Gate B38 Zorblat"
    assert (last.id, last.state, last.text) == (first.id, "read", "Gate B38 Zorblat")
    assert last.revision > first.revision and last.confidence > first.confidence
    assert reader.blocks() == [last]


@pytest.mark.parametrize("text", ["Room 3868", "Gate B38 Zorblat"])
@pytest.mark.parametrize("zoom", [0.2, 0.25, 0.3])
def test_a_sign_first_seen_from_afar_ends_as_one_right_block_when_it_is_near(text, zoom):
    sign, reader = card(text, 28), fresh_reader(fixed_camera=True)
    frames = filmed(lambda t: held(sign, zoom=min(zoom * 3 ** max(t - 1, 0), 1), room=WALL), 3.5)
    first, *_ = blocks_of(watch(frames, reader))
    assert [(b.id, b.state, b.text) for b in reader.blocks()] == [(first.id, "read", text)]


@pytest.mark.parametrize(("text", "rest", "more"), CUTS)
def test_a_word_that_the_frame_cuts_is_not_given(text, rest, more):
    picture = on_the_wall(printed(text), width_of(rest) - width_of(text) - more)
    assert words_of(watch(shown(picture))) == text.split()[1:]


@pytest.mark.parametrize(("text", "rest", "more"), CUTS)
def test_a_word_that_a_hand_cuts_is_not_given(text, rest, more):
    picture = on_the_wall(printed(text), 150)
    edge = 150 + width_of(text) - width_of(rest) + more
    cv2.ellipse(picture, (edge - 70, 240), (70, 160), 0, 0, 360, HAND, cv2.FILLED)
    assert words_of(watch(shown(picture))) == text.split()[1:]


def test_a_cut_word_is_given_once_the_hand_has_gone():
    whole = on_the_wall(printed("LARGO ARGENTINA"), 150)
    covered = cv2.ellipse(whole.copy(), (130, 240), (70, 160), 0, 0, 360, HAND, cv2.FILLED)
    reader = fresh_reader(fixed_camera=True)
    assert set(words_of(watch(shown(covered, whole), reader))) == {"LARGO", "ARGENTINA"}
    assert [(block.state, block.text) for block in reader.blocks()] == [("read", "LARGO ARGENTINA")]


@pytest.mark.parametrize(
    ("text", "gap"),
    # No lexicon vouches for a number, so its gap must be wider than those between digits.
    [("LARGO ARGENTINA", 6), ("LARGO ARGENTINA", 14), ("Meeting room 214", 10)],
)
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_whole_word_near_the_edge_is_not_withheld(text, gap, side):
    left = gap if side == "left" else 640 - gap - width_of(text)
    assert words_of(watch(shown(on_the_wall(printed(text), left)))) == text.split()


def test_signs_that_stand_apart_are_separate_blocks():
    picture = signs(("Fire exit\nKeep clear", 30, 100, 28), ("Staff only", 420, 100, 28))
    reader = fresh_reader(fixed_camera=True)
    assert lines_of(watch(shown(picture), reader)) == ["Fire exit", "Keep clear", "Staff only"]
    left, right = reader.blocks()
    assert (left.text, right.text) == ("Fire exit\nKeep clear", "Staff only")
    assert left.id != right.id and left.ray[0] < 0 < right.ray[0]
    assert max(x for x, _ in left.corners) < 320 < min(x for x, _ in right.corners)


@pytest.mark.parametrize(
    "picture",
    [
        cv2.GaussianBlur(card("Zorblat Quenx Vrimpow\nKluxby Thwaig Jozzle", 22), (0, 0), 4.5),
        card("Ждущий юный щёголь", 28),
    ],
    ids=["blurred", "another script"],
)
def test_print_that_cannot_be_made_out_is_an_unreadable_block(picture):
    reader = fresh_reader(fixed_camera=True)
    assert words_of(watch(shown(held(picture, room=WALL), seconds=2), reader)) == []
    assert [(block.state, block.text) for block in reader.blocks()] == [("unreadable", "")]
    assert reader.state.unreadable == 1


def test_an_erased_sign_is_gone_and_the_other_stays():
    stays, goes = ("Fire exit", 30, 100, 28), ("Wet floor", 400, 300, 28)
    reader = fresh_reader(fixed_camera=True)
    events = watch(shown(signs(stays, goes), signs(stays), seconds=2), reader)
    assert history(events) == [
        (0, 0, "read", "Fire exit"),
        (1, 0, "read", "Wet floor"),
        (1, 1, "gone", "Wet floor"),
    ]
    assert [block.text for block in reader.blocks()] == ["Fire exit"]


@pytest.mark.parametrize("layout", ["{}", "Loading bay\n{}\nAsk at the desk"])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("lines", [("unlocked", "locked"), ("Door is unlocked", "Door is locked")])
def test_a_changed_display_gives_its_whole_line_within_half_a_second(lines, way, layout):
    old, new = lines[::way]
    frames = list(shown(*(signs((layout.format(line), 150, 150, 32)) for line in (old, new))))
    reader = fresh_reader(fixed_camera=True)
    (before,) = blocks_of(watch(frames[:30], reader))
    events = watch(frames[30:45], reader)
    assert lines_of(events) == [new]
    assert history(events) == [(before.id, before.revision + 1, "read", layout.format(new))]


def test_print_beyond_the_heads_reach_is_unreadable():
    robot = Robot({"pan_limit": 0.1}).face(POSTER)
    events = robot.run()
    assert set(words_of(events)) < set(POSTER.split())
    assert {block.state for block in robot.reader.blocks()} == {"unreadable"}
    assert robot.reader.state.unreadable == len(robot.reader.blocks())


@pytest.mark.parametrize("seconds", [1.6, 2.8, 3.2], ids=["at its top", "half way", "at its end"])
def test_a_page_is_found_that_replaces_a_long_one_while_the_head_is(seconds):
    robot = Robot().face("")
    robot.head.show(render_page("\n".join(PASSAGE.split()[1:41:2]), 40, spacing=1.3), 0.55)
    robot.run(seconds, until_read=False)
    assert abs(robot.head.pose.tilt) > 0.2, "the head is not yet, or no longer, on its way"
    robot.head.show_text("Closed on Sundays")
    assert lines_of(robot.run(10))[-1:] == ["Closed on Sundays"]
    assert [block.text for block in robot.reader.blocks()] == ["Closed on Sundays"]
