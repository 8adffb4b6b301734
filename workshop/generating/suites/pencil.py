"""The bundled suite of each pencil genre: a random solution, and clues that make it unique."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from ....models import Literal, Solution
from ....models.pencil.family import all_genres
from ....models.pencil.grid import Grid
from ....models.pencil.layers import Clues
from ....models.pencil.puzzle import PencilPuzzle
from ....solvers import Budget, Built, Find, get_solver
from ....solvers.backends.sat.session import SatSession

_MOST_ROUNDS = 40
"""Clues are dropped in this many groups at most, so that a large grid is quick to make too."""


def random_solution(draft: PencilPuzzle, random: Random) -> Solution | None:
    """Fix one value after another, so that it depends on the seed alone, and not on the engine."""
    model, fixed = draft.full_model(), list[Literal]()
    with SatSession(model) as session:
        if not (found := _find(session, 1)):
            return None
        for variable in random.sample(range(model.decisions), model.decisions):
            for value in random.sample(model.domains[variable], len(model.domains[variable])):
                fixed.append(wanted := Literal(variable, value))
                if fits := found if wanted.holds(found[0]) else _find(session, 1, fixed):
                    found = fits
                    break
                fixed.pop()
    return found[0]


def random_puzzles(genre: type[PencilPuzzle], grid: Grid, random: Random) -> Iterator[PencilPuzzle]:
    """Puzzles with every clue that fits some solution, without end."""
    while True:
        draft = genre.draft(grid, random)
        if solution := random_solution(draft, random):
            yield draft.clued(solution, random)


def generate(genre: type[PencilPuzzle], grid: Grid, random: Random) -> PencilPuzzle:
    puzzle = next(filter(_is_unique, random_puzzles(genre, grid, random)))
    optional = {each.name for each in genre.layers if isinstance(each, Clues) and not each.usual}
    clues = [clue for clue in puzzle.clues() if clue.layer in optional]
    random.shuffle(clues)
    for start in range(min(len(clues), _MOST_ROUNDS)):
        if _is_unique(fewer := puzzle.without(clues[start::_MOST_ROUNDS])):
            puzzle = fewer
    return puzzle


def _find(built: Built, limit: int, assume: Sequence[Literal] = ()) -> Sequence[Solution]:
    return built.run(Find(limit, assume), Budget()).solutions


def _is_unique(puzzle: PencilPuzzle) -> bool:
    with get_solver("sat").build(puzzle) as built:
        return len(_find(built, 2)) == 1


def _suite(genre: type[PencilPuzzle]) -> str:
    random, sides = Random(genre.family), genre.suite_sides
    sizes = " to ".join(dict.fromkeys(f"{side}×{side}" for side in (sides[0], sides[-1])))
    puzzles = ["\n".join(generate(genre, Grid(side, side), random).lines()) for side in sides]
    heading = f"# {genre.title} puzzles of {sizes}, each with one solution"
    return "\n\n".join([heading, *puzzles]) + "\n"


SUITES = {genre.family: partial(_suite, genre) for genre in all_genres()}
