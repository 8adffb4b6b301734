"""The keywords of `read` for the built-in families, for type checkers."""

from __future__ import annotations

from typing import Literal, TypedDict


class ReadOptions(TypedDict, total=False):
    family: str | None
    encoding: str | None
    box: tuple[int, int] | Literal["auto"] | None
    symbols: str | None
    goal: str | None
    colours: int | None
    reconstruct: bool
