"""`make peers`: our rates of proving uniqueness beside those of each peer that is present.

A pass gives one solver a whole list. The passes of a round come in a seeded order, and a ratio is
taken within each round, so that a slow spell of the machine falls on both sides of it.

That is for classic Sudoku. --external-json and --beside take any family, and time each puzzle.
"""

import argparse
import importlib.util
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np
import per_puzzle

from puzzlebench.models import Sudoku, read
from puzzlebench.solvers import Budget, Find, get_solver
from puzzlebench.workshop import verify_many

DATA = Path(__file__).parents[3] / "shared/data"
OUTSIDE = [
    *(f"sudoku/{name}.txt" for name in ["easy50", "top95", "17_clue", "top1465"]),
    *["sudoku/forum_hardest_1106.txt", "sizes/16x16.jsonl"],
]
QQWING = (
    "qqwing --solve --csv --count-solutions | "
    r"sed -E '1d; s/^P.*/0/; s/,0,/,1,/; s/(.*),(.*),/\2 \1/'"
)
BACKENDS = ["sat", "sat:incremental=true", "cpsat"]
PASS_S = 0.15
SLOW_SAMPLE, QUICK_SAMPLE = 95, 5000
"""The most puzzles of a list that go to a solver of milliseconds, and to one of microseconds."""


def backend(name):
    solver = get_solver(name)
    solver.load()

    def answer(puzzle):
        with solver.build(puzzle) as built:
            return built.run(Find(2), Budget())

    def run(puzzles):
        start, outcomes = time.perf_counter(), list(map(answer, puzzles))
        return time.perf_counter() - start, [(o.count, o.solutions[:1]) for o in outcomes]

    return run


def cpmpy(puzzles):
    """Integers with AllDifferent, as a modeller would write it, asked for two solutions."""
    import cpmpy as cp

    def answer(puzzle):
        size, (high, wide) = puzzle.size, puzzle.box
        givens = np.reshape(puzzle.givens, (size, size))
        grid = cp.intvar(1, size, shape=(size, size))
        corners = [(r, c) for r in range(0, size, high) for c in range(0, size, wide)]
        houses = [*grid, *grid.T, *(grid[r : r + high, c : c + wide] for r, c in corners)]
        model = cp.Model(grid[givens > 0] == givens[givens > 0], list(map(cp.AllDifferent, houses)))
        count = model.solveAll(solver="ortools", solution_limit=2)
        return count, [grid.value().ravel().tolist()] if count else []

    start, answers = time.perf_counter(), list(map(answer, puzzles))
    return time.perf_counter() - start, answers


def fast(puzzles, copies):
    digits = np.tile(np.uint8([puzzle.givens for puzzle in puzzles]), (copies, 1))
    start, answers = time.perf_counter(), verify_many(digits)
    seconds = time.perf_counter() - start
    last = zip(answers.counts[-len(puzzles) :], answers.solutions[-len(puzzles) :], strict=True)
    return seconds, [(count, [grid.tolist()] if count else []) for count, grid in last]


def program(command):
    """Its output goes to a file, and the time that it takes on no puzzles is taken off."""

    def timed(text):
        with tempfile.TemporaryDirectory() as folder:
            given, printed = Path(folder, "in"), Path(folder, "out")
            given.write_text(text)
            with given.open() as stdin, printed.open("w") as stdout:
                words = command.replace("{file}", str(given))
                start = time.perf_counter()
                subprocess.run(words, shell=True, stdin=stdin, stdout=stdout)
                return time.perf_counter() - start, printed.read_text().split("\n")

    def run(puzzles, copies):
        start_up = min(timed("")[0] for _ in range(2))
        seconds, lines = timed("".join(f"{puzzle}\n" for puzzle in puzzles) * copies)
        words = [line.replace("none", "0").split() for line in lines if line.strip()]
        if len(words) != len(puzzles) * copies:
            raise ValueError(f"it printed {len(words)} lines for {len(puzzles) * copies} puzzles")
        if odd := [each for each in words if not each[0].isdecimal()]:
            raise ValueError(f"a line must be COUNT SOLUTION, not {' '.join(odd[0]):.40}")
        last = zip(puzzles, words[-len(puzzles) :], strict=True)
        answers = [(min(int(n), 2), [p.parse(grid) for grid in rest]) for p, (n, *rest) in last]
        return max(seconds - start_up, 1e-6), answers

    return run


class Entrant:
    """One solver on one list. Its answers must pass the check and have the reference's counts."""

    def __init__(self, run, puzzles, counts, repeats):
        self.run, self.puzzles, self.counts = run, puzzles, counts[: len(puzzles)]
        self.copies = [1] if repeats else []
        self.timed()  # the first pass loads the solver, so it must not size the others
        while repeats and (seconds := self.timed()) < PASS_S / 2:
            self.copies = [self.copies[0] * min(round(PASS_S / seconds), 20)]
        self.rates = []

    def timed(self):
        seconds, answers = self.run(self.puzzles, *self.copies)
        for puzzle, count, (claimed, grids) in zip(self.puzzles, self.counts, answers, strict=True):
            if claimed != count or bool(grids) != bool(count) or not all(map(puzzle.check, grids)):
                raise ValueError(f"it is wrong on {puzzle}")
        return seconds

    def take_turn(self):
        self.rates.append(len(self.puzzles) * sum(self.copies or [1]) / self.timed())


def load(name):
    if str(name).endswith(".jsonl"):
        return [Sudoku(json.loads(line)["givens"]) for line in Path(name).read_text().splitlines()]
    return [entry.puzzle for entry in read(name) if entry.puzzle]


def measure(puzzles, externals, rounds):
    Random(0).shuffle(puzzles)
    few, many = puzzles[:SLOW_SAMPLE], puzzles[:QUICK_SAMPLE]
    is_classic = all(puzzle.box == (3, 3) for puzzle in puzzles)
    counts = [count for count, _ in backend("sat")(many if is_classic else few)[1]]
    runs = {name: (backend(name), few, False) for name in BACKENDS}
    if importlib.util.find_spec("cpmpy"):
        runs["CPMpy"] = cpmpy, few, False
    if is_classic:
        runs = {"fast": (fast, many, True)} | runs
        if shutil.which("qqwing") and max(counts) < 2:  # it counts every solution
            runs["qqwing"] = program(QQWING), few, True
        runs |= {name: (program(command), many, True) for name, command in externals.items()}
    entrants = {}
    for name, (run, sample, repeats) in runs.items():
        try:
            entrants[name] = Entrant(run, sample, counts, repeats)
        except ValueError as error:
            print(f"  {name} is left out: {error}")
    for number in range(rounds):
        for entrant in Random(number).sample(list(entrants.values()), len(entrants)):
            entrant.take_turn()
    return {name: entrant.rates for name, entrant in entrants.items()}


def show(rates):
    peers = [name for name in rates if name not in ["fast", *BACKENDS]]
    print(f"  {'':22}{'puzzles/s':>11}" + "".join(f"{f'× {peer}':>26}" for peer in peers))
    for name, own in rates.items():
        line = f"  {name:22}{statistics.median(own):11,.0f}"
        for peer in [] if name in peers else peers:
            ratios = sorted(a / b for a, b in zip(own, rates[peer], strict=True))
            low, middle, high = map(figure, [ratios[0], statistics.median(ratios), ratios[-1]])
            line += f"{f'{middle} ({low}–{high})':>26}"
        print(line, flush=True)


def figure(ratio):
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2g}" if ratio < 1 else f"{ratio:.3g}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="*", help="default: the outside lists, or bundled suites")
    parser.add_argument("--external", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--rounds", type=int, help="default: 5, or 3 when each puzzle is timed")
    option = parser.add_argument_group("each puzzle", per_puzzle.__doc__).add_argument
    option("--external-json", action="append", default=[], metavar="NAME=COMMAND")
    option("--beside", action="append", default=[], metavar="SOLVER", help="one of ours as a rival")
    option("--solver", default="auto")
    option("--time-limit", type=float, default=5)
    option("--clock", choices=["wall", "cpu"], default="wall")
    option("--most", type=int, default=10**6, help="puzzles from each list, evenly spaced")
    option("--times", metavar="FILE", help="write each puzzle's times, as JSON Lines")
    arguments = parser.parse_args()
    if not all("=" in each for each in arguments.external + arguments.external_json):
        parser.error("give an external solver as NAME=COMMAND")
    if arguments.external_json or arguments.beside:
        if arguments.external or not arguments.lists:
            parser.error("to time each puzzle, name the lists, and give no --external")
        arguments.rounds = arguments.rounds or 3
        programs = dict(each.split("=", 1) for each in arguments.external_json)
        sys.exit(not per_puzzle.main(arguments, programs))
    arguments.rounds = arguments.rounds or 5
    externals = dict(each.split("=", 1) for each in arguments.external)
    usual = [DATA / name for name in OUTSIDE] if DATA.is_dir() else ["easy", "hard", "16x16"]
    print(f"Proving uniqueness on one core: medians of {arguments.rounds} rounds, with the range.")
    for name in arguments.lists or usual:
        print(f"\n{Path(name).stem}")
        show(measure(load(name), externals, arguments.rounds))


if __name__ == "__main__":
    main()
