import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.camera import Camera

K = [520.0, 0, 322.0, 0, 515.0, 236.0, 0, 0, 1]
LENSES = {
    "plumb_bob": (-0.25, 0.08, 0.001, -0.002, 0.0),
    "rational_polynomial": (0.3, 0.02, 0.001, 0.0, 0.0, 0.55, 0.05, 0.0),
    "equidistant": (-0.03, 0.01, 0.0, 0.0),
}
CAMERAS = [Camera.from_info(640, 480, K, model, d) for model, d in [("", ()), *LENSES.items()]]
cameras = st.sampled_from(CAMERAS)
pixels = st.tuples(st.floats(0, 639), st.floats(0, 479))


@given(cameras, pixels)
def test_a_pixels_ray_leads_back_to_it(camera, pixel):
    ray = camera.rays(pixel)
    assert np.linalg.norm(ray) == pytest.approx(1)
    assert camera.pixels(ray) == pytest.approx(pixel, abs=0.05)


@given(st.sampled_from(CAMERAS[:3]), pixels)
def test_projection_agrees_with_opencv(camera, pixel):
    ray, still = camera.rays(pixel), np.zeros(3)
    distortion = np.array(camera.distortion or [0.0] * 4)
    expected = cv2.projectPoints(ray[None], still, still, camera.matrix, distortion)[0]
    assert camera.pixels(ray) == pytest.approx(expected.ravel(), abs=1e-6)


@given(cameras, pixels)
def test_resizing_keeps_each_ray(camera, pixel):
    halved = (np.array(pixel) + 0.5) / 2 - 0.5
    assert camera.resized(320, 240).rays(halved) == pytest.approx(camera.rays(pixel), abs=1e-6)


@given(cameras, st.floats(1.0, math.pi - 0.01))
def test_rays_to_the_side_or_rear_land_outside_on_their_side(camera, angle):
    assert camera.pixels([math.sin(angle), 0, math.cos(angle)])[0] > camera.width


@given(st.floats(0.1, 2.5))
def test_the_field_of_view_spans_the_image(angle):
    x, _, z = Camera.from_field_of_view(640, 480, angle).rays([639.5, 239.5])
    assert math.atan2(x, z) == pytest.approx(angle / 2)


@pytest.mark.parametrize("k", [[0.0] * 9, [math.nan, *K[1:]]])
def test_empty_calibration_is_no_camera(k):
    assert Camera.from_info(640, 480, k) is None


@pytest.mark.parametrize(
    ("k", "d"),
    [
        (np.eye(3).ravel(), ()),
        ([3.6, 0, 320, 0, 3.6, 240, 0, 0, 1], ()),
        ([520, 0, 0, 0, 520, 0, 0, 0, 1], ()),
        ([1400, 0, 960, 0, 1400, 540, 0, 0, 1], ()),
        ([1e9, 0, 320, 0, 1e9, 240, 0, 0, 1], ()),
        (K, (-40.0, 0, 0, 0, 0)),
    ],
)
def test_a_calibration_that_no_camera_has_is_no_camera(k, d):
    assert Camera.from_info(640, 480, k, "plumb_bob", d) is None


@pytest.mark.parametrize("d", [(), (0.0,) * 4])
@given(angle=st.floats(0, 1.2))
def test_a_fisheye_with_no_coefficients_is_still_a_fisheye(d, angle):
    camera = Camera.from_info(640, 480, [260, 0, 320, 0, 260, 240, 0, 0, 1], "equidistant", d)
    ray, pixel = [math.sin(angle), 0, math.cos(angle)], [320 + 260 * angle, 240]
    assert camera.pixels(ray) == pytest.approx(pixel)
    assert camera.rays(pixel) == pytest.approx(ray, abs=1e-6)


@given(st.floats(130, 400), st.floats(-0.1, 0.05), st.floats(-0.02, 0.02), pixels)
def test_every_pixel_of_a_fisheye_that_sees_behind_itself_has_a_ray_ahead(focal, k1, k2, pixel):
    k = [focal, 0, 320, 0, focal, 240, 0, 0, 1]
    camera = Camera.from_info(640, 480, k, "equidistant", (k1, k2, 0, 0))
    ray = camera.rays(pixel)
    assert ray[2] > 0.05 and camera.pixels(ray) == pytest.approx(pixel, abs=0.05)


def test_unknown_distortion_model_is_named():
    with pytest.raises(GazeReaderError, match="'mei'.*plumb_bob"):
        Camera.from_info(640, 480, K, "mei", [0.1])
