"""Declares the kernel of the `fast` backend."""

from collections.abc import Callable


def fast_kernel() -> list[Callable[..., int]]:
    from .check import check
    from .scan import scan
    from .search import search

    return [scan, search, check]
