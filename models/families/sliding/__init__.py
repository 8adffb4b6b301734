"""Sliding puzzles: the 8-puzzle, the 15-puzzle, and any other rectangle.

Other packages may use `geometry`.
"""

from __future__ import annotations

from typing import get_args

from ...core.family import Family, FamilyOption, Stored, suites_beside
from .board import Goal, Sliding
from .reader import read, recognises

__all__ = ["FAMILY", "Goal", "Sliding"]


def _goal(text: str) -> str:
    if text not in get_args(Goal):
        raise ValueError(f"the goal cannot be {text!r}; choose from {', '.join(get_args(Goal))}")
    return text


def _restore(stored: Stored) -> Sliding:
    tiles = [int(word) for word in str(stored["puzzle"]).split() if word.isdigit()]
    return Sliding(tiles, columns=stored["columns"], goal=stored["goal"])


def _features(stored: Stored) -> dict[str, int]:
    rows, columns = stored["rows"], stored["columns"]
    return {"size": max(rows, columns), "tiles": rows * columns - 1}


FAMILY = Family(
    name="sliding",
    title="sliding puzzles",
    noun="a sliding puzzle",
    recognises=recognises,
    read=read,
    restore=_restore,
    features=_features,
    options=[
        FamilyOption(
            "goal",
            "of a sliding puzzle (default: blank-last)",
            _goal,
            metavar="|".join(get_args(Goal)),
            check=_goal,
        )
    ],
    suites=suites_beside(__file__, "8-puzzle", "15-puzzle"),
)
