"""MiniZinc, with any solver that it drives."""

from __future__ import annotations

import shutil
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import assert_never

from ...models import (
    AllDifferent,
    Clause,
    Constraint,
    Linear,
    Literal,
    Model,
    Puzzle,
    Solution,
    Table,
)
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome, Stop
from ..runner.program import Program, version_of

_TRIAL_S = 60


@dataclass(frozen=True)
class MiniZinc(Solver):
    """A MiniZinc model with all_different, solved by the minizinc program."""

    solver: str = "gecode"
    threads: int = 1

    _runs_programs = True

    def __post_init__(self) -> None:
        if self.threads < 1:
            raise ValueError("threads must be at least 1")

    def unavailable(self) -> str | None:
        if shutil.which("minizinc"):
            return None
        return "minizinc is not on the PATH: apt install minizinc, which brings Gecode"

    def load(self) -> None:
        try:
            trial = self.build(Model([[0, 1]])).run(Find(None), Budget(_TRIAL_S))
        except RuntimeError as error:
            raise ImportError(f"{error}; `minizinc --solvers` lists what it has") from None
        if (trial.stop, trial.count) != (Stop.COMPLETE, 2):
            raise ImportError(f"minizinc with {self.solver} cannot count a trial model's solutions")

    def build(self, puzzle: Puzzle) -> Built:
        return _Source(puzzle.model(), self)

    def _versions(self) -> dict[str, str]:
        return {"minizinc": version_of("minizinc")}


class _Source(Built):
    def __init__(self, model: Model, options: MiniZinc) -> None:
        self.model = model
        self.options = options
        self.text = minizinc_model(model, separator=" ", prefix="solution ")

    def run(self, query: Find, budget: Budget) -> Outcome:
        model = self.model
        stats: dict[str, float] = {
            "variables": len(model.domains),
            "constraints": len(model.constraints),
        }
        text = self.text + "".join(_constraint(Clause([literal])) for literal in query.assume)

        def one_by_one() -> Generator[Solution]:
            # Auxiliary variables could repeat a solution without end.
            more = ""
            while found := list(self._search(text + more, 1, budget, stats)):
                yield found[0]
                more += _constraint(Clause([~Literal(*each) for each in enumerate(found[0])]))

        at_once = model.decisions == len(model.domains)
        search = self._search(text, query.limit, budget, stats) if at_once else one_by_one()
        with closing(search):
            return Outcome.collect(search, query, budget, stats)

    def _search(
        self, text: str, limit: int | None, budget: Budget, stats: dict[str, float]
    ) -> Generator[Solution]:
        command = ["minizinc", "--solver", self.options.solver, "--input-from-stdin"]
        command += ["-a"] if limit is None or limit >= 2**31 else ["-n", str(limit)] * (limit > 1)
        command += ["-p", str(self.options.threads)] * (self.options.threads > 1)
        running = Program(command)
        count, last, complete = 0, None, False
        try:
            running.send(text.encode(), last=True)
            for line in running.lines(budget):
                if line.split()[0] == "solution":
                    count, last = count + 1, tuple(map(int, line.split()[1:]))
                elif line == "----------" and last is not None and count != limit:
                    yield last
                elif line in ("==========", "=====UNSATISFIABLE====="):
                    complete = True
            stats["program_mb"] = round(max(stats.get("program_mb", 0), running.peak_mb), 1)
            if running.status or not (complete or count == limit):
                raise RuntimeError(f"minizinc gave no answer; {running.ending()}")
        finally:
            running.close(search=False)
        # Held back until the program has ended, so that its processor time is counted.
        if last is not None and count == limit:
            yield last


def minizinc_model(model: Model, *, separator: str, prefix: str = "") -> str:
    """Variable `i` of the Model is `x[i + 1]`. It prints a solution as one line."""
    everything = {value for domain in model.domains for value in domain} or {0}
    # Not globals.mzn, which does not compile with Debian's Gecode.
    lines = ['include "all_different.mzn";\n']
    lines += ['include "table.mzn";\n'] * any(isinstance(c, Table) for c in model.constraints)
    lines.append(f"array[1..{len(model.domains)}] of var {_set(everything)}: x;\n")
    for variable, domain in enumerate(model.domains):
        if len(domain) < len(everything):
            lines.append(f"constraint {_x(variable)} in {_set(domain)};\n")
    lines += map(_constraint, model.constraints)
    values = f'join("{separator}", [show(x[i]) | i in 1..{model.decisions}])'
    shown = f'"{prefix}", {values}' if prefix else values
    return "".join([*lines, "solve satisfy;\n", f'output [{shown}, "\\n"];\n'])


def _constraint(constraint: Constraint) -> str:
    match constraint:
        case AllDifferent(variables):
            text = f"all_different({_array(variables)})" if len(variables) > 1 else "true"
        case Linear(terms, at_least=low, at_most=high, only_if=conditions):
            total = " + ".join(f"({weight}) * {_x(x)}" for weight, x in terms) or "0"
            bounds = [f"{total} {s} {n}" for s, n in ((">=", low), ("<=", high)) if n is not None]
            holds = " /\\ ".join(bounds) or "true"
            text = " \\/ ".join([*_literals(~x for x in conditions), f"({holds})"])
        case Table(variables, rows):
            cells = " | ".join(", ".join(map(str, row)) for row in rows)
            text = f"table({_array(variables)}, [| {cells} |])" if rows else "false"
        case Clause(literals):
            text = " \\/ ".join(_literals(literals)) or "false"
        case _:
            assert_never(constraint)
    return f"constraint {text};{f'  % {comment(constraint.label)}' if constraint.label else ''}\n"


def comment(text: str) -> str:
    """Users' text as one line of ASCII."""
    return text.encode("unicode_escape").decode()


def _literals(literals: Iterable[Literal]) -> Iterator[str]:
    return (f"{_x(x.variable)} {'=' if x.equal else '!='} {x.value}" for x in literals)


def _x(variable: int) -> str:
    return f"x[{variable + 1}]"


def _array(variables: Sequence[int]) -> str:
    return f"[{', '.join(map(_x, variables))}]"


def _set(values: Iterable[int]) -> str:
    ordered = sorted(values)
    if ordered and ordered[-1] - ordered[0] + 1 == len(ordered):
        return f"{ordered[0]}..{ordered[-1]}"
    return "{" + ", ".join(map(str, ordered)) + "}"
