"""Middleware that checks Host, Origin and the token, on requests and WebSockets alike."""

from __future__ import annotations

import ipaddress
import secrets
import socket
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .site import Site

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app, self.site = app, site
        machine = socket.gethostname().lower()
        self.names = {site.host.lower(), machine, f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        connection = HTTPConnection(scope)
        instead = self._check_origin(connection) or self._check_token(connection)
        if instead and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        await (instead or self.app)(scope, receive, with_headers)

    def _check_origin(self, connection: HTTPConnection) -> Response | None:
        headers = connection.headers
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return _refusal("this server does not answer to that Host; use its printed link")
        is_foreign = headers.get("origin", f"http://{host}").lower() != f"http://{host}"
        # A page of another site sends no Origin when it only embeds one of our addresses.
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-dest") != "document" or connection.scope.get("method") != "GET"
        )
        if is_foreign or is_embedded:
            return _refusal("requests from another origin are refused")
        return None

    def _is_ours(self, host: str) -> bool:
        """Whether the Host names this machine. Any other name may be DNS rebinding."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if any(sign in host for sign in "@/?#\\"):
            return False
        if is_loopback(name):
            return True
        return bool(self.site.token) and (name in self.names or _address(name) is not None)

    def _check_token(self, connection: HTTPConnection) -> Response | None:
        if not (token := self.site.token):
            return None
        # Cookies are shared between ports, so each server has a name of its own.
        cookie = f"puzzlebench-{(connection.scope.get('server') or ('', 0))[1]}"

        def is_right(given: str) -> bool:
            return secrets.compare_digest(given.encode(errors="replace"), token.encode())

        if is_right(connection.query_params.get("token", "")):
            if connection.scope.get("method") != "GET":
                return None
            # The redirect keeps the token out of the address bar, bookmarks and screenshots.
            rest = connection.url.remove_query_params("token").query
            path = quote("/" + connection.scope["path"].lstrip("/"))
            response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            response.set_cookie(cookie, token, httponly=True, samesite="lax")
            return response
        if is_right(connection.cookies.get(cookie, "")):
            return None
        return _refusal("this server needs its token; open the whole link that it printed")


def _refusal(message: str) -> Response:
    return PlainTextResponse(message, 403)
