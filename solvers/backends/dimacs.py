"""The `dimacs` backend: any SAT solver program that reads DIMACS CNF.

The program gets the file as its last argument, and is started again for each solution; that counts
as solving time. As it shares the encoding of `sat`, the two do not confirm each other.
"""

from __future__ import annotations

import importlib
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...models import Model, Puzzle, Solution
from ..encodings.cnf import AtMostOne, Encoding, clause_lines, to_cnf
from ..encodings.simplify import Propagate
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome
from ..runner.program import Program, version_of

_PACKAGES = {"cadical": "cadical", "minisat": "minisat", "picosat": "picosat"}
_STATUS = {"SAT": True, "SATISFIABLE": True, "UNSAT": False, "UNSATISFIABLE": False}
_PROBE_S = 20


@dataclass(frozen=True)
class Dimacs(Solver):
    """The CNF of `sat`, given to a program such as cadical or minisat."""

    program: str = "cadical"
    encoding: Encoding = "extended"
    amo: AtMostOne = "pairwise"
    simplify: bool = True
    propagate: Propagate = "auto"

    _runs_programs = True

    def __post_init__(self) -> None:
        if not shlex.split(self.program):
            raise ValueError("program cannot be empty")

    def unavailable(self) -> str | None:
        name = shlex.split(self.program)[0]
        if shutil.which(name):
            return None
        how = f"apt install {_PACKAGES[name]}, or name" if name in _PACKAGES else "name"
        return f"{name} is not on the PATH: {how} a SAT solver with dimacs:program=PATH"

    def load(self) -> None:
        if self.amo != "pairwise":
            importlib.import_module("pysat.card")
        _wants_result_file(self.program)

    def build(self, puzzle: Puzzle) -> Built:
        return _File(puzzle.full_model(), self)

    def _backend(self) -> str:
        return "cnf"

    def _versions(self) -> dict[str, str]:
        name = shlex.split(self.program)[0]
        return {name: version_of(name)}


class _File(Built):
    def __init__(self, model: Model, options: Dimacs) -> None:
        self.program = options.program
        self.decisions = model.decisions
        self.cnf = to_cnf(model, options.encoding, options.amo, options.simplify, options.propagate)
        self.text = clause_lines(self.cnf)

    def run(self, query: Find, budget: Budget) -> Outcome:
        booleans, clauses = self.cnf.booleans, len(self.cnf)
        stats: dict[str, float] = {"variables": booleans.count, "clauses": clauses}
        to_file = _wants_result_file(self.program)

        def solutions() -> Iterator[Solution]:
            more = [[booleans.of(literal)] for literal in query.assume]
            while True:
                head = f"p cnf {booleans.count} {clauses + len(more)}\n"
                formula = head + self.text + clause_lines(more)
                true = _solve(self.program, formula, to_file, budget, stats)
                if true is None:
                    return
                holds = [n in true for n in range(1, booleans.count + 1)]
                solution = booleans.decode(holds, self.decisions)
                yield solution
                more.append(booleans.excluding(solution))

        return Outcome.collect(solutions(), query, budget, stats)


@cache
def _wants_result_file(program: str) -> bool:
    """MiniSat and its kin write the assignment to a second file. The others print it."""
    reasons: list[str] = []
    for to_file in False, True:
        try:
            if _solve(program, "p cnf 2 2\n-1 0\n1 2 0\n", to_file, Budget(_PROBE_S), {}) == {2}:
                return to_file
        except (RuntimeError, TimeoutError) as error:
            reasons.append(str(error))
    why = f" ({reasons[0]})" if reasons and reasons[0] else ""
    raise ImportError(f"{program} does not solve a trial DIMACS file{why}")


def _solve(
    program: str, formula: str, to_file: bool, budget: Budget, stats: dict[str, float]
) -> set[int] | None:
    """The variables that are true, or None if the formula is unsatisfiable."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [os.path.join(folder, name) for name in ["puzzle.cnf", "result"][: 1 + to_file]]
        Path(paths[0]).write_text(formula)
        running = Program([*shlex.split(program), *paths])
        try:
            running.send(b"", last=True)
            lines = [line for line in running.lines(budget) if line[0] in "sv" and not to_file]
            ending = running.ending()
        finally:
            running.close(search=False)
        if to_file and os.path.exists(paths[1]):
            lines = Path(paths[1]).read_text(errors="replace").splitlines()
    stats["program_mb"] = round(max(stats.get("program_mb", 0), running.peak_mb), 1)
    words = [word for line in lines if to_file or line[1:2] == " " for word in line.split()]
    numbers = [int(word) for word in words if word.removeprefix("-").isdecimal()]
    said = {_STATUS[word] for word in words if word in _STATUS}
    # Some write only the assignment to their result file. One that is cut short has no final 0.
    if said <= {True} and numbers[-1:] == [0] and running.status in (0, 10):
        return {number for number in numbers if number > 0}
    if said == {False} and running.status in (0, 20):
        return None
    raise RuntimeError(f"{program} gave no answer; {ending}")
