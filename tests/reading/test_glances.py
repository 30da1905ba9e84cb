"""Which look a track offers in the view at hand."""

import numpy as np
from stills import reader_with
from tracks import believe, tell

from gaze_reader.geometry.frames import Frame
from gaze_reader.reading.glances import Glance, Wait, look_at
from gaze_reader.sim.page import render_page
from gaze_reader.tracking.stream import Stream
from gaze_reader.tracking.tracker import Tracker

TEXT = "Zorblat Quenx"
PAGE = render_page(TEXT)


def dim(seed):
    return (PAGE * 0.15 + 20 + np.random.default_rng(seed).normal(0, 4, PAGE.shape)).astype("u1")


def tracked(picture, is_last=False):
    stream, tracker = Stream(), Tracker(reader_with().detector, 0.0, has_head=False)
    for number in range(30):
        stream.push(Frame(picture(number), number / 30))
        if is_last:
            stream.end()
        tracker.update(stream)
        if tracker.tracks:
            break
    (track,) = tracker.tracks
    return track, stream


def in_doubt(track, stream):
    believe(track, TEXT, 0.5).placement.is_read = True
    return look_at(track, stream)


def test_unread_print_offers_a_glance_at_all_of_it_and_sure_print_none():
    track, stream = tracked(lambda number: PAGE)
    look = look_at(track, stream)
    assert isinstance(look, Glance) and look.span == track.extent
    track.looks.at_rest, track.looks.quality = True, track.quality(track.placement.view)
    assert look_at(tell(believe(track, TEXT)), stream) is None


def test_only_noisy_doubt_in_a_live_stream_offers_to_wait_for_more_frames():
    assert isinstance(in_doubt(*tracked(dim)), Wait)
    assert in_doubt(*tracked(lambda number: PAGE)) is None
    assert in_doubt(*tracked(dim, is_last=True)) is None
