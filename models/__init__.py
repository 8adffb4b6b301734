"""Puzzles, their rules, the shared constraint Model, and reading them from files."""

from ._constraints import AllDifferent, Clause, Constraint, Linear, Literal, Table
from ._entry import Entry, InputError
from ._graphs import ChromaticNumber, GraphColouring
from ._grid import Cell, Cells, Grid, Shape
from ._inputs import Inputs, read
from ._model import Model
from ._othello import OthelloEndgame, OthelloPosition, OthelloReconstruction
from ._pencil_marks import PencilMarks
from ._puzzle import Puzzle, Solution
from ._rule import Builder, Rule, UnknownRule
from ._sliding import Sliding
from ._sudoku import Sudoku
from ._suites import suites
from ._variant import Variant
from ._views import Game, Minimisation, PathPuzzle

__all__ = [
    "AllDifferent",
    "Builder",
    "Cell",
    "Cells",
    "ChromaticNumber",
    "Clause",
    "Constraint",
    "Entry",
    "Game",
    "GraphColouring",
    "Grid",
    "InputError",
    "Inputs",
    "Linear",
    "Literal",
    "Minimisation",
    "Model",
    "OthelloEndgame",
    "OthelloPosition",
    "OthelloReconstruction",
    "PathPuzzle",
    "PencilMarks",
    "Puzzle",
    "Rule",
    "Shape",
    "Sliding",
    "Solution",
    "Sudoku",
    "Table",
    "UnknownRule",
    "Variant",
    "read",
    "suites",
]
