"""Othello: its rules, its two kinds of puzzle, and its files.

Other packages may use `position`.
"""

from __future__ import annotations

from ...core.family import Family, FamilyOption, Stored, suites_beside
from ...core.puzzle import Puzzle
from .position import OthelloPosition
from .puzzles import OthelloEndgame, OthelloReconstruction
from .reader import claims, read, recognises

__all__ = ["FAMILY", "OthelloEndgame", "OthelloPosition", "OthelloReconstruction"]


def _write(puzzle: Puzzle) -> str:
    # The position alone would pass for an endgame.
    return str(puzzle) + " reconstruct" * isinstance(puzzle, OthelloReconstruction)


def _restore(stored: Stored) -> Puzzle:
    kind = OthelloEndgame if stored["family"] == OthelloEndgame.family else OthelloReconstruction
    return kind(OthelloPosition.parse(str(stored["puzzle"])))


FAMILY = Family(
    name="othello",
    title="Othello endgames",
    noun="an Othello position",
    kinds={OthelloReconstruction.family: "Othello reconstruction"},
    recognises=recognises,
    claims=claims,
    read=read,
    write=_write,
    restore=_restore,
    features=lambda stored: {"empties": OthelloPosition.parse(stored["puzzle"]).empties},
    options=[
        FamilyOption(
            "reconstruct", "find the games that lead to an Othello position, not its endgame"
        )
    ],
    suites=suites_beside(__file__, "endgames", "openings"),
)
