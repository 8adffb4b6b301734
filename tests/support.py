"""Oracles that share no code with the project, and solvers that misbehave."""

import functools
import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from puzzlebench.models import AllDifferent, Clause, Linear, Sudoku, Table, read
from puzzlebench.solvers import Budget, Built, Find, Outcome, Solver, get_solver

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "puzzlebench.cli"]
FIVE = ["deduction", "backtrack", "cpsat", "sat", "colouring"]
COMPLETE = ["deduction:guess=true", "backtrack", "cpsat", "sat", "colouring"]


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the outside data ../shared/{name} is absent")
    return path


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def puzzles(inputs, **options):
    return [entry.puzzle for entry in read(inputs, **options)]


def empty(size):
    return Sudoku([0] * size**2)


def outcome_of(name, puzzle, query, seconds=None):
    with get_solver(name).build(puzzle) as built:
        return built.run(query, Budget(seconds))


def command(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_running(pid):
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@functools.cache
def all_4x4(boxes=True):
    grids = []
    for rows in itertools.permutations(itertools.permutations(range(1, 5)), 4):
        groups = list(zip(*rows, strict=True))
        if boxes:
            groups += [rows[r][c : c + 2] + rows[r + 1][c : c + 2] for r in (0, 2) for c in (0, 2)]
        if all(len(set(group)) == 4 for group in groups):
            grids.append(sum(rows, ()))
    return grids


def true_of(literal, values):
    return (values[literal[0]] == literal[1]) is literal[2]


def satisfies(constraint, values):
    match constraint:
        case AllDifferent():
            return all(
                values[a] != values[b] for a, b in itertools.combinations(constraint.variables, 2)
            )
        case Clause():
            return any(true_of(literal, values) for literal in constraint.literals)
        case Table():
            return [values[x] for x in constraint.variables] in map(list, constraint.rows)
        case Linear():
            total = sum(weight * values[x] for weight, x in constraint.terms)
            below = constraint.at_least is not None and total < constraint.at_least
            above = constraint.at_most is not None and total > constraint.at_most
            return not ((below or above) and all(true_of(x, values) for x in constraint.only_if))


def brute_force(model, assume=()):
    return {
        values[: model.decisions]
        for values in itertools.product(*model.domains)
        if all(satisfies(constraint, values) for constraint in model.constraints)
        and all(true_of(literal, values) for literal in assume)
    }


class Scripted(Solver, Built):
    """Answers by `script(puzzle, query)`."""

    def __init__(self, name, script):
        self.name, self.script = name, script

    def build(self, puzzle):
        self.puzzle = puzzle
        return self

    def run(self, query, budget):
        return self.script(self.puzzle, query)


def honest(puzzle, query):
    return outcome_of("deduction:guess=true", puzzle, query)


def invalid_grid(puzzle, query):
    return Outcome("limit", [[given or 1 for given in puzzle.givens]])


def changes_a_given(puzzle, query):
    """A sound grid, but of another puzzle."""
    solution = honest(puzzle, Find(1)).solutions[0]
    return Outcome("limit", [[digit % puzzle.size + 1 for digit in solution]])


def always_impossible(puzzle, query):
    return Outcome("complete")


def always_unique(puzzle, query):
    return Outcome("complete", honest(puzzle, Find(1)).solutions)


def stuck_in_c(puzzle, query):
    return sum(range(10**15))  # one C call that keeps the GIL


def leaves_a_child(pid_file, then, **options):
    def script(puzzle, query):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], **options)
        Path(pid_file).write_text(f"{os.getpid()} {child.pid}\n")
        return then(puzzle, query)

    return script
