"""What the options that were left as "auto" chose, so that a record can say which algorithm ran."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar

_chosen: ContextVar[dict[str, str] | None] = ContextVar("chosen", default=None)


def note_choice(option: str, value: object) -> None:
    """Called where "auto" is resolved. Of two values for one option, the later counts."""
    if (chosen := _chosen.get()) is not None:
        chosen[option] = str(value).lower()


@contextmanager
def noting_choices() -> Generator[dict[str, str]]:
    token = _chosen.set(chosen := {})
    try:
        yield chosen
    finally:
        _chosen.reset(token)
