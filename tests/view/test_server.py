import asyncio
from http.client import HTTPConnection
from urllib.parse import urlsplit

import aiohttp
import cv2
import numpy as np
import pytest

from gaze_reader.errors import GazeReaderError
from gaze_reader.view.server import ViewServer
from gaze_reader.view.settings import ViewSettings


def ask(server, path, body=None, headers=None):
    connection = HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET" if body is None else "POST", path, body, headers or {})
    with connection.getresponse() as answer:
        result = answer.status, answer.read().decode()
    connection.close()
    return result


def encoded(suffix, width):
    return cv2.imencode(suffix, np.zeros((8, width), np.uint8))[1].tobytes()


def test_it_listens_on_loopback_and_loading_the_page_wakes_nothing(server, source):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    assert [ask(server, path)[0] for path in ("/", "/view.js", "/server.py")] == [200, 200, 404]
    assert not source.watched.is_set()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
    ],
)
def test_requests_from_other_sites_are_refused(server, source, headers):
    assert ask(server, "/text", b"hello", headers)[0] == 403
    assert ask(server, "/live", headers=headers)[0] == 403
    assert not source.shown and not source.watched.is_set()


def test_a_link_from_another_site_and_a_forwarded_port_open_the_page(server):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert ask(server, "/", headers=link)[0] == 200
    assert ask(server, "/", headers={"Host": "localhost:9000"})[0] == 200


def test_a_text_and_a_picture_reach_the_simulator(server, source):
    assert ask(server, "/text", " città\n".encode())[0] == 204
    assert ask(server, "/image", encoded(".jpg", 8))[0] == 204
    assert source.shown == ["città", encoded(".jpg", 8)]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/text", b" ", "Type some text"),
        ("/text", b"a\n" * 101, "100 lines"),
        ("/image", encoded(".png", 8), "must be a JPEG"),
        ("/image", encoded(".jpg", 8)[:200], "must be a JPEG"),
        ("/image", encoded(".jpg", 2401), "2400 pixels"),
    ],
    ids=["empty", "long", "png", "cut", "wide"],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(server, source, path, body, cause):
    status, message = ask(server, path, body)
    assert status == 400 and cause in message and not source.shown


def test_viewers_get_what_changed_and_the_source_rests_after_the_last(server, source):
    async def watch():
        async with aiohttp.ClientSession() as session:
            first = await session.ws_connect(f"{server.url}live")
            assert source.watched.wait(30)
            server.update(state="reading", map=[[1]], picture=b"jpeg")
            assert await first.receive_bytes() == b"jpeg"
            assert await first.receive_json() == {"state": "reading", "map": [[1]]}
            server.update(state="resting", map=[[1]], picture=b"jpeg")
            assert await first.receive_json() == {"state": "resting"}
            late = await session.ws_connect(f"{server.url}live")
            assert await late.receive_bytes() == b"jpeg"
            await first.close()
            assert not source.unwatched.wait(0.1)
            await late.close()

    asyncio.run(asyncio.wait_for(watch(), 30))
    assert source.unwatched.wait(30)


def test_a_port_in_use_is_named(server, source):
    port = urlsplit(server.url).port
    with pytest.raises(GazeReaderError, match=f"port {port}: Address already in use"):
        ViewServer(ViewSettings(port=port), source)


def test_an_empty_host_does_not_mean_every_address(source):
    with pytest.raises(GazeReaderError, match="view.host is empty"):
        ViewServer(ViewSettings(host=""), source)
