"""Refit the weights of `effort` to human solving times, and cross-validate them.

The table has the columns puzzle, players and mean_seconds. Ours is half of the times of the
players of Cloud Sudoku, published under CC0 by Sheng-Wei Wang (IEEE Access 12, 2024,
doi:10.1109/ACCESS.2024.3434632). The crowd's constants were tuned on the same table, so keeping
them as they are flatters the cross-validated figure. --nested searches for them afresh in each
fold, which takes some minutes.
"""

import argparse
import csv
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import spearmanr

from puzzlebench.models import Sudoku
from puzzlebench.solvers import Budget, Find, get_solver
from puzzlebench.solvers.backends.deduction.difficulty import simulated_players
from puzzlebench.solvers.backends.deduction.difficulty.effort import Weights, seconds
from puzzlebench.solvers.backends.deduction.difficulty.simulated_players import Glance, glances
from puzzlebench.workshop import rate

FOLDS, REPEATS = 10, 5
START = Weights(entry=2, search=0.3, choices_power=0, rating_power=0, stall=0.3)
OUTLIER = 0.2
"""Errors in log time count only linearly beyond this: one player who walks away spoils a mean."""

CROWD = {
    "_BOX_SINGLE": range(1, 9),
    "_LINE_SINGLE": range(1, 9),
    "_POINTED_SINGLE": range(1, 9),
    "_NAKED_SINGLE": range(1, 9),
    "_BREAKTHROUGH": range(1, 9),
    "_TAIL": range(2, 9),
}
CROWD_START = (3,) * len(CROWD)
"""All alike, so that the search knows nothing of the values in use."""

ROWS = [range(9 * row, 9 * row + 9) for row in range(9)]
HOUSES = [
    *(("row", cells) for cells in ROWS),
    *(("column", cells) for cells in zip(*ROWS, strict=True)),
    *(("box", [c for c in range(81) if c // 27 * 3 + c % 9 // 3 == box]) for box in range(9)),
]


class Table(NamedTuple):
    positions: list
    blanks: np.ndarray
    rating: np.ndarray
    players: np.ndarray
    seconds: np.ndarray


class Fit(NamedTuple):
    cost: float
    weights: Weights
    predicted: np.ndarray
    """For every puzzle, whether or not the fit saw it."""


def position(houses, givens, solution):
    """The arguments that `effort` takes before the rating, from lists of digits."""
    candidates = [1 << given - 1 if given else (1 << max(solution)) - 1 for given in givens]
    filled = {cell for cell, given in enumerate(givens) if given}
    for _, cells in houses:
        taken = sum(candidates[cell] for cell in cells if cell in filled)
        for cell in set(cells) - filled:
            candidates[cell] &= ~taken
    return houses, candidates, filled, [1 << digit - 1 for digit in solution]


def load(path):
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    puzzles = [Sudoku([int(digit) for digit in row["puzzle"].replace(".", "0")]) for row in rows]
    return Table(
        positions=[position(HOUSES, puzzle.givens, solved(puzzle)) for puzzle in puzzles],
        blanks=np.array([puzzle.givens.count(0) for puzzle in puzzles]),
        rating=np.array([each.rating for each in rate([row["puzzle"] for row in rows])]),
        players=np.array([int(row["players"]) for row in rows]),
        seconds=np.array([float(row["mean_seconds"]) for row in rows]),
    )


def solved(puzzle):
    with get_solver("sat").build(puzzle) as built:
        return built.run(Find(1), Budget(None)).solutions[0]


def simulate(table):
    """A function from weights to every puzzle's effort."""
    seen = [(n, *glance) for n, start in enumerate(table.positions) for glance in glances(*start)]
    owners, *columns = map(np.array, zip(*seen, strict=True))

    def predict(weights):
        each = seconds(0, [Glance(*columns)], table.rating[owners], weights)
        entries = seconds(table.blanks, [], table.rating, weights)
        return entries + np.bincount(owners, each, len(entries))

    return predict


def fit(table, predict, seen=slice(None)):
    trust = np.sqrt(table.players / np.median(table.players))

    def errors(weights):
        return (trust * np.log(predict(Weights(*weights)) / table.seconds))[seen]

    lowest = Weights(0, 0, -np.inf, -np.inf, 0)
    best = least_squares(
        errors, START, bounds=(lowest, np.inf), loss="soft_l1", f_scale=OUTLIER, x_scale="jac"
    )
    weights = Weights(*best.x.tolist())
    return Fit(best.cost, weights, predict(weights))


def simulate_with(table, constants):
    with patch.multiple(simulated_players, **dict(zip(CROWD, constants, strict=True))):
        return simulate(table)


def fit_with_crowd(table, simulated, seen):
    """Also move the crowd's constants, one at a time, for as long as that helps."""
    fitted = cache(lambda constants: fit(table, simulated(constants), seen))
    best, before = CROWD_START, None
    while best != before:
        before = best
        for n, allowed in enumerate(CROWD.values()):
            for step in (-1, 1):
                while best[n] + step in allowed:
                    moved = (*best[:n], best[n] + step, *best[n + 1 :])
                    if fitted(moved).cost >= fitted(best).cost:
                        break
                    best = moved
    return fitted(best)


def cross_validate(table, fit_to, seed):
    """Spearman's correlation, with each puzzle predicted by a fit that never saw it."""
    folds = np.random.default_rng(seed).permutation(len(table.seconds)) % FOLDS
    predicted = np.empty(len(folds))
    for fold in range(FOLDS):
        unseen = folds == fold
        predicted[unseen] = fit_to(~unseen).predicted[unseen]
    return spearmanr(predicted, table.seconds).statistic


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="the table, as CSV")
    parser.add_argument("--nested", action="store_true", help="refit the crowd in each fold too")
    arguments = parser.parse_args()
    table = load(arguments.times)
    fit_to = partial(fit, table, simulate(table))
    print(Weights(*(round(weight, 3) for weight in fit_to().weights)))
    print(f"Spearman's correlation with the mean time, over {len(table.seconds)} puzzles:")
    for name in ["blanks", "rating"]:
        print(f"  {name}  {spearmanr(getattr(table, name), table.seconds).statistic:.3f}")
    if arguments.nested:
        fit_to = partial(fit_with_crowd, table, cache(partial(simulate_with, table)))
    scores = [cross_validate(table, fit_to, seed) for seed in range(REPEATS)]
    print(
        f"  effort  {np.mean(scores):.3f}, from {min(scores):.3f} to {max(scores):.3f}"
        f" in {REPEATS} repeats of {FOLDS}-fold cross-validation,"
        f" with the crowd {'refitted' if arguments.nested else 'as it is'}"
    )


if __name__ == "__main__":
    main()
