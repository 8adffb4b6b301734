"""What the options that were left as "auto" chose, so that a record can say which algorithm ran."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import contextmanager
from contextvars import ContextVar

AUTO = "auto"
"""The backend that runs others."""
_chosen: ContextVar[dict[str, str] | None] = ContextVar("chosen", default=None)


def note_choice(option: str, value: object) -> None:
    """Called where "auto" is resolved. Of two values for one option, the later counts."""
    if (chosen := _chosen.get()) is not None:
        chosen[option] = str(value).lower()


def note_solvers(names: Iterable[str]) -> None:
    """Called by the backend `auto`, with all that it has used so far."""
    note_choice("solver", "+".join(dict.fromkeys(names)))


def solvers_in(choices: str) -> list[str]:
    """What `note_solvers` left in an Attempt's `auto`."""
    notes = (each.partition("=") for each in choices.split(":"))
    return [name for option, _, names in notes if option == "solver" for name in names.split("+")]


@contextmanager
def noting_choices() -> Generator[dict[str, str]]:
    token = _chosen.set(chosen := {})
    try:
        yield chosen
    finally:
        _chosen.reset(token)
