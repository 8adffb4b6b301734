"""Reads requests within size limits, and answers them with JSON."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from ..models import InputError
from .wording import for_the_page
from .workers import Interrupted, Unfinished

_T = TypeVar("_T")
MOST_UPLOAD = 5 * 2**20
MOST_JSON = 2**20
_NEEDED: Any = object()
_KINDS: dict[type, str] = {str: "text", int: "a whole number", float: "a number"}
_KINDS |= {bool: "true or false", list: "a list", dict: "an object"}


def as_json(value: Any, status: int = 200) -> Response:
    """A JSON response in ASCII, since text from JSON may hold half a surrogate pair."""
    return Response(json.dumps(value, allow_nan=False), status, media_type="application/json")


async def body_of(request: Request, most: int = MOST_UPLOAD) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise HTTPException(413, f"that is over {most // 2**20} MB; use the command line")
    return bytes(body)


async def json_of(request: Request) -> dict[str, Any]:
    return object_in(await body_of(request, MOST_JSON))


def object_in(text: str | bytes) -> dict[str, Any]:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InputError("the message is not a JSON object")
    return values


def field(values: Mapping[str, Any], name: str, kind: type[_T], default: _T = _NEEDED) -> _T:
    value = values.get(name)
    if value is None and default is not _NEEDED:
        return default
    if type(value) is kind or (kind is float and type(value) is int):
        return value  # pyright: ignore[reportReturnType]
    raise InputError(f"{name} must be {_KINDS[kind]}")


async def answer_with(request: Request, work: Awaitable[Any]) -> Response:
    """The work's result as JSON. If it fails, the request was sound: `error` has status 200.

    With `retry`, the same request may succeed later.
    """
    try:
        return as_json(await while_connected(request, work))
    except Interrupted as error:
        return as_json({"error": str(error), "retry": True})
    except (InputError, Unfinished) as error:
        return as_json({"error": for_the_page(str(error))})


async def while_connected(request: Request, work: Awaitable[_T]) -> _T:
    """The work's result. It is cancelled if the visitor leaves. Read the body first."""
    task, leaving = asyncio.ensure_future(work), asyncio.ensure_future(_until_gone(request.receive))
    try:
        await asyncio.wait([task, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise HTTPException(499, "the visitor left")
        return task.result()
    finally:
        task.cancel()
        leaving.cancel()


async def _until_gone(receive: Callable[[], Awaitable[Mapping[str, Any]]]) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
