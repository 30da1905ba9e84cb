"""The page in real Chromium."""

import cv2
import numpy as np
import pytest
from chromium import chromium, text_of

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, server, source):
    browser.get("about:blank")
    browser.get_log("browser")
    browser.get(server.url)
    assert source.watched.wait(30)
    return browser


def until(browser, condition):
    from selenium.webdriver.support.wait import WebDriverWait

    return WebDriverWait(browser, 30, 0.05).until(lambda _: condition())


def word(text, line=0, predicted=(), doubtful=False):
    return locals() | {"confidence": 0.5, "fixations": 1}


def test_it_shows_every_part_and_read_text_stays_text(page, server):
    server.update(
        picture=cv2.imencode(".jpg", np.zeros((48, 64), np.uint8))[1].tobytes(),
        words=[word("città", predicted=[3, 4]), word(MARKUP, line=1, doubtful=True)],
        candidates=[(MARKUP, 0.75)],
        map=[[0, 100, 50]] * 2,
        health=[{"name": "camera", "level": "error", "message": MARKUP, "values": []}],
    )
    until(page, lambda: page.find_element("id", "camera").get_property("naturalWidth") == 64)
    assert until(page, lambda: text_of(page, "#text p")) == ["città", MARKUP]
    assert text_of(page, "#text .predicted") == ["t", "à"]
    assert text_of(page, "#text .doubtful") == [MARKUP]
    assert text_of(page, "#candidates td") == [MARKUP, "", "75.0%"]
    assert text_of(page, "#health td") == ["error", "camera", MARKUP]
    assert text_of(page, "#faults") == [f"camera: {MARKUP}"]
    assert len(page.find_elements("tag name", "img")) == 1
    assert page.find_element("id", "map").is_displayed()
    assert not page.find_element("id", "simulator").is_displayed()
    assert page.get_log("browser") == []


def test_a_picked_image_is_scaled_down_and_a_bad_file_is_named(page, server, source, tmp_path):
    server.update(simulator=True)
    picker = page.find_element("id", "file")
    until(page, picker.is_displayed)
    cv2.imwrite(str(tmp_path / "wide.png"), np.zeros((100, 4800), np.uint8))
    picker.send_keys(str(tmp_path / "wide.png"))
    [jpeg] = until(page, lambda: source.shown)
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).shape == (50, 2400)
    (tmp_path / "notes.png").write_text("not a picture")
    picker.send_keys(str(tmp_path / "notes.png"))
    assert until(page, lambda: "notes.png is not a picture" in text_of(page, "#problem")[0])


def test_a_hidden_tab_stops_watching(page, source):
    page.switch_to.new_window("tab")
    assert source.unwatched.wait(30)
