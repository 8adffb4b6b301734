"""The bundled Sudoku suites.

Each choice rests on a seeded random number or on a count of solutions, never on which solution an
engine happens to find, so that every machine makes the same files.
"""

from __future__ import annotations

import string
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random

from ....models import Literal, Solution, Sudoku
from ....solvers import Budget, Find, Outcome, Stop, ask, get_solver
from ...explaining.rate import rate

_SYMBOLS = "." + string.digits[1:] + string.ascii_uppercase
_MOST_SOLUTIONS = 50


def _suite(name: str) -> str:
    """Lines of `puzzle:count:solution`."""
    description, number, recipe = _RECIPES[name]
    lines = [f"# {description}", "# Made by `puzzlebench suites --generate DIR`."]
    lines += map(_line, islice(_puzzles(recipe, Random(name)), number))
    return "\n".join(lines) + "\n"


def _puzzles(recipe: Callable[[Random], Sudoku | None], random: Random) -> Iterator[Sudoku]:
    while True:
        if puzzle := recipe(random):
            yield puzzle


def _line(puzzle: Sudoku) -> str:
    found, again = (_find(puzzle, None, solver) for solver in ("sat", "deduction:guess=true"))
    solutions = sorted(found.solutions)
    if solutions != sorted(again.solutions) or not all(map(puzzle.check, solutions)):
        raise RuntimeError(f"the backends disagree on {puzzle}")
    grids = ["".join(_SYMBOLS[digit] for digit in grid) for grid in (puzzle.givens, *solutions[:2])]
    return ":".join([grids[0], str(found.count), *grids[1:]])


def _find(puzzle: Sudoku, limit: int | None, solver: str = "sat") -> Outcome:
    outcome = ask(solver, puzzle, Find(limit)).outcome
    if outcome.stop not in (Stop.COMPLETE, Stop.LIMIT, Stop.STUCK):
        raise RuntimeError(f"{solver} stopped with {outcome.stop}: {outcome.message}")
    return outcome


def _with(givens: Sequence[int], cell: int, digit: int) -> Sudoku:
    return Sudoku([*givens[:cell], digit, *givens[cell + 1 :]])


def _full_grid(random: Random, size: int) -> Solution:
    """Give each cell, in random order, a random digit that leaves the grid solvable."""
    puzzle = Sudoku([0] * size**2)
    for cell in random.sample(range(size**2), size**2):
        with get_solver("sat").build(puzzle) as built:
            for digit in random.sample(range(1, size + 1), size):
                trial = _with(puzzle.givens, cell, digit)
                if not trial.clash() and built.run(Find(1, [Literal(cell, digit)]), Budget()).count:
                    puzzle = trial
                    break
    return puzzle.givens


def _thin(random: Random, size: int, *, givens: int = 0, top_first: bool = False) -> Sudoku:
    """Blank cells of a full grid, as long as it stays unique, down to that many givens."""
    puzzle = Sudoku(_full_grid(random, size))
    cells = random.sample(range(size**2), size**2)
    for cell in sorted(cells, key=lambda cell: cell // size) if top_first else cells:
        trial = _with(puzzle.givens, cell, 0)
        if size**2 - trial.givens.count(0) >= givens and _find(trial, 2).count == 1:
            puzzle = trial
    return puzzle


def _easy(random: Random) -> Sudoku | None:
    puzzle = _thin(random, 9, givens=36)
    return puzzle if rate(puzzle)[0].level == "easy" else None


def _hard(random: Random) -> Sudoku | None:
    puzzle = _thin(random, 9)
    return puzzle if _find(puzzle, 2, "deduction:techniques=basic").stop is Stop.STUCK else None


def _adversarial(random: Random) -> Sudoku | None:
    """Few givens at the top, and a first row of 987654321: the last one that ascending tries."""
    puzzle = _thin(random, 9, top_first=True)
    first_row = _find(puzzle, 1).solutions[0][:9]
    renamed = {0: 0} | {digit: 9 - column for column, digit in enumerate(first_row)}
    few_at_top = puzzle.givens[:27].count(0) >= 22
    return Sudoku(renamed[digit] for digit in puzzle.givens) if few_at_top else None


def _multiple(random: Random) -> Sudoku | None:
    givens = _thin(random, 9).givens
    puzzle = _with(givens, random.choice([cell for cell in range(81) if givens[cell]]), 0)
    return puzzle if _find(puzzle, _MOST_SOLUTIONS + 1).complete else None


def _unsolvable(random: Random) -> Sudoku | None:
    sound = _thin(random, 9)
    solution = _find(sound, 1).solutions[0]
    cell = random.choice([cell for cell in range(81) if not sound.givens[cell]])
    trials = [_with(sound.givens, cell, digit) for digit in range(1, 10) if digit != solution[cell]]
    subtle = [trial for trial in trials if not trial.clash()]
    return random.choice(subtle) if subtle else None


_RECIPES: dict[str, tuple[str, int, Callable[[Random], Sudoku | None]]] = {
    "easy": ("9×9 with 36 givens, solved by hidden singles in boxes", 20, _easy),
    "hard": ("9×9, minimal, not solved by singles, intersections and subsets", 20, _hard),
    "adversarial": ("9×9 against naive search: a bare top, first row 987654321", 10, _adversarial),
    "multiple": (f"9×9 with 2 to {_MOST_SOLUTIONS} solutions", 20, _multiple),
    "unsolvable": ("9×9 with no solution, though no givens clash", 20, _unsolvable),
    "4x4": ("4×4, minimal", 10, partial(_thin, size=4)),
    "6x6": ("6×6 with boxes of 2×3, minimal", 10, partial(_thin, size=6)),
    "8x8": ("8×8 with boxes of 2×4, minimal", 10, partial(_thin, size=8)),
    "12x12": ("12×12 with boxes of 3×4 and 56 givens", 10, partial(_thin, size=12, givens=56)),
    "16x16": ("16×16 with 110 givens", 10, partial(_thin, size=16, givens=110)),
}
SUITES = {name: partial(_suite, name) for name in _RECIPES}
