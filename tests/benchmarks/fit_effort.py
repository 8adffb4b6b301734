"""Refit the weights of `effort` to human solving times, and cross-validate them.

The table has the columns puzzle, players and mean_seconds. Ours is half of the times of the
players of Cloud Sudoku, published under CC0 by Sheng-Wei Wang (IEEE Access 12, 2024,
doi:10.1109/ACCESS.2024.3434632). The crowd's five rarities and the cost of a stall stay as they
are. They were chosen on three quarters of that table, so the cross-validated figure flatters them.
"""

import argparse
import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import spearmanr

from puzzlebench.models import Sudoku
from puzzlebench.solvers import Budget, Find, get_solver
from puzzlebench.solvers._deduction._crowd import Glance, glances
from puzzlebench.solvers._deduction._effort import Weights, seconds
from puzzlebench.workshop import rate

FOLDS, REPEATS = 10, 5
START = Weights(entry=2, search=10, blanks_power=1, choices_power=0, rating_power=0)
OUTLIER = 0.2
"""Errors in log time count only linearly beyond this: one player who walks away spoils a mean."""

ROWS = [range(9 * row, 9 * row + 9) for row in range(9)]
HOUSES = [
    *(("row", cells) for cells in ROWS),
    *(("column", cells) for cells in zip(*ROWS, strict=True)),
    *(("box", [c for c in range(81) if c // 27 * 3 + c % 9 // 3 == box]) for box in range(9)),
]


class Table(NamedTuple):
    """Arrays with the puzzles along their last axis."""

    blanks: np.ndarray
    glances: np.ndarray
    rating: np.ndarray
    players: np.ndarray
    seconds: np.ndarray

    def part(self, chosen):
        return Table(*(column[..., chosen] for column in self))

    def predict(self, weights):
        seen = [Glance(*glance) for glance in self.glances]
        return seconds(self.blanks, seen, self.rating, Weights(*weights))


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
    runs = [list(glances(*position(HOUSES, each.givens, solved(each)))) for each in puzzles]
    longest = max(map(len, runs))
    padded = [run + [Glance(blanks=0, choices=1, stuck=0)] * (longest - len(run)) for run in runs]
    return Table(
        blanks=np.array([puzzle.givens.count(0) for puzzle in puzzles]),
        glances=np.moveaxis(np.array(padded), 0, -1),
        rating=np.array([each.rating for each in rate([row["puzzle"] for row in rows])]),
        players=np.array([int(row["players"]) for row in rows]),
        seconds=np.array([float(row["mean_seconds"]) for row in rows]),
    )


def solved(puzzle):
    with get_solver("sat").build(puzzle) as built:
        return built.run(Find(1), Budget(None)).solutions[0]


def fit(table):
    trust = np.sqrt(table.players / np.median(table.players))

    def errors(weights):
        return trust * np.log(table.predict(weights) / table.seconds)

    lowest = Weights(0, 0, 0.1, -np.inf, -np.inf)
    best = least_squares(errors, START, bounds=(lowest, np.inf), loss="soft_l1", f_scale=OUTLIER)
    return Weights(*best.x.tolist())


def cross_validate(table, seed):
    """Spearman's correlation, with each puzzle predicted by a fit that never saw it."""
    folds = np.random.default_rng(seed).permutation(len(table.seconds)) % FOLDS
    predicted = np.empty(len(folds))
    for fold in range(FOLDS):
        unseen = folds == fold
        predicted[unseen] = table.part(unseen).predict(fit(table.part(~unseen)))
    return spearmanr(predicted, table.seconds).statistic


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="the table, as CSV")
    table = load(parser.parse_args().times)
    print(Weights(*(round(weight, 3) for weight in fit(table))))
    print(f"Spearman's correlation with the mean time, over {len(table.seconds)} puzzles:")
    for name in ["blanks", "rating"]:
        print(f"  {name}  {spearmanr(getattr(table, name), table.seconds).statistic:.3f}")
    scores = [cross_validate(table, seed) for seed in range(REPEATS)]
    print(
        f"  effort  {np.mean(scores):.3f}, from {min(scores):.3f} to {max(scores):.3f}"
        f" in {REPEATS} repeats of {FOLDS}-fold cross-validation"
    )


if __name__ == "__main__":
    main()
