"""The `minizinc` backend. The program's start-up and flattening count as solving time."""

from __future__ import annotations

import shutil
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from ...models import Clause, Literal, Model, Puzzle, Solution
from ..encodings.minizinc import WHOLE, constraint_item, minizinc_model
from ..encodings.optimising import Incumbent, Optimiser
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome, Stop
from ..runner.limits import MOST_JOBS, NoAnswer, check_count
from ..runner.program import Program, version_of

_TRIAL_S = 60
_GECODE_LARGEST = 2**31 - 2


@dataclass(frozen=True)
class MiniZinc(Solver):
    """A MiniZinc model with its global constraints, solved by the minizinc program."""

    solver: str = "gecode"
    threads: int = 1

    views = ("model", "objective")
    _runs_programs = True

    def __post_init__(self) -> None:
        check_count("threads", self.threads, 1, MOST_JOBS)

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
        model = puzzle.full_model().decomposed(WHOLE)
        ends = (max(-domain[0], domain[-1]) for domain in model.domains if domain)
        if self.solver == "gecode" and max(ends, default=0) > _GECODE_LARGEST:
            raise NoAnswer(Stop.UNSUPPORTED, "its values are too large for Gecode's 32 bits")
        return _Optimum(self, puzzle, model) if model.objective else _Source(model, self)

    def _versions(self) -> dict[str, str]:
        return {"minizinc": version_of("minizinc")}


class _Optimum(Optimiser):
    def __init__(self, solver: MiniZinc, puzzle: Puzzle, model: Model) -> None:
        super().__init__(solver, puzzle)
        self.options, self.stats = solver, _sizes(model)
        self.text = minizinc_model(
            model, separator=" ", prefix="solution ", suffix='" \\(objective)"'
        )

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        best.stats |= self.stats
        with closing(_search(self.options, self.text, None, budget, best.stats)) as found:
            for *solution, cost in found:
                gain = cost - best.objective.offset
                best.offer(solution, -gain if best.objective.maximise else gain)
        return Stop.COMPLETE


def _sizes(model: Model) -> dict[str, float]:
    constraints = len(model.constraints) + len(model.globals)
    return {"variables": len(model.domains), "constraints": constraints}


class _Source(Built):
    def __init__(self, model: Model, options: MiniZinc) -> None:
        self.model = model
        self.options = options
        self.text = minizinc_model(model, separator=" ", prefix="solution ")

    def run(self, query: Find, budget: Budget) -> Outcome:
        model, options, stats = self.model, self.options, _sizes(self.model)
        text = self.text + "".join(constraint_item(Clause([literal])) for literal in query.assume)

        def one_by_one() -> Generator[Solution]:
            # Auxiliary variables could repeat a solution without end.
            more = ""
            while found := list(_search(options, text + more, 1, budget, stats)):
                yield found[0]
                more += constraint_item(Clause([~Literal(*each) for each in enumerate(found[0])]))

        at_once = model.decisions == len(model.domains)
        search = _search(options, text, query.limit, budget, stats) if at_once else one_by_one()
        with closing(search):
            return Outcome.collect(search, query, budget, stats)


def _search(
    options: MiniZinc, text: str, limit: int | None, budget: Budget, stats: dict[str, float]
) -> Generator[Solution]:
    command = ["minizinc", "--solver", options.solver, "--input-from-stdin"]
    command += ["-a"] if limit is None or limit >= 2**31 else ["-n", str(limit)] * (limit > 1)
    command += ["-p", str(options.threads)] * (options.threads > 1)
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
