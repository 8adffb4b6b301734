"""Makes endpoints that run a function on a puzzle in a worker."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from ..models import InputError
from .requests import answer_with, field, json_of
from .site import site_of

Values = Mapping[str, Any]
_DEFAULT_SECONDS, _MOST_SECONDS = 20, 60
# A worker may first have to compile its kernels, which no time limit of a solver counts.
_SPARE_SECONDS = 60


async def in_worker(request: Request, *call: Any, seconds: float = 0) -> Response:
    work = site_of(request).puzzles.call(*call, seconds=seconds + _SPARE_SECONDS)
    return await answer_with(request, work)


def endpoint(
    work: Callable[..., object], *readers: Callable[[Values], object]
) -> Callable[[Request], Awaitable[Response]]:
    """Each reader takes one of the work's arguments from the request's JSON."""

    async def answer(request: Request) -> Response:
        values = await json_of(request)
        arguments = [reader(values) for reader in readers]
        return await in_worker(request, work, *arguments, seconds=time_limit(values))

    return answer


def text(values: Values) -> str:
    return field(values, "text", str)


def time_limit(values: Values) -> float:
    seconds = field(values, "seconds", float, _DEFAULT_SECONDS)
    if not 0 < seconds <= _MOST_SECONDS:
        raise InputError(f"seconds must be above 0, and at most {_MOST_SECONDS}")
    return seconds
