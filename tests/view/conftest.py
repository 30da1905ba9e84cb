import threading
from contextlib import closing

import pytest

from gaze_reader.view.server import ViewServer
from gaze_reader.view.settings import ViewSettings


class RecordingSource:
    def __init__(self):
        self.watched, self.unwatched = threading.Event(), threading.Event()
        self.shown = []

    def set_watched(self, watched):
        (self.watched if watched else self.unwatched).set()

    def show(self, page):
        self.shown.append(page)


@pytest.fixture
def source():
    return RecordingSource()


@pytest.fixture
def server(source):
    with closing(ViewServer(ViewSettings(port=0), source)) as running:
        yield running
