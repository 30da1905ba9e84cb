import cv2
import numpy as np
import pytest
from stills import collage, read_texts, read_words, turned

from gaze_reader.sim.page import render_page

TEXT = "The river runs past the mill\nand under an old bridge\nwhere children wait\nfor the boats"
LEFT = "First we open\nthe garden gate\nand walk down\nto the water"
RIGHT = "Then we follow\nthe narrow path\nback home again"


def two_columns():
    title = "A short walk in the country"
    pieces = (title, 110, 20, 28), (LEFT, 30, 90, 24), (RIGHT, 330, 90, 24)
    return collage(600, 280, *pieces), f"{title} {LEFT} {RIGHT}".split()


def test_words_have_their_lines_and_boxes():
    page = render_page(TEXT)
    words = read_words(page)
    assert [(w.line, w.text) for w in words] == [
        (row, text) for row, line in enumerate(TEXT.splitlines()) for text in line.split()
    ]
    outside = page.copy()
    for word in words:
        left, top, right, bottom = word.box
        assert (page[top:bottom, left:right] < 128).mean() > 0.05
        outside[top:bottom, left:right] = 255
    assert (outside < 128).sum() < 0.02 * (page < 128).sum()


@pytest.mark.parametrize("degrees", [0, 12, -30, 30])
def test_two_columns_under_a_title_are_read_one_after_the_other(degrees):
    page, expected = two_columns()
    assert read_texts(turned(page, degrees)) == expected


def test_columns_in_perspective_keep_their_order():
    page, expected = two_columns()
    corners = np.float32([[0, 0], [600, 0], [600, 280], [0, 280]])
    seen = np.float32([[70, 10], [610, 90], [580, 300], [10, 380]])
    warp = cv2.getPerspectiveTransform(corners, seen)
    assert read_texts(cv2.warpPerspective(page, warp, (640, 400), borderValue=240)) == expected


def test_a_curved_page_is_followed():
    page = render_page(TEXT, margin=3)
    y, x = np.indices(page.shape, np.float32)
    bent = y + 45 * np.sin(np.pi * x / page.shape[1]).astype(np.float32) - 20
    curved = cv2.remap(page, x, bent, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    assert read_texts(curved) == TEXT.split()


def test_light_text_on_dark_is_read():
    assert read_texts(255 - render_page(TEXT)) == TEXT.split()


def test_signs_are_read_one_at_a_time():
    signs = ("FIRE\nEXIT", 40, 40, 40), ("KEEP\nLEFT", 400, 50, 40), ("No parking", 200, 330, 32)
    assert read_texts(collage(640, 420, *signs)) == "FIRE EXIT KEEP LEFT No parking".split()


def test_fine_print_beside_a_headline_is_found():
    page = collage(640, 480, ("SALE", 200, 60, 90), ("while stocks last", 260, 400, 11))
    assert read_texts(page) == "SALE while stocks last".split()


def test_a_word_that_fills_the_picture_is_read():
    assert read_texts(render_page("MARKET", 70, margin=0.1)) == ["MARKET"]


def clutter(seed):
    chance = np.random.default_rng(seed)
    scene = cv2.resize(chance.integers(0, 255, (12, 16, 3), np.uint8), (640, 480))
    for _ in range(25):
        start, end = chance.integers(0, 640, (2, 2)).tolist()
        cv2.line(scene, start, end, chance.integers(0, 255, 3).tolist(), int(chance.integers(1, 9)))
    return scene


@pytest.mark.parametrize(
    "scene",
    [
        np.zeros((480, 640, 3), np.uint8),
        np.zeros((1, 1), np.uint8),
        np.zeros((2, 3000), np.uint8),
        np.random.default_rng(0).integers(0, 255, (480, 640, 3), np.uint8),
        (np.indices((480, 640)) // 24).sum(axis=0).astype(np.uint8) % 2 * 255,
        *map(clutter, range(3)),
    ],
)
def test_scenes_without_text_give_no_words(scene):
    assert read_texts(scene) == []


@pytest.mark.parametrize("size", [12, 16])
def test_a_small_card_is_found_in_a_large_cluttered_frame(size):
    chance, room = np.random.default_rng(0), np.full((1080, 1920), 120, np.uint8)
    for x, y, width, height, shade in chance.integers(0, (1900, 1000, 400, 300, 255), (60, 5)):
        room[y : y + height, x : x + width] = shade
    text = "Visitors must sign in\nat the front desk"
    card = render_page(text, size)
    room[200 : 200 + card.shape[0], 300 : 300 + card.shape[1]] = card
    assert read_texts(room) == text.split()


@pytest.mark.parametrize(
    ("text", "size"), [("Kitchen", 20), ("7", 200), ("Hi", 48), ("Exit 7\nPlatform B", 40)]
)
def test_a_short_sign_on_a_bare_noisy_wall(text, size):
    sign = render_page(text, size)
    wall = cv2.copyMakeBorder(sign, 200, 300, 300, 400, cv2.BORDER_REPLICATE)
    noisy = wall + np.random.default_rng(0).normal(0, 2, wall.shape)
    assert read_texts(noisy.clip(0, 255).astype(np.uint8)) == text.split()


def test_a_thin_strip_of_noise_gives_no_words():
    assert not read_texts(np.random.default_rng(0).integers(0, 255, (3, 9000), np.uint8))


@pytest.mark.parametrize("degrees", [-20, 10])
@pytest.mark.parametrize(("text", "size"), [("STOP", 40), ("Go left", 60), ("cat", 30)])
def test_a_nearly_bare_card_is_not_taken_for_one_huge_letter(text, size, degrees):
    room = np.full((720, 960), 70, np.uint8)
    room[120:600, 160:800] = collage(640, 480, (text, 300, 250, size))
    assert read_texts(turned(room, degrees)) == text.split()


def test_a_pole_and_a_wheel_are_not_letters():
    picture = np.full((480, 640), 220, np.uint8)
    cv2.line(picture, (150, 200), (150, 260), 30, 8)
    cv2.circle(picture, (450, 230), 28, 30, 7)
    assert not read_texts(picture)
