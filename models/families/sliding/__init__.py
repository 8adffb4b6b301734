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


FAMILY = Family(
    name="sliding",
    title="sliding puzzles",
    noun="a sliding puzzle",
    recognises=recognises,
    read=read,
    restore=_restore,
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
