"""Declares the kernel of the `alphabeta` backend."""

from collections.abc import Callable


def alphabeta_kernel() -> list[Callable[..., int]]:
    from .search import perft, search

    return [search, perft]
