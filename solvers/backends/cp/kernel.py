"""Declares the kernel of the `cp` backend."""

from collections.abc import Callable


def cp_kernel() -> list[Callable[..., int]]:
    from .prepare import prepare
    from .search import search

    return [prepare, search]
