"""How long a person takes over a puzzle, from how quickly a simulated crowd fills it in.

What slows people is how few moves are open at each point, more than the hardest technique
(Pelánek, 2011). The weights come from tests/benchmarks/fit_effort.py and the mean times of the
players of Cloud Sudoku, published under CC0 by Sheng-Wei Wang (IEEE Access 12, 2024,
doi:10.1109/ACCESS.2024.3434632).
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from .simulated_players import Glance, House, glances


class Weights(NamedTuple):
    entry: float
    """Seconds for each blank, however easily it is found."""
    search: float
    """Seconds for each blank at each glance, when they have `_TYPICAL_CHOICES` candidates each."""
    choices_power: float
    rating_power: float
    stall: float
    """Keeps the very hardest above the hard. Loosely fitted: few of the timed puzzles stall."""


WEIGHTS = Weights(entry=2.688, search=0.422, choices_power=-1.154, rating_power=0.185, stall=0.532)

# Only a unit: any other would fit as well, with another `search`.
_TYPICAL_CHOICES = 3


def effort(
    houses: Sequence[House],
    candidates: Sequence[int],
    filled: Collection[int],
    solution: Sequence[int],
    rating: float,
) -> float:
    """About the seconds a practised player takes. Only 9×9 is calibrated.

    `candidates` and `solution` hold a bit mask for each cell, and the digits of the `filled` cells
    are already gone from their peers. `rating` is on Sudoku Explainer's scale.
    """
    blanks = len(solution) - len(filled)
    return seconds(blanks, glances(houses, candidates, filled, solution), rating, WEIGHTS)


def seconds(blanks: int, seen: Iterable[Glance], rating: float, weights: Weights) -> float:
    total = weights.entry * blanks
    for glance in seen:
        per_blank = weights.search * (glance.choices / _TYPICAL_CHOICES) ** weights.choices_power
        total += per_blank * glance.blanks + weights.stall * glance.stuck * rating**2
    return total * rating**weights.rating_power
