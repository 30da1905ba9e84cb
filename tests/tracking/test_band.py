import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tracks import CAMERA, line_at, view_at

from gaze_reader.geometry.lines import TextLine
from gaze_reader.tracking.band import Band

PIXEL = 1 / CAMERA.fx
cameras = st.sampled_from([CAMERA, replace(CAMERA, distortion=(-0.15, 0.0, 0.0, 0.0, 0.0))])
turns = st.tuples(*[st.floats(-0.08, 0.08)] * 3).map(lambda axis: cv2.Rodrigues(np.array(axis))[0])


@st.composite
def lines(draw):
    middle = np.array([draw(st.floats(260, 380)), draw(st.floats(200, 280))])
    angle, half = draw(st.floats(-0.6, 0.6)), draw(st.floats(30, 130))
    reach = half * np.array([math.cos(angle), math.sin(angle)])
    return TextLine(np.array([middle - reach, middle + reach]), np.full(2, draw(st.floats(10, 40))))


def panned(angle):
    return cv2.Rodrigues(np.array([0, -angle, 0.0]))[0]


@given(lines(), cameras, turns, st.floats(-0.5, 1.5))
def test_the_ray_of_a_place_leads_back_to_it_after_any_turn(line, camera, turn, share):
    band = Band(line, view_at(camera=camera))
    band.move(turn)
    start, end = band.extent
    place = np.r_[start + share * (end - start)]
    assert np.linalg.norm(band.rays(place)) == pytest.approx(1)
    assert band.place_of(band.rays(place)) == pytest.approx(place, abs=PIXEL / 2)


@given(lines(), cameras, turns)
def test_a_band_is_placed_where_the_turn_takes_its_line(line, camera, turn):
    band = Band(line, view_at(camera=camera))
    extent = band.extent
    band.move(turn)
    assert band.placement is None
    band.place(view_at(camera=camera))
    ends = camera.pixels(camera.rays(line.spine) @ turn.T)
    assert band.placement.line.spine[[0, -1]] == pytest.approx(ends, abs=0.5)
    assert band.extent == extent and band.is_all_in_view


@given(lines(), turns, st.floats(0, 0.5), st.floats(0.5, 1))
def test_arc_lengths_and_places_lead_back_to_each_other(line, turn, first, last):
    band = Band(line, view_at())
    band.move(turn)
    band.place(view_at())
    placement = band.placement
    arcs = first * placement.line.length, last * placement.line.length
    assert placement.arcs(placement.places(arcs)) == pytest.approx(arcs, abs=1e-6)
    assert placement.arcs(band.extent) == pytest.approx((0, placement.line.length), abs=1)


@given(lines(), st.floats(0.5, 2))
def test_its_size_is_its_height_in_pixels_and_grows_as_it_nears(line, zoom):
    band = Band(line, view_at())
    band.move(np.diag([zoom, zoom, 1]))
    assert band.size(view_at()) == pytest.approx(zoom * line.height)


@given(lines())
def test_it_holds_its_own_rays_and_not_those_of_the_next_line(line):
    band = Band(line, view_at())
    assert band.holds(band.probes, band.extent)
    assert not band.holds(band.rays(np.linspace(*band.extent, 5), 1.0), band.extent)


def test_a_band_behind_or_beside_the_view_has_no_placement():
    for angle in (1.0, math.pi):
        band = Band(line_at(200, 440, 240), view_at())
        band.move(panned(angle))
        band.place(view_at())
        assert band.placement is None


def test_an_end_at_the_edge_is_open_until_another_view_shows_where_the_line_stops():
    band = Band(line_at(200, 638, 240), view_at())
    start, end = band.extent
    assert band.open == [False, True]
    band.move(panned(0.45))
    band.reshape(line_at(0, 500, 240), view_at(), band.extent)
    assert band.open == [False, False]
    assert band.extent[0] == pytest.approx(start) and band.extent[1] > end + 0.2
