import cv2
import numpy as np
import pytest
from moving_scenes import Drive

from gaze_reader import GazeReaderError, Pose, Reader, SimSettings, Word, open_head
from gaze_reader.sim.rasterizer import rasterize
from gaze_reader.sim.textures import fonts_of


def image_at(seconds, start=0.0, **settings):
    head = open_head(SimSettings(**{"world": "corridor", "width": 160, "height": 120} | settings))
    head.advance(start)
    head.advance(start + seconds)
    return head.capture().image


def words_in(image):
    return {event.text for event in Reader().read_image(image) if isinstance(event, Word)}


def words_on(image, outline):
    square_on = np.float32([[0, 0], [320, 0], [320, 130], [0, 130]])
    warp = cv2.getPerspectiveTransform(np.float32(outline), square_on)
    return words_in(cv2.warpPerspective(image, warp, (320, 130)))


def test_the_seed_decides_the_world_and_the_clock_does_not():
    assert (image_at(4) == image_at(4, start=1024.0)).mean() > 0.999
    assert cv2.absdiff(image_at(4), image_at(4, seed=1)).mean() > 10
    assert not set(fonts_of(0)) & set(fonts_of(1))


def test_a_frame_shows_the_world_as_it_was_a_delay_ago():
    late, prompt = image_at(4.5, delay=0.5, noise=0.0), image_at(4.0, delay=0.0, noise=0.0)
    assert cv2.absdiff(late, prompt).mean() < 0.01
    assert image_at(4, brightness=0.5).mean() == pytest.approx(image_at(4).mean() / 2, abs=1)


@pytest.mark.parametrize("world", ["corridor", "shelf"])
def test_a_sign_says_its_text_where_its_corners_are(world):
    drive = Drive(world, seed=1, width=1280, height=720)
    sign = drive.signs[0]
    time = drive.last_whole(sign) - 0.2
    frame = next(drive.frames(time))
    assert words_on(frame.image, drive.outline(sign, frame.time)) == set(sign.text.split())


@pytest.mark.parametrize("world, seed", [("corridor", 0), ("corridor", 1), ("shelf", 0)])
def test_the_first_leg_shows_every_sign_whole_and_near_though_people_pass(world, seed):
    head = open_head(SimSettings(world=world, seed=seed, width=160, height=120))
    clear, hidden = dict.fromkeys(head.scenery.signs, 0), 0
    for seconds in np.arange(0, head.base.arrival, 0.1):
        position, rotation = viewpoint = head.base.viewpoint(seconds)
        people = [walker.panel(seconds, position) for walker in head.scenery.walkers]
        inverse_depth = rasterize(people, head.camera, viewpoint).inverse_depth
        for sign in clear:
            corners = (sign.corners - position) @ rotation
            pixels, depth = head.camera.pixels(corners), corners[:, 2].max()
            if depth < 2.7 and (pixels >= 0).all() and (pixels < (159, 119)).all():
                left, top, width, height = cv2.boundingRect(np.float32(pixels))
                covered = inverse_depth[top : top + height, left : left + width].max() > 1 / depth
                clear[sign] += not covered
                hidden += covered
    assert len(clear) == 12 and min(clear.values()) >= 4 and hidden


def test_the_head_turns_to_a_plate_on_top_of_the_base():
    head = open_head(SimSettings(world="corridor", speed=0.0, field_of_view=0.25))
    head.advance(0.0)
    sign, (position, rotation) = head.scenery.signs[0], head.viewpoint(0.0)
    head.command(head.mount.aim(Pose(), (sign.corners.mean(axis=0) - position) @ rotation))
    for seconds in (1.0, 2.0):
        head.advance(seconds)
    position, rotation = head.viewpoint(2.0)
    outline = head.camera.pixels((sign.corners - position) @ rotation)
    assert outline.mean(axis=0) == pytest.approx((320, 240), abs=3)
    assert words_on(head.capture().image, outline) == set(sign.text.split())
    head.show_text("Mind the gap")
    head.command(Pose())
    for seconds in (3.0, 4.0):
        head.advance(seconds)
    assert words_in(head.capture().image) == {"Mind", "the", "gap"}


def test_posters_come_from_the_folder_that_is_named(tmp_path):
    with pytest.raises(GazeReaderError, match="must be a folder with"):
        image_at(0, posters=str(tmp_path))
    cv2.imwrite(str(tmp_path / "magenta.PNG"), np.full((30, 40, 3), (255, 0, 255), np.uint8))

    def magenta(image):
        return cv2.countNonZero(cv2.inRange(image, (150, 0, 150), (255, 12, 255)))

    assert magenta(image_at(0, posters=str(tmp_path))) > 50 > magenta(image_at(0))


@pytest.mark.parametrize("setting", [{"text": "a"}, {"source": "0"}, {"engine": "mujoco"}])
def test_what_only_a_page_has_is_refused_in_a_3d_world(setting):
    with pytest.raises(GazeReaderError, match=f"{next(iter(setting))} is for the world 'page'"):
        SimSettings(world="shelf", **setting)
