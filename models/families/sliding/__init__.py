"""Sliding puzzles: the 8-puzzle, the 15-puzzle, and any other rectangle.

Other packages may use `geometry`.
"""

from __future__ import annotations

from ...core.family import Family, FamilyOption, Stored, suites_beside
from .board import Sliding
from .goals import NAMES, Goal, parse_goal
from .reader import claims, read, recognises

__all__ = ["FAMILY", "Goal", "Sliding"]


def _restore(stored: Stored) -> Sliding:
    tiles = [int(word) for word in str(stored["puzzle"]).split("->")[0].split() if word.isdigit()]
    return Sliding(tiles, columns=stored["columns"], goal=stored["goal"])


def _features(stored: Stored) -> dict[str, int]:
    rows, columns = stored["rows"], stored["columns"]
    return {"size": max(rows, columns), "tiles": rows * columns - 1}


FAMILY = Family(
    name="sliding",
    title="sliding puzzles",
    noun="a sliding puzzle",
    recognises=recognises,
    claims=claims,
    read=read,
    restore=_restore,
    features=_features,
    options=[
        FamilyOption(
            "goal",
            'of a sliding puzzle; TILES as in "1 2 3 8 0 4 7 6 5" (default: blank-last)',
            parse_goal,
            metavar="|".join([*NAMES, "TILES"]),
            check=parse_goal,
            in_suites="drops counts",
        )
    ],
    suites=suites_beside(__file__, "8-puzzle", "15-puzzle"),
)
