"""The web server of the live view. It runs on a thread of its own, and sleeps without a viewer."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from aiohttp import web

from gaze_reader.errors import GazeReaderError
from gaze_reader.view import uploads
from gaze_reader.view.guard import add_headers, same_site_only
from gaze_reader.view.settings import ViewSettings

_PAGE = Path(__file__).parent / "page"
_FILES = {"/": "index.html", "/view.css": "view.css", "/view.js": "view.js"}
_HEARTBEAT_SECONDS = 10.0


class Source(Protocol):
    """What stands behind the page. Its methods are called on the server's thread."""

    def set_watched(self, watched: bool) -> None:
        """The first viewer has come, or the last has gone."""

    def show(self, page: str | bytes) -> None:
        """Put a text or a JPEG before the simulated head, or raise `GazeReaderError`."""


class ViewServer:
    """Each viewer gets the newest value of every part, so a slow one skips and never lags."""

    def __init__(self, settings: ViewSettings, source: Source) -> None:
        if not settings.host.strip():
            raise GazeReaderError("view.host is empty; 127.0.0.1 serves this machine alone")
        self._source = source
        self._parts: dict[str, Any] = {}
        self._viewers: dict[web.WebSocketResponse, asyncio.Event] = {}
        app = web.Application(
            middlewares=[same_site_only(settings.host)], client_max_size=uploads.MOST_BYTES
        )
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._dismiss)
        app.add_routes([web.get(path, self._file) for path in _FILES])
        app.add_routes([web.get("/live", self._live), web.post("/{kind:text|image}", self._show)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1.0)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="view", daemon=True)
        self._thread.start()
        try:
            self._wait_for(self._listen(settings))
        except (OSError, UnicodeError) as error:
            self.close()
            number = getattr(error, "errno", None) or 0
            raise GazeReaderError(
                f"the live view cannot listen on {settings.host} port {settings.port}: "
                f"{os.strerror(number) if number > 0 else error}"
            ) from None
        address, port = self._runner.addresses[0][:2]
        address = "localhost" if address in ("0.0.0.0", "::") else address
        self.url = f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"

    def update(self, **parts: Any) -> None:
        """From any thread: `picture` is a JPEG, and any other part is a value for JSON."""
        self._loop.call_soon_threadsafe(self._update, parts)

    def close(self) -> None:
        self._wait_for(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self, settings: ViewSettings) -> None:
        await self._runner.setup()
        await web.TCPSite(self._runner, settings.host, settings.port).start()

    async def _dismiss(self, app: web.Application) -> None:
        await asyncio.gather(*(viewer.close(drain=False) for viewer in self._viewers))

    def _update(self, parts: dict[str, Any]) -> None:
        for news in self._viewers.values():
            self._parts |= parts
            news.set()

    async def _file(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_PAGE / _FILES[request.path])

    async def _show(self, request: web.Request) -> web.Response:
        is_text = request.match_info["kind"] == "text"
        data = await request.read()
        try:
            self._source.show(uploads.checked_text(data) if is_text else uploads.checked_jpeg(data))
        except GazeReaderError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        return web.Response(status=204)

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        viewer = web.WebSocketResponse(timeout=1.0, heartbeat=_HEARTBEAT_SECONDS, compress=False)
        await viewer.prepare(request)
        news = self._viewers[viewer] = asyncio.Event()
        if len(self._viewers) == 1:
            self._source.set_watched(True)
        sending = asyncio.create_task(self._send(viewer, news))
        try:
            async for _ in viewer:
                pass
        finally:
            sending.cancel()
            del self._viewers[viewer]
            if not self._viewers:
                self._parts = {}
                self._source.set_watched(False)
        return viewer

    async def _send(self, viewer: web.WebSocketResponse, news: asyncio.Event) -> None:
        sent: dict[str, Any] = {}
        with suppress(ConnectionError):
            while True:
                news.clear()
                fresh = {name: part for name, part in self._parts.items() if sent.get(name) != part}
                sent |= fresh
                if picture := fresh.pop("picture", None):
                    await viewer.send_bytes(picture)
                if fresh:
                    await viewer.send_json(fresh)
                await news.wait()
