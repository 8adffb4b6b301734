"""Puzzles and their families, the shared constraint Model, and reading them from files."""

import typing as _typing

from .core.constraints import AllDifferent, Clause, Constraint, Linear, Literal, Table
from .core.entry import Entry, InputError
from .core.family import Family, FamilyOption
from .core.lazy import lazy_names as _lazy_names
from .core.model import Model
from .core.puzzle import Game, Minimisation, PathPuzzle, Puzzle, Solution
from .core.registry import family_names, get_family, suites
from .formats.inputs import Inputs, read

if _typing.TYPE_CHECKING:
    from .core.picture import Picture, PictureCell
    from .families.colouring import ChromaticNumber, GraphColouring
    from .families.othello import OthelloEndgame, OthelloPosition, OthelloReconstruction
    from .families.sliding import Sliding
    from .families.sudoku import BaseSudoku, PencilMarks, Sudoku, Variant
    from .families.sudoku.rule import Builder, Cell, Cells, Grid, Rule, Shape, UnknownRule
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "core.picture": ["Picture", "PictureCell"],
            "families.colouring": ["ChromaticNumber", "GraphColouring"],
            "families.othello": ["OthelloEndgame", "OthelloPosition", "OthelloReconstruction"],
            "families.sliding": ["Sliding"],
            "families.sudoku": ["BaseSudoku", "PencilMarks", "Sudoku", "Variant"],
            "families.sudoku.rule": [
                "Builder",
                "Cell",
                "Cells",
                "Grid",
                "Rule",
                "Shape",
                "UnknownRule",
            ],
        },
    )

__all__ = [
    "AllDifferent",
    "BaseSudoku",
    "Builder",
    "Cell",
    "Cells",
    "ChromaticNumber",
    "Clause",
    "Constraint",
    "Entry",
    "Family",
    "FamilyOption",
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
    "Picture",
    "PictureCell",
    "Puzzle",
    "Rule",
    "Shape",
    "Sliding",
    "Solution",
    "Sudoku",
    "Table",
    "UnknownRule",
    "Variant",
    "family_names",
    "get_family",
    "read",
    "suites",
]
