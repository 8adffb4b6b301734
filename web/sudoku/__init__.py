"""The routes of the Sudoku page. They keep no state: each request carries its puzzle as text.

Other packages use nothing in it.
"""

from __future__ import annotations

import re
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ...models import InputError
from ...models.families.sudoku.classic import LARGEST, BoxChoice
from ..endpoints import Values, endpoint, in_worker, text, time_limit
from ..requests import MOST_JSON, MOST_UPLOAD, body_of, field, object_in
from ..site import Site
from . import drawing, files, findings, play, steps, texts

_ROW = re.compile("[0-9]{1,7}")


def routes(site: Site) -> list[BaseRoute]:
    endpoints = {
        "read": _read,
        "mended": _mended,
        "draw": endpoint(drawing.draw, text, _givens),
        "generate": endpoint(texts.generated, _generator_options, time_limit),
        "verify": endpoint(findings.verdict, text, time_limit),
        "count": endpoint(findings.solution_count, text, time_limit),
        "rate": endpoint(findings.rating, text, time_limit),
        "why": endpoint(findings.diagnosis, text, time_limit),
        "repair": endpoint(findings.repairs, text, time_limit),
        "explain": endpoint(steps.solve, text, _guess, time_limit),
        "check": endpoint(play.check, text, _entries, time_limit),
        "hint": endpoint(play.hint, text, _entries, _marks, time_limit),
    }
    return [Route(f"/{name}", each, methods=["POST"]) for name, each in endpoints.items()]


async def _read(request: Request) -> Response:
    data = await body_of(request)
    if not _ROW.fullmatch(start := request.query_params.get("start", "0")):
        raise InputError("start must be a whole number")
    return await in_worker(request, files.rows_in, _upload(request, data), int(start))


async def _mended(request: Request) -> Response:
    """The body is a line of JSON, with the new text of each changed row; and then the file."""
    line, _, data = (await body_of(request, MOST_JSON + MOST_UPLOAD)).partition(b"\n")
    if not all(map(_ROW.fullmatch, values := object_in(line))):
        raise InputError("each key of the changes must be a row's number")
    changes = {int(row): field(values, row, str) for row in values}
    return await in_worker(request, files.mended, _upload(request, data), changes)


def _upload(request: Request, data: bytes) -> files.Upload:
    """The query's `family` is a name or `any`. Without it, only Sudoku is taken."""
    query = request.query_params
    family = query.get("family")
    options = {
        "box": _box(query.get("box", "auto")),
        "symbols": query.get("symbols", "")[:200] or None,
        "family": None if family == "any" else family,
    }
    return files.Upload(data, query.get("name", "text")[:200], options, family is not None)


def _guess(values: Values) -> bool:
    return field(values, "guess", bool, False)


def _givens(values: Values) -> list[tuple[int, int]] | None:
    return None if values.get("givens") is None else _pairs(values, "givens")


def _marks(values: Values) -> list[tuple[int, int]]:
    return _pairs(values, "marks")


def _entries(values: Values) -> list[tuple[int, int]]:
    return _pairs(values, "entries")


def _pairs(values: Values, name: str) -> list[tuple[int, int]]:
    pairs = field(values, name, list, [])
    if len(pairs) > LARGEST**3 or not all(
        type(pair) is list and list(map(type, pair)) == [int, int] for pair in pairs
    ):
        raise InputError(f"{name} must be a list of [cell, digit]")
    return [(cell, digit) for cell, digit in pairs]


def _generator_options(values: Values) -> dict[str, Any]:
    return {
        "level": field(values, "level", str, "") or None,
        "variant": field(values, "variant", str, "") or None,
        "size": field(values, "size", int, 9),
        "seed": field(values, "seed", int, 0) % 2**64,
    }


def _box(box: str) -> BoxChoice:
    if box in ("auto", "none"):
        return "auto" if box == "auto" else None
    if match := re.fullmatch("([1-9][0-9]?)x([1-9][0-9]?)", box):
        return int(match[1]), int(match[2])
    raise InputError("box must be auto, none, or ROWSxCOLUMNS, as in 2x3")
