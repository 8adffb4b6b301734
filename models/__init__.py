"""Puzzles and their families, the shared constraint Model, and reading them from files."""

import typing as _typing

from .core.constraints import (
    AllDifferent,
    Clause,
    Constraint,
    Global,
    LazyGlobal,
    Linear,
    Literal,
    Objective,
    Table,
)
from .core.entry import Entry, InputError
from .core.family import Family, FamilyOption
from .core.lazy import lazy_names as _lazy_names
from .core.model import Model
from .core.puzzle import Game, Minimisation, ModelPuzzle, PathPuzzle, Puzzle, Solution
from .core.registry import family_names, get_family, suites
from .formats.inputs import Inputs, read

if _typing.TYPE_CHECKING:
    from .constraints.circuit import Circuit
    from .constraints.connected import Connected
    from .constraints.cumulative import Cumulative
    from .constraints.element import Element
    from .constraints.extremum import Maximum, Minimum
    from .constraints.no_overlap import NoOverlap
    from .constraints.product import Product
    from .constraints.regular import Regular
    from .constraints.single_loop import SingleLoop
    from .core.builder import ModelBuilder
    from .core.picture import Picture, PictureCell
    from .families.colouring import ChromaticNumber, GraphColouring
    from .families.othello import OthelloEndgame, OthelloPosition, OthelloReconstruction
    from .families.problems.base import Problem
    from .families.sliding import Sliding
    from .families.sudoku import BaseSudoku, PencilMarks, Sudoku, Variant
    from .families.sudoku.builder import Builder
    from .families.sudoku.rule import Rule, UnknownRule
    from .families.sudoku.shape import Cell, Cells, Grid, Shape
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "constraints.circuit": ["Circuit"],
            "constraints.connected": ["Connected"],
            "constraints.cumulative": ["Cumulative"],
            "constraints.element": ["Element"],
            "constraints.extremum": ["Maximum", "Minimum"],
            "constraints.no_overlap": ["NoOverlap"],
            "constraints.product": ["Product"],
            "constraints.regular": ["Regular"],
            "constraints.single_loop": ["SingleLoop"],
            "core.builder": ["ModelBuilder"],
            "core.picture": ["Picture", "PictureCell"],
            "families.colouring": ["ChromaticNumber", "GraphColouring"],
            "families.othello": ["OthelloEndgame", "OthelloPosition", "OthelloReconstruction"],
            "families.problems.base": ["Problem"],
            "families.sliding": ["Sliding"],
            "families.sudoku": ["BaseSudoku", "PencilMarks", "Sudoku", "Variant"],
            "families.sudoku.rule": ["Rule", "UnknownRule"],
            "families.sudoku.builder": ["Builder"],
            "families.sudoku.shape": ["Cell", "Cells", "Grid", "Shape"],
        },
    )

__all__ = [
    "AllDifferent",
    "BaseSudoku",
    "Builder",
    "Cell",
    "Cells",
    "ChromaticNumber",
    "Circuit",
    "Clause",
    "Connected",
    "Constraint",
    "Cumulative",
    "Element",
    "Entry",
    "Family",
    "FamilyOption",
    "Game",
    "Global",
    "GraphColouring",
    "Grid",
    "InputError",
    "Inputs",
    "LazyGlobal",
    "Linear",
    "Literal",
    "Maximum",
    "Minimisation",
    "Minimum",
    "Model",
    "ModelBuilder",
    "ModelPuzzle",
    "NoOverlap",
    "Objective",
    "OthelloEndgame",
    "OthelloPosition",
    "OthelloReconstruction",
    "PathPuzzle",
    "PencilMarks",
    "Picture",
    "PictureCell",
    "Problem",
    "Product",
    "Puzzle",
    "Regular",
    "Rule",
    "Shape",
    "SingleLoop",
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
