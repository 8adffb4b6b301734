"""Chooses backends when the user names none, from what each declares in the registry."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache

from ..models import Minimisation, Puzzle
from ..models.core.puzzle import LargeModel
from .outcome import Find
from .registry import BUILT_IN, View, get_solver


def rivals(puzzles: Iterable[Puzzle]) -> list[str]:
    """The solvers that are worth comparing on any of the puzzles; with none, on a Model."""
    names: list[str] = []
    for puzzle in {type(puzzle): puzzle for puzzle in puzzles}.values() or [None]:
        traits = _traits(puzzle)
        for name, backend in sorted(BUILT_IN.items(), key=lambda item: item[1].last):
            names += [name] * any(trait in backend.compared for trait in traits)
            names += [f"{name}:{s}" for s, where in backend.with_options.items() if where in traits]
    return list(dict.fromkeys(names))


def narrow_rivals(puzzles: Collection[Puzzle]) -> list[str]:
    """The solvers that join the `rivals` only because they take every one of these puzzles."""
    families, names = {puzzle.family for puzzle in puzzles}, list[str]()
    for name, backend in BUILT_IN.items():
        if families and families <= {*backend.if_takes_all}:
            solver = get_solver(name)
            if not solver.unavailable() and not any(solver.refuses(p, Find()) for p in puzzles):
                names.append(name)
    return names


def favourite(puzzle: Puzzle | None) -> str:
    """The backend that is likeliest to settle the puzzle."""
    return _preferred(puzzle)[0]


def first_tries(puzzle: Puzzle) -> list[str]:
    """The solvers that `auto` would try before the favourite, the best first."""
    return _first_tries(*_traits(puzzle), puzzle._is_small())


@cache
def _first_tries(family: View | str, view: View | str, is_small: bool) -> list[str]:
    settings = {
        name: each.tried.get(family, each.tried.get(view))
        for name, each in BUILT_IN.items()
        if is_small or family not in each.if_small
    }
    return [f"{name}:{s}".rstrip(":") for name, s in settings.items() if s is not None]


def witness_for(puzzle: Puzzle | None, suspects: Collection[str]) -> str:
    """A backend that should find the solution that one of the `suspects` missed."""
    choices = _preferred(puzzle)[:2]
    return choices[-1] if choices[0] in suspects else choices[0]


def last_resort(puzzle: Puzzle) -> str | None:
    """A backend that finds some solution at once, where the favourite finds none in time."""
    traits = set(_traits(puzzle))
    return next((name for name, each in BUILT_IN.items() if traits & {*each.last_resort}), None)


def specialist(puzzle: Puzzle) -> str | None:
    """A backend that is made for the puzzle's family."""
    return next((name for name, each in BUILT_IN.items() if puzzle.family in each.compared), None)


def _preferred(puzzle: Puzzle | None) -> list[str]:
    return _ranked(*_traits(puzzle))


@cache
def _ranked(*traits: View | str) -> list[str]:
    ranked = [
        (level, backend.preferred[trait], name)
        for level, trait in enumerate(traits)
        for name, backend in BUILT_IN.items()
        if trait in backend.preferred
    ]
    return [name for *_, name in sorted(ranked)]


def _traits(puzzle: Puzzle | None) -> list[View | str]:
    """The puzzle's family and its View."""
    if puzzle is None:
        return [View.MODEL]
    view = View.MODEL
    if "game" in puzzle.views:
        view = View.GAME
    elif "path" in puzzle.views:
        view = View.SHORTEST_PATH if isinstance(puzzle, Minimisation) else View.FINITE_PATH
    elif "objective" in puzzle.views:
        view = View.OBJECTIVE
    elif "model" not in puzzle.views or isinstance(puzzle, LargeModel):
        view = View.LARGE
    return [puzzle.family, view]
