"""The Starlette application: the page, its static files, and each screen's routes."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..models import InputError
from . import othello, puzzles, race, sliding, sudoku
from .guard import Guard
from .requests import as_json
from .site import Site, site_of
from .workers import Unfinished

_STATIC = Path(__file__).with_name("static")
_PAGES = ("/", "/race", "/sliding", "/othello")
_ROUTERS = {
    "puzzles": puzzles,
    "sudoku": sudoku,
    "race": race,
    "sliding": sliding,
    "othello": othello,
}


def application(site: Site) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncGenerator[None]:
        yield
        await site.close()

    routes = [
        *(Route(path, _page) for path in _PAGES),
        Route("/api/site", _about),
        *(Mount(f"/api/{name}", routes=each.routes(site)) for name, each in _ROUTERS.items()),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    kinds = InputError, Unfinished, HTTPException, ClientDisconnect
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Guard, site)],
        exception_handlers=dict.fromkeys(kinds, _error),
        lifespan=lifespan,
    )
    app.state.site = site
    return app


async def _page(request: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


async def _about(request: Request) -> Response:
    """`GET /api/site` gives the `token`, for links to share. Whoever can ask has it already."""
    return as_json({"token": site_of(request).token})


async def _error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return as_json({"error": error.detail}, error.status_code)
    return as_json({"error": str(error)}, 503 if isinstance(error, Unfinished) else 400)
