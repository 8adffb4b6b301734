"""The routes `/api/race/…`: live comparisons on any family, and the saved runs.

Other packages use nothing in it.
"""

from __future__ import annotations

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ...models import InputError, suites
from ...models.core.registry import all_families
from ..requests import answer_with, as_json, json_of, while_connected
from ..site import Site
from ..workers import Unfinished
from . import saved_runs
from .live import LiveRace
from .request import describe_entrants, parse_selection

_READING_S, _LISTING_S = 30, 10
_REPORT_S = 180


def routes(site: Site) -> list[BaseRoute]:
    async def entrants(request: Request) -> Response:
        """From a Selection: the number of `puzzles`, `tasks`, `task`, and `backends`."""
        selection = parse_selection(await json_of(request))
        work = site.puzzles.call(describe_entrants, selection, seconds=_READING_S)
        return await answer_with(request, work)

    async def live(socket: WebSocket) -> None:
        await LiveRace(site, socket).serve()

    async def runs(request: Request) -> Response:
        """The newest `runs`, each with its `id` and `name`; and their `total`."""
        work = site.puzzles.call(saved_runs.listing, site.results, _LISTING_S, seconds=_READING_S)
        return await answer_with(request, work)

    async def report(request: Request) -> Response:
        arguments = site.results, request.path_params["run"]
        work = site.puzzles.call(saved_runs.report_of, *arguments, seconds=_REPORT_S)
        try:
            page = await while_connected(request, work)
        except (InputError, Unfinished) as error:
            text = f"This run cannot be opened: {error}".encode(errors="replace")
            return PlainTextResponse(text, 400 if isinstance(error, InputError) else 503)
        if page is None:
            return PlainTextResponse("No saved run has that id.", 404)
        html, policy = page
        return Response(html, media_type="text/html", headers={"content-security-policy": policy})

    return [
        Route("/suites", _suites),
        Route("/entrants", entrants, methods=["POST"]),
        WebSocketRoute("/live", live),
        Route("/runs", runs),
        Route("/runs/{run}/report", report),
    ]


async def _suites(request: Request) -> Response:
    """The bundled `suites`, each with its `name`, `family` and `description`."""
    descriptions = suites()
    found = [
        {"name": name, "family": family.title, "description": descriptions[name]}
        for family in all_families()
        for name in family.suites
    ]
    return as_json({"suites": found})
