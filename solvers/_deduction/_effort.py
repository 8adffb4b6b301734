"""How long a person takes over a puzzle, from how quickly a simulated crowd fills it in.

What slows people is how few moves are open at each point, more than the hardest technique
(Pelánek, 2011). The weights come from tests/benchmarks/fit_effort.py and the mean times of the
players of Cloud Sudoku, published under CC0 by Sheng-Wei Wang (IEEE Access 12, 2024,
doi:10.1109/ACCESS.2024.3434632).
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ._crowd import Glance, House, glances


class Weights(NamedTuple):
    entry: float
    """Seconds for each blank, however easily it is found."""
    search: float
    """Seconds for a glance at `_TYPICAL_BLANKS` blanks with `_TYPICAL_CHOICES` candidates each."""
    blanks_power: float
    choices_power: float
    rating_power: float


WEIGHTS = Weights(
    entry=2.638, search=17.566, blanks_power=1.577, choices_power=-1.474, rating_power=0.209
)

# Only units: any other pair would fit as well, with another `search`.
_TYPICAL_BLANKS, _TYPICAL_CHOICES = 40, 3

# Set, not fitted: too few of the timed puzzles stall. It keeps the very hardest above the hard.
_STALL = 0.5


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
        total += (
            weights.search
            * (glance.blanks / _TYPICAL_BLANKS) ** weights.blanks_power
            * (glance.choices / _TYPICAL_CHOICES) ** weights.choices_power
            + _STALL * glance.stuck * rating**2
        )
    return total * rating**weights.rating_power
