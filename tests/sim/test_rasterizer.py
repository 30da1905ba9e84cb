import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_reader.geometry.camera import Camera
from gaze_reader.sim.panels import Panel, Texture, cuboid, rectangle
from gaze_reader.sim.rasterizer import Viewpoint, rasterize
from gaze_reader.sim.scene_camera import SceneCamera

CAMERA = Camera.from_field_of_view(160, 120)
ORIGIN = Viewpoint(np.zeros(3), np.eye(3))


def plain(*colour):
    return Texture(np.full((8, 8, len(colour)), colour, np.uint8))


def facing(x, y, depth, side, texture):
    return Panel(
        rectangle((x - side / 2, y - side / 2, depth), (side, 0, 0), (0, side, 0)), texture
    )


def triples(limit):
    return st.tuples(*[st.floats(-limit, limit)] * 3).map(np.array)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(triples(0.7), triples(3.0))
def test_from_anywhere_in_a_room_depth_is_that_of_the_nearest_wall(position, turn):
    room = cuboid((-1, -1, -1), (1, 1, 1), inside=True)
    rotation = cv2.Rodrigues(turn)[0]
    panels = [Panel(face, plain(200, 200, 200)) for face in room.values()]
    image, inverse_depth = rasterize(panels, CAMERA, Viewpoint(position, rotation))
    rays = CAMERA.rays(np.stack(np.meshgrid(np.arange(160), np.arange(120)), -1))
    steps = rays / rays[..., 2:] @ rotation.T
    expected = (steps / (np.where(steps > 0, 1, -1) - position)).max(axis=-1)
    assert (image == 200).all()
    assert np.abs(inverse_depth / expected - 1).max() < 0.05


@pytest.mark.parametrize("order", [1, -1])
def test_panels_that_cross_each_hide_half_of_the_other(order):
    rising = Panel(rectangle((-1, -1, 2), (2, 0, 2), (0, 2, 0)), plain(255, 0, 0))
    falling = Panel(rectangle((-1, -1, 4), (2, 0, -2), (0, 2, 0)), plain(0, 255, 0))
    image = rasterize([rising, falling][::order], CAMERA, ORIGIN).image
    assert image[60, 70].tolist() == [255, 0, 0] and image[60, 90].tolist() == [0, 255, 0]


def test_a_cut_out_blends_with_what_is_behind_and_is_hidden_by_what_is_before():
    wall, veil = facing(0, 0, 3, 9, plain(200, 0, 0)), facing(0, 0, 2, 1, plain(0, 100, 0, 128))
    image = rasterize([veil, wall, facing(0, 0, 1, 0.1, plain(0, 0, 9))], CAMERA, ORIGIN).image
    assert image[60, [5, 60, 80]].tolist() == [[200, 0, 0], [100, 100, 0], [0, 0, 9]]


def test_stripes_seen_at_a_slant_blur_only_along_the_slant():
    stripes = np.zeros((256, 256, 3), np.uint8)
    stripes[:, ::2, 0] = stripes[np.arange(256) // 16 % 2 == 0, :, 1] = 200
    wall = Panel(rectangle((-0.3, -0.5, 2), (0, 0, 1), (0, 1, 0)), Texture(stripes))
    patch = rasterize([wall], CAMERA, ORIGIN).image[42:78, 61:64]
    assert np.abs(patch[..., 0] - 100.0).max() < 10 and np.ptp(patch[..., 1]) > 150


def spot(image):
    """The centre and the width at half height of the one bright thing."""
    moments, profile = cv2.moments(image[..., 0]), image[..., 0].sum(axis=0)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    return centre, (profile > profile.max() / 2).sum()


@pytest.mark.parametrize("k1", [0.0, -0.2, 0.2])
def test_a_point_lands_where_the_calibration_says(k1):
    camera = Camera(320, 240, 280, 280, 159.5, 119.5, distortion=(k1, 0, 0, 0, 0) if k1 else ())
    dot = facing(0.9, -0.6, 2, 0.06, plain(255, 255, 255, 255))
    centre, _ = spot(SceneCamera(camera).expose([dot], ORIGIN, ORIGIN))
    assert centre == pytest.approx(camera.pixels((0.9, -0.6, 2)), abs=0.5)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_sideways_move_blurs_by_its_parallax(depth):
    picture = np.zeros((200, 200, 3), np.uint8)
    picture[:, 99:101] = 255
    start = Viewpoint(np.array([0.1, 0, 0]), np.eye(3))
    wall = facing(0, 0, depth, 1.4 * depth, Texture(picture))
    centre, width = spot(SceneCamera(CAMERA).expose([wall], ORIGIN, start))
    parallax = CAMERA.fx * 0.1 / depth
    assert width == pytest.approx(parallax, abs=1.5)
    assert centre[0] == pytest.approx(CAMERA.cx - parallax / 2, abs=1.0)
