"""The routes of the Sudoku page. They keep no state: each request carries its puzzle as text.

Other packages use nothing in it.
"""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ...models import InputError
from ...models.families.sudoku.classic import LARGEST, BoxChoice
from ..requests import answer_with, body_of, field, json_of
from ..site import Site
from . import drawing, findings, play, steps, texts

_Values = Mapping[str, Any]
_DEFAULT_SECONDS, _MOST_SECONDS = 20, 60
# A worker may first have to compile its kernels, which no time limit of a solver counts.
_SPARE_SECONDS = 60


def routes(site: Site) -> list[BaseRoute]:
    async def answer(request: Request, seconds: float, *call: Any) -> Response:
        work = site.puzzles.call(*call, seconds=seconds + _SPARE_SECONDS)
        return await answer_with(request, work, texts.for_the_page)

    async def read(request: Request) -> Response:
        query, data = request.query_params, await body_of(request)
        if not re.fullmatch("[0-9]{1,7}", start := query.get("start", "0")):
            raise InputError("start must be a whole number")
        name, symbols = query.get("name", "text")[:200], query.get("symbols", "")[:200] or None
        box = _box(query.get("box", "auto"))
        return await answer(request, 0, texts.rows_in, data, name, box, symbols, int(start))

    def timed(
        work: Callable[..., object], *readers: Callable[[_Values], object]
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            values = await json_of(request)
            seconds = field(values, "seconds", float, _DEFAULT_SECONDS)
            if not 0 < seconds <= _MOST_SECONDS:
                raise InputError(f"seconds must be above 0, and at most {_MOST_SECONDS}")
            arguments = [reader(values) for reader in readers]
            return await answer(request, seconds, work, *arguments, seconds)

        return endpoint

    async def draw(request: Request) -> Response:
        values = await json_of(request)
        givens = None if values.get("givens") is None else _pairs(values, "givens")
        return await answer(request, 0, drawing.draw, _text(values), givens)

    endpoints = {
        "read": read,
        "draw": draw,
        "generate": timed(texts.generated, _generator_options),
        "verify": timed(findings.verdict, _text),
        "count": timed(findings.solution_count, _text),
        "rate": timed(findings.rating, _text),
        "why": timed(findings.diagnosis, _text),
        "repair": timed(findings.repairs, _text),
        "explain": timed(steps.solve, _text, lambda values: field(values, "guess", bool, False)),
        "check": timed(play.check, _text, _entries),
        "hint": timed(play.hint, _text, _entries, lambda values: _pairs(values, "marks")),
    }
    return [Route(f"/{name}", each, methods=["POST"]) for name, each in endpoints.items()]


def _text(values: _Values) -> str:
    return field(values, "text", str)


def _entries(values: _Values) -> list[tuple[int, int]]:
    return _pairs(values, "entries")


def _pairs(values: _Values, name: str) -> list[tuple[int, int]]:
    pairs = field(values, name, list, [])
    if len(pairs) > LARGEST**3 or not all(
        type(pair) is list and list(map(type, pair)) == [int, int] for pair in pairs
    ):
        raise InputError(f"{name} must be a list of [cell, digit]")
    return [(cell, digit) for cell, digit in pairs]


def _generator_options(values: _Values) -> dict[str, Any]:
    return {
        "level": field(values, "level", str, "") or None,
        "variant": field(values, "variant", str, "") or None,
        "size": field(values, "size", int, 9),
        "seed": field(values, "seed", int, 0) % 2**64,
    }


def _box(text: str) -> BoxChoice:
    if text in ("auto", "none"):
        return "auto" if text == "auto" else None
    if match := re.fullmatch("([1-9][0-9]?)x([1-9][0-9]?)", text):
        return int(match[1]), int(match[2])
    raise InputError("box must be auto, none, or ROWSxCOLUMNS, as in 2x3")
