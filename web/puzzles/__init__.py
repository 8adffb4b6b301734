"""The routes `/api/puzzles/…`: a puzzle of any family, drawn and solved. They keep no state.

Other packages may use `findings`, `texts`.
"""

from __future__ import annotations

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ...models.core.registry import all_families
from ..endpoints import Values, endpoint, text, time_limit
from ..requests import as_json, field
from ..site import Site
from . import findings


def routes(site: Site) -> list[BaseRoute]:
    endpoints = {
        "draw": endpoint(findings.drawing, text, _family),
        "sheet": endpoint(findings.sheet, text, _family, _name),
        "verify": endpoint(findings.verdict, text, _family, time_limit),
        "count": endpoint(findings.solution_count, text, _family, time_limit),
    }
    posts = [Route(f"/{name}", each, methods=["POST"]) for name, each in endpoints.items()]
    return [Route("/families", _families), *posts]


def _families(request: Request) -> Response:
    """The `families`, each with its `name` and `title`. Not async, since it imports them all."""
    return as_json({"families": [{"name": f.name, "title": f.title} for f in all_families()]})


def _family(values: Values) -> str | None:
    return field(values, "family", str, "") or None


def _name(values: Values) -> str:
    return field(values, "name", str, "")[:200]
