import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from media_files import jpeg, save_pages, save_tiled_heic, slide
from PIL import Image

from gaze_reader.errors import GazeReaderError
from gaze_reader.media.image_files import is_still_image, load_images
from gaze_reader.media.transparency import flattened
from gaze_reader.pixels import grey

PAGE = slide("Mind the gap\nand the closing doors")


def difference(picture, page=PAGE):
    picture = cv2.resize(grey(picture), page.shape[::-1], interpolation=cv2.INTER_AREA)
    return cv2.absdiff(picture, page).mean()


def test_every_tile_of_a_heic_is_there(tmp_path):
    (picture,) = load_images(save_tiled_heic(tmp_path / "phone.heic", PAGE))
    assert (
        picture.shape[:2] == PAGE.shape and np.corrcoef(grey(picture).flat, PAGE.flat)[0, 1] > 0.98
    )


def test_a_pdf_is_drawn_page_by_page_and_a_poster_no_larger_than_can_be_read(tmp_path):
    pages = [PAGE, slide("Way out")]
    drawn = list(load_images(save_pages(tmp_path / "scan.pdf", pages, resolution=100)))
    assert len(drawn) == 2 and max(map(difference, drawn, pages)) < 4
    assert drawn[0].shape[1] == pytest.approx(2 * PAGE.shape[1], abs=1)
    (poster,) = load_images(save_pages(tmp_path / "poster.pdf", [PAGE], resolution=2))
    assert 20e6 < poster.size / 3 < 25e6


def test_a_preview_that_a_camera_appends_does_not_make_a_photograph_a_video(tmp_path):
    (tmp_path / "a.jpg").write_bytes(jpeg(PAGE) + jpeg(PAGE[::4, ::4]))
    save_pages(tmp_path / "b.jpg", [PAGE, 255 - PAGE], format="MPO")
    for path in tmp_path.iterdir():
        assert is_still_image(path) and [difference(p) < 2 for p in load_images(path)] == [True]


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_the_top_of_a_picture_that_was_cut_short_comes_before_the_error(tmp_path, name):
    Image.fromarray(np.vstack([PAGE, np.roll(PAGE, 7), PAGE[::-1]])).save(path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    pictures = load_images(path)
    assert difference(next(pictures)[: len(PAGE)]) < 3
    with pytest.raises(GazeReaderError, match="cut short"):
        next(pictures)


@pytest.mark.parametrize(("kind", "stray"), [(np.uint16, 65535), (np.float32, np.nan)])
def test_a_stray_sample_does_not_darken_a_deep_picture(tmp_path, kind, stray):
    samples = PAGE.astype(kind) * 4
    samples[0, 0] = stray
    Image.fromarray(samples).save(tmp_path / "deep.tif")
    (picture,) = load_images(tmp_path / "deep.tif")
    assert np.median(picture) == 255 and picture[1:].min() < 40


@given(st.lists(st.tuples(st.integers(0, 255), st.integers(1, 30)), min_size=1, max_size=3))
def test_up_to_three_inks_all_stand_out_from_a_transparent_ground(inks):
    rgba = np.zeros((40, 40, 4), np.uint8)
    for row, (tone, length) in enumerate(inks):
        rgba[4 + 8 * row : 8 + 8 * row, 4 : 4 + length] = (tone, tone, tone, 255)
    pixels = grey(flattened(rgba)).astype(int)
    for row, (tone, _) in enumerate(inks):
        assert pixels[5 + 8 * row, 4] == tone and abs(tone - pixels[0, 0]) >= 25
