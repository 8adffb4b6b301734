"""What a comparison needs to rate its puzzles, without knowing how that is done."""

from ._deduction._catalogue import SETS
from ._deduction._rating import Rater

__all__ = ["SETS", "Rater"]
