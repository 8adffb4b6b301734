"""Puzzles, their rules, the shared constraint Model, and reading them from files."""

from ._constraints import AllDifferent, Clause, Constraint, Linear, Literal, Table
from ._entry import Entry, InputError
from ._inputs import Inputs, read
from ._model import Model
from ._pencil_marks import PencilMarks
from ._puzzle import Puzzle, Solution
from ._sudoku import Sudoku
from ._suites import suites

__all__ = [
    "AllDifferent",
    "Clause",
    "Constraint",
    "Entry",
    "InputError",
    "Inputs",
    "Linear",
    "Literal",
    "Model",
    "PencilMarks",
    "Puzzle",
    "Solution",
    "Sudoku",
    "Table",
    "read",
    "suites",
]
