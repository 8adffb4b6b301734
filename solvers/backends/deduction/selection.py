"""Turns the names that a user gives into an ordered list of techniques."""

from __future__ import annotations

import difflib
import re
import runpy
from collections.abc import Iterable, Iterator

from ....models import InputError
from .catalogue import CATALOGUE, EXPLAINER, SETS, UNIQUENESS, Finder
from .position import Technique

Techniques = str | Technique | Iterable[str | Technique]
"""Names of techniques, families and sets (with commas between them), `.py` files, or your own."""

_OTHER_NAMES = {
    "locked candidates": ["pointing", "claiming"],
    "naked quadruple": ["naked quad"],
    "hidden quadruple": ["hidden quad"],
    "kite": ["two-string kite"],
    "2-string kite": ["two-string kite"],
    "unique rectangle": [f"unique rectangle type {number}" for number in range(1, 7)],
    "alternating inference chain": ["AIC"],
    "nice loop": ["continuous loop", "discontinuous loop"],
    "forcing chain": [finder.name for finder in CATALOGUE if finder.name.endswith("forcing chain")],
}


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()).replace("color", "colour").removesuffix("s")


_NAMED: dict[str, list[str]] = {
    **_OTHER_NAMES,
    **{
        finder.family: [r.name for r in CATALOGUE if r.family == finder.family]
        for finder in CATALOGUE
    },
    **{
        name: [r.name for r in CATALOGUE if r.family in families] for name, families in SETS.items()
    },
    **{finder.name: [finder.name] for finder in CATALOGUE},
}
_KEYS = {_key(name): name for name in _NAMED}


def technique_names(techniques: Techniques = "all") -> list[str]:
    """The techniques that a choice stands for, in the order in which they are tried."""
    return list(dict.fromkeys(finder.name for finder in choose(techniques)))


def choose(techniques: Techniques) -> list[Finder]:
    """The chosen techniques, simplest first. `no-NAME` removes some: from `all`, if it is first."""
    items = list(_items(techniques))
    if not items:
        raise InputError("name at least one technique; `puzzlebench techniques` lists them")
    if any(isinstance(item, str) and _key(item) == "explainer" for item in items):
        if len(items) > 1:
            raise InputError("explainer is a whole list in its own order; name nothing beside it")
        return list(EXPLAINER)
    names: set[str] = set()
    for index, item in enumerate(items):
        if isinstance(item, Technique):
            continue
        if without := re.match(r"(?:-|no[-_ ])(.*)", item, re.IGNORECASE):
            names = (names if index else set(_named("all"))).difference(_named(without[1]))
        else:
            names.update(_named(item))
    places = {finder.name: place for place, finder in enumerate(CATALOGUE)}
    finders = [(places[finder.name], finder) for finder in CATALOGUE if finder.name in names]
    for own in dict.fromkeys(item for item in items if isinstance(item, Technique)):
        finder = Finder(own.name, UNIQUENESS if own.assumes_unique else "own", own._moves)
        finders.append((places[_named(own.after)[-1]], finder))
    if not finders:
        raise InputError("that choice leaves no technique")
    return [finder for _, finder in sorted(finders, key=lambda placed: placed[0])]


def _items(techniques: Techniques) -> Iterator[str | Technique]:
    for item in [techniques] if isinstance(techniques, str | Technique) else techniques:
        if isinstance(item, Technique):
            yield item
        elif not isinstance(item, str):
            raise InputError(f"{item!r} is neither the name of a technique nor a Technique")
        else:
            # A solver's option cannot hold a comma, so a plus does as well.
            for name in map(str.strip, re.split(r",|(?<![Bb][Uu][Gg])\+", item)):
                yield from _from_file(name) if name.endswith(".py") else filter(None, [name])


def _from_file(path: str) -> list[Technique]:
    try:
        found = [each for each in runpy.run_path(path).values() if isinstance(each, Technique)]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except Exception as error:
        raise InputError(f"{path}: {type(error).__name__}: {error}") from None
    if not found:
        raise InputError(f"{path}: it defines no Technique")
    return found


def _named(name: str) -> list[str]:
    if _key(name) in _KEYS:
        return _NAMED[_KEYS[_key(name)]]
    close = difflib.get_close_matches(_key(name), _KEYS, 1)
    guess = f"did you mean {_KEYS[close[0]]}? " if close else ""
    raise InputError(f"no technique is named {name!r}; {guess}`puzzlebench techniques` lists them")
