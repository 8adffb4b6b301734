"""Entry, one row of an input, and InputError."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .puzzle import Puzzle, Solution


class InputError(ValueError):
    """A wrong call, or a file that cannot be used. The message is fit to show to the user."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One row of an input: a puzzle, or the reason why it could not be read."""

    source: str
    """The file and line, as `book.txt:12`."""
    puzzle: Puzzle | None = None
    """None for an invalid row."""
    position: Puzzle | None = None
    """How far someone has got with `puzzle`, if the input gives that (as pencil marks, say)."""
    error: str = ""
    _read_stop: str = ""
    """`timeout` or `memout` if the `error` is that reading passed a limit: the row may be sound."""
    text: str = ""
    """An invalid row as it was written."""
    name: str = ""
    suite: str = ""
    known_solutions: tuple[Solution, ...] = ()
    """Solutions that the input gives. They count as evidence only once they are checked."""
    known_count: int | None = None
    """The exact number of solutions, if the input gives it."""
    known_cost: int | None = None
    """The cost of its best solution, if the input gives it."""
    warning: str = ""
    """What a verdict may not cover, such as drawings or text that could state a further rule."""
    unread_drawings: str = ""
    """The drawings that `warning` names. Rules that they stand for would change the verdict."""
    _text_warning: str = ""
    """The part of `warning` that is needless once the answer key is the only solution."""
    rule_text: str = ""
    """The rules in the setter's own words, if the input has them. They are never interpreted."""
    parameters: Mapping[str, int | float | str] = field(default_factory=dict, hash=False)
    """The user's own facts about it, such as how it was generated. `report --by` takes each."""
    _columns: Sequence[tuple[str, object]] = field(default=(), compare=False, repr=False)
    """The labels and values beside it that are not interpreted, such as an author."""
    sha256: str = field(default="", compare=False)
    """The hash of the file that it was read from."""


def warned(entry: Entry, note: str) -> Entry:
    """The entry with one more warning, unless the note is empty or it has that already."""
    if note in entry.warning:
        return entry
    return replace(entry, warning="; ".join(filter(None, [entry.warning, note])))
