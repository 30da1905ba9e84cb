"""Keeps other web sites from watching the camera or driving the simulator through a browser."""

import socket
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def same_site_only(host: str) -> Middleware:
    """Refuses a request that another site's page made, or that came under a foreign name.

    A site can point a name of its own at this machine (DNS rebinding), but not an address.
    """
    machine = socket.gethostname().lower()
    names = {"localhost", host.lower(), machine, f"{machine}.local"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not _names_this_machine(request, names):
            raise web.HTTPForbidden(text="Open this page by the robot's address or host name.")
        own = f"http://{request.host}"
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        site = "none" if is_link else request.headers.get("Sec-Fetch-Site", "none")
        if request.headers.get("Origin", own) != own or site not in ("none", "same-origin"):
            raise web.HTTPForbidden(text="Requests from other sites are refused.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _names_this_machine(request: web.Request, names: set[str]) -> bool:
    try:
        name = request.url.host or ""
        return name in names or bool(ip_address(name))
    except ValueError:
        return False
