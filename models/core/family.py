"""The Family record: all that the rest of the program knows about a kind of puzzle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from .entry import Entry
from .puzzle import Puzzle
from .reader import Reader

Stored = Mapping[str, Any]
"""What `Puzzle.to_dict` gave."""


@dataclass(frozen=True)
class FamilyOption:
    """Something that a user says about a family's inputs: `--NAME` or the keyword `NAME`."""

    name: str
    help: str
    parse: Callable[[str], Any] | None = None
    """From the command line's text, raising ValueError. With None, the option is a switch."""
    metavar: str | None = None
    check: Callable[[Any], object] | None = None
    """Raises ValueError for a value that cannot be used, wherever it came from."""
    default: Any = None
    aliases: tuple[str, ...] = ()
    in_suites: Literal["used", "ignored", "drops counts"] = "used"
    """What a value does to a bundled suite. The last discards its known counts and costs."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """A kind of puzzle: how it is named, read, written and stored.

    A module of `models/families/` holds its record as `FAMILY`. Another package names its own in
    the entry point group `puzzlebench.families`. What differs from puzzle to puzzle, such as the
    picture, is a method of the Puzzle.
    """

    name: str
    """For `--family`; also the `family` of its puzzles."""
    title: str
    """As it stands inside a sentence: "sliding puzzles"."""
    read: Callable[..., list[Entry]]
    """From a text and its origin, with the family's options as keywords.

    A faulty puzzle is an Entry with an `error`. A text with no puzzle at all raises InputError.
    """
    recognises: Callable[[str], bool] = lambda head: False
    """Whether a text that starts so is surely of this family. If not, `--family` must say so."""
    claims: Callable[[str], bool] = lambda line: False
    """Whether this one line is surely a whole puzzle of the family, so that it may stand among
    others' lines. `read` is then given the text with those emptied."""
    readers: Callable[[], Iterable[Reader]] = tuple
    """Further file formats, tried in order before `read`. It may import them on demand."""
    endings: Sequence[str] = ()
    """Those of `formats.text.model_ending` whose files are the family's, whatever they hold."""
    convert: Callable[[object], Puzzle | None] = lambda value: None
    """The puzzle that another library's object states, or None. A refusal is a ValueError."""
    write: Callable[[Any], str] = str
    """A puzzle as the one line that an external program is given."""
    restore: Callable[[Stored], Puzzle | None] | None = None
    """The inverse of `to_dict`. By default, `read` is given the stored text, `str(puzzle)`."""
    features: Callable[[Stored], Mapping[str, int]] = lambda stored: {}
    """Numbers that describe a stored puzzle. `report --by` takes each; `size` is a grid's side."""
    random: Callable[..., Puzzle] | None = None
    """Draws a puzzle, solvable or not, from a `Random`. Its keywords are a study's parameters."""
    options: Sequence[FamilyOption] = ()
    suites: Mapping[str, Path] = field(default_factory=dict[str, Path])
    """Text files by name, each with a first line that describes it."""
    sample: Sequence[str] = ()
    """The suites that `compare` draws on when it has no input; by default, all."""
    kinds: Mapping[str, str] = field(default_factory=dict[str, str])
    """Other values of `Puzzle.family` that belong to it, each with a title.

    A kind with the family's own title is ranked together with the family; any other, on its own.
    """
    noun: str = ""
    """One of its puzzles, for messages: "a sliding puzzle"."""


def suites_beside(module_file: str, *names: str) -> dict[str, Path]:
    """The files `suites/NAME.txt` in a module's folder."""
    folder = Path(module_file).with_name("suites")
    return {name: folder / f"{name}.txt" for name in names}
