"""Finds families (the modules of `models/families/`, then the plug-ins) and their suites.

A family is imported only when it is needed. The default one is always tried first, so a job that
has only its puzzles loads no other family, and does not look for plug-ins.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .. import families as built_in
from ..pencil import genres_ruled_out
from .entry import Entry, InputError
from .family import Family, FamilyOption, Stored
from .puzzle import Puzzle

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints
_LONGEST_NAME = 40


def family_names() -> list[str]:
    """The built-in families, then those of the entry point group `puzzlebench.families`."""
    return list(dict.fromkeys([*_modules(), *sorted(_plugins().names)]))


@cache
def get_family(name: str) -> Family:
    """The family that `--family NAME` stands for."""
    if name in _modules():
        return import_module(f".{_modules()[name]}", built_in.__name__).FAMILY
    if name not in _plugins().names:
        raise InputError(f"the family cannot be {name!r}; choose from {', '.join(family_names())}")
    plugin = _plugins()[name]
    try:
        family = plugin.load()
    except Exception as error:
        raise InputError(f"{name}: cannot load {plugin.value}: {error}") from error
    if not isinstance(family, Family) or family.name != name:
        raise InputError(f"{name}: {plugin.value} is not a Family with the name {name!r}")
    return family


def is_family_name(name: str) -> bool:
    """Whether a built-in family has this name. It imports none."""
    return name in _modules()


@cache
def default_family() -> Family:
    return get_family(built_in.DEFAULT)


def all_families(text: str | None = None) -> Iterator[Family]:
    """Every family, imported when it is reached. A broken plug-in is skipped with a warning.

    With a text, some of those that cannot read it, or have no suite of that name, are left out.
    """
    yield default_family()
    left_out = {built_in.DEFAULT, *(() if text is None else genres_ruled_out(text))}
    yield from (get_family(name) for name in _modules() if name not in left_out)
    yield from _working_plugins()


def families_to_ask(text: str) -> Iterator[Family]:
    """Every family, in the order in which they are asked whether a text is theirs."""
    yield from map(get_family, built_in.ASKED_FIRST)
    yield from (each for each in all_families(text) if each.name not in built_in.ASKED_FIRST)


@cache
def owner_of(kind: str) -> Family | None:
    """The family of the puzzles with this `Puzzle.family`; None if none is registered."""
    return next((each for each in all_families() if kind == each.name or kind in each.kinds), None)


def title_of(kind: str) -> str:
    family = owner_of(kind)
    return family.kinds.get(kind, family.title) if family else kind


def ranking_group(stored: Stored) -> str:
    """The kind of puzzle within which a stored one is ranked."""
    family = owner_of(kind := stored["family"])
    return family.name if family and title_of(kind) == family.title else kind


def features_of(stored: Stored) -> Mapping[str, int]:
    family = owner_of(stored["family"])
    return family.features(stored) if family else {}


def restore(stored: Stored) -> Puzzle | None:
    """The puzzle, or None if its family or one of its rules is not known."""
    if not (family := owner_of(stored["family"])):
        return None
    try:
        if family.restore:
            return family.restore(stored)
        [entry] = read_as(family, stored["puzzle"], "its text", {})
        if entry.puzzle is None:
            raise ValueError(entry.error)
        return entry.puzzle
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"puzzles.jsonl: puzzle {stored['id']} is damaged ({error})") from None


def read_as(family: Family, text: str, origin: str, options: Mapping[str, Any]) -> list[Entry]:
    """Call the family's `read` with a value for each of its options, and no other keyword."""
    own = {each.name: options.get(each.name, each.default) for each in family.options}
    return family.read(text, origin, **own)


def all_options() -> Iterator[FamilyOption]:
    return (option for family in all_families() for option in family.options)


def check_options(options: Mapping[str, Any]) -> None:
    """Raises InputError for a value that cannot be used, and TypeError for an unknown keyword."""
    for name, value in options.items():
        if name == "family":
            if value is not None:
                get_family(str(value))
            continue
        if name == "encoding":
            if value is not None:
                check_encoding(value)
            continue
        if not (option := next((each for each in all_options() if each.name == name), None)):
            raise TypeError(f"unexpected keyword argument {name!r}: no family has such an option")
        if option.check and value != option.default:
            try:
                option.check(value)
            except ValueError as error:
                raise InputError(str(error)) from None


def check_encoding(name: Any) -> str:
    try:
        "a".encode(name).decode(name)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{name!r:.40} is not an encoding, such as utf-8 or cp1250") from None
    return name


@cache
def _modules() -> dict[str, str]:
    """Module names by family name, which has hyphens in place of underscores."""
    found = [name.removesuffix(".py") for name in sorted(os.listdir(built_in.__path__[0]))]
    modules = [name for name in found if name.isidentifier() and not name.startswith("_")]
    return {name.replace("_", "-"): name for name in [*built_in.FIRST, *modules]}


@cache
def _plugins() -> EntryPoints:
    from importlib.metadata import entry_points  # slow to import

    return entry_points(group="puzzlebench.families")


@cache
def _working_plugins() -> list[Family]:
    working: list[Family] = []
    for name in sorted(_plugins().names.difference(_modules())):
        try:
            working.append(get_family(name))
        except InputError as error:
            warnings.warn(f"a family is left out: {error}", stacklevel=1)
    return working


def suites() -> dict[str, str]:
    """The name and description of each bundled suite. `read(name)` gives its puzzles."""
    return {
        name: path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for family in all_families()
        for name, path in family.suites.items()
    }


def suite_owner(name: str) -> Family | None:
    if len(name) > _LONGEST_NAME:  # a typed puzzle, which need not load every family
        return None
    return next((family for family in all_families(name) if name in family.suites), None)
