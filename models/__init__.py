"""Puzzles, their rules, the shared constraint Model, and reading them from files."""

from .core.constraints import AllDifferent, Clause, Constraint, Linear, Literal, Table
from .core.entry import Entry, InputError
from .core.model import Model
from .core.puzzle import Puzzle, Solution
from .core.views import Game, Minimisation, PathPuzzle
from .families.colouring import ChromaticNumber, GraphColouring
from .families.othello import OthelloEndgame, OthelloPosition, OthelloReconstruction
from .families.sliding import Sliding
from .families.sudoku.classic import Sudoku
from .families.sudoku.grid import Cell, Cells, Grid, Shape
from .families.sudoku.pencil_marks import PencilMarks
from .families.sudoku.rule import Builder, Rule, UnknownRule
from .families.sudoku.variant import Variant
from .formats.inputs import Inputs, read
from .formats.suites import suites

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
