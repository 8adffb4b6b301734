"""What a comparison needs to rate its puzzles, without knowing how that is done."""

from ..catalogue import SETS
from .rating import Rater

__all__ = ["SETS", "Rater"]
