"""The tracker on drawn frames, with the real detector. Its tracks are handed their words."""

import cv2
import numpy as np
import pytest
from stills import reader_with
from streams import ROOM, card, filmed, held
from tracks import believe, tell

from gaze_reader.geometry.frames import Frame
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.tracker import MEMORY_SECONDS, Tracker

SIGN = card("Fire exit only", 26)
SHOWN = held(SIGN)


class Watcher:
    def __init__(self, first):
        self.stream, self.tracker = Stream(), Tracker(reader_with().detector, 0.0, has_head=False)
        self.watch(lambda time: first, 0.2)
        self.signs = sorted(self.lines(), key=lambda track: self.middle(track)[0])
        for track in self.signs:
            tell(believe(track, "Fire exit only"))

    def watch(self, scene, seconds):
        start = max(self.stream.latest, 0) + 1 / 30
        for frame in filmed(scene, seconds):
            self.stream.push(Frame(lambda frame=frame: frame.image, start + frame.time))
            self.tracker.update(self.stream)

    def lines(self):
        """The tracks that are present, less the blobs of the room."""
        return [track for track in self.tracker.tracks if track.is_present and track.aspect > 3]

    def middle(self, track):
        return self.tracker.view.camera.pixels(track.rays([sum(track.extent) / 2])[0])


def panned(picture, x, y=0.0):
    shift = np.array([[1, 0, x], [0, 1, y]], float)
    return cv2.warpAffine(picture, shift, (640, 480), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize(
    ("scene", "shift"),
    [
        (lambda t: panned(SHOWN, 150 * min(t, 1)), (150, 0)),
        (lambda t: panned(SHOWN, -70, 60), (-70, 60)),
        (lambda t: panned(SHOWN, 40 * min(t, 1), 70 * (t > 0.5)), (40, 70)),
        (lambda t: panned(SHOWN, 550 * np.sin(np.pi * min(t / 1.4, 1))), (0, 0)),
        (lambda t: SHOWN // 3, (0, 0)),
    ],
    ids=["pan", "jolt", "jolt in a pan", "pan away and back", "dimming"],
)
def test_a_track_keeps_its_identity_and_its_belief_through_a(scene, shift):
    watcher = Watcher(SHOWN)
    (sign,) = watcher.signs
    start, belief = watcher.middle(sign), sign.belief
    watcher.watch(scene, 2)
    assert watcher.lines() == [sign] and sign.belief is belief
    assert watcher.middle(sign) == pytest.approx(start + shift, abs=4)


def test_a_track_follows_a_sign_that_moves_over_a_still_room():
    watcher = Watcher(SHOWN)
    (sign,) = watcher.signs
    start = watcher.middle(sign)
    watcher.watch(lambda t: held(SIGN, -120 * min(t, 1), 50 * min(t, 1)), 2)
    assert watcher.lines() == [sign]
    assert watcher.middle(sign) == pytest.approx(start + (-120, 50), abs=4)


def test_a_track_is_missing_while_it_is_hidden_and_the_same_afterwards():
    watcher = Watcher(SHOWN)
    (sign,) = watcher.signs
    belief = sign.belief
    hidden = cv2.ellipse(SHOWN.copy(), (320, 240), (140, 160), 0, 0, 360, (120, 150, 200), -1)
    watcher.watch(lambda t: hidden, 0.6)
    assert not sign.is_present
    watcher.watch(lambda t: SHOWN, 0.6)
    assert watcher.lines() == [sign] and sign.belief is belief


def test_identical_signs_stay_two_tracks_as_one_takes_the_place_of_the_other():
    twins = held(SIGN, 60, -60, room=held(SIGN, -60, 60))
    watcher = Watcher(twins)
    lower, upper = watcher.signs
    was = watcher.middle(upper)
    watcher.watch(lambda t: panned(twins, 120 * min(t, 1), -120 * min(t, 1)), 1.6)
    assert set(watcher.lines()) == {lower, upper}
    assert watcher.middle(lower) == pytest.approx(was, abs=4)
    assert watcher.middle(upper) == pytest.approx(was + (120, -120), abs=4)


def test_changed_print_starts_a_fresh_belief_and_leaves_its_neighbours_alone():
    before, after = (held(card(f"Please wait here\nTicket number {n}", 26)) for n in (41, 47))
    watcher = Watcher(before)
    (same,), (changed,) = (row.tracks for row in watcher.tracker.rows if row.tracks[0].told)
    watcher.watch(lambda t: after, 0.5)
    assert set(watcher.lines()) == {same, changed}
    assert (changed.belief.words, changed.change) == ([], "rewritten") and changed.told
    assert same.is_settled and not same.change


def test_an_erased_sign_is_remembered_for_a_while_and_then_forgotten():
    watcher = Watcher(SHOWN)
    (sign,) = watcher.signs
    watcher.watch(lambda t: ROOM, MEMORY_SECONDS - 1)
    assert sign in watcher.tracker.tracks and not sign.is_present
    watcher.watch(lambda t: panned(ROOM, 10 * t), 1.5)
    assert sign not in watcher.tracker.tracks


def test_the_detector_rests_on_a_still_picture_until_a_sign_appears():
    watcher = Watcher(held(SIGN, 0, -120))
    runs = watcher.tracker.searcher.runs
    watcher.watch(lambda t: held(SIGN, 0, -120), 2)
    assert watcher.tracker.searcher.runs == runs == 1
    watcher.watch(lambda t: held(SIGN, 0, 120, room=held(SIGN, 0, -120)), 0.5)
    assert len(watcher.lines()) == 2 and watcher.tracker.searcher.runs == 2
