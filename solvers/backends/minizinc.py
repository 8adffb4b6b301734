"""The `minizinc` backend. The program's start-up and flattening count as solving time."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...models import Clause, Literal, Model, Puzzle, Solution
from ..encodings.minizinc import WHOLE, constraint_item, minizinc_model
from ..encodings.optimising import Incumbent, Optimiser
from ..encodings.size_guard import LARGEST_INT32, largest_result, largest_value
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome, Stop
from ..runner.limits import MOST_JOBS, NoAnswer, check_count
from ..runner.program import Program, version_of

_TRIAL_S = 60
_TOO_LARGE = "its values are too large for Gecode's 32 bits"
_GLOBALS = re.compile(r'include\s*"(?:globals|inverse_fn|symmetric_all_different).mzn"')
# Gecode's own holds even a task of no duration to the capacity, and so loses solutions.
_CUMULATIVE = """include "cumulative.mzn";
predicate puzzlebench_cumulative(array[int] of var int: s, array[int] of var int: d,
                                 array[int] of var int: r, var int: b) =
    cumulative(s, d, array1d(index_set(r), [
        if lb(d[i]) > 0 then r[i] else r[i] * (d[i] > 0) endif | i in index_set(r)
    ]), b);
"""
_Files = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class MiniZinc(Solver):
    """The minizinc program, on a .mzn as it was written, or on any Model with its globals."""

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
        _lacks_globals(self.solver)

    def build(self, puzzle: Puzzle) -> Built:
        model = puzzle.full_model().decomposed(WHOLE)
        if self.solver == "gecode" and largest_value(model) > LARGEST_INT32:
            raise NoAnswer(Stop.UNSUPPORTED, _TOO_LARGE)
        return (_Optimum if model.objective else _Source)(self, puzzle, model)

    def _versions(self) -> dict[str, str]:
        return {"minizinc": version_of("minizinc")}


class _Optimum(Optimiser):
    def __init__(self, solver: MiniZinc, puzzle: Puzzle, model: Model) -> None:
        super().__init__(solver, puzzle)
        self.source = _Source(solver, puzzle, model)

    def run(self, query: Find, budget: Budget) -> Outcome:
        if self.source.written and query == Find(1, keep=query.keep):
            return self.source.run(query, budget)
        return super().run(query, budget)

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        with closing(self.source.search(None, budget, best.stats)) as found:
            for *solution, cost in found:
                gain = cost - best.objective.offset
                best.offer(solution, -gain if best.objective.maximise else gain)
        return Stop.COMPLETE


class _Source(Built):
    """The author's own files, with their search annotations; or else the Model in MiniZinc."""

    def __init__(self, options: MiniZinc, puzzle: Puzzle, model: Model) -> None:
        self.options, self.model, self.written = options, model, puzzle._minizinc_source()
        if self.written:
            arrays = [*self.written[1], *["[_objective]"] * puzzle.has_cost]
            parts = "".join(f' ++ [" " ++ show(each_ + 0) | each_ in {each}]' for each in arrays)
            self.text = f'output :: "puzzlebench" ["solution"]{parts} ++ ["\\n"];'
        else:
            cost = '" \\(objective)"' if model.objective else ""
            self.text = minizinc_model(model, separator=" ", prefix="solution ", suffix=cost)

    def run(self, query: Find, budget: Budget) -> Outcome:
        model, stats = self.model, dict[str, float]()
        if query.assume and self.written:
            return self.options.build(model).run(query, budget)
        # Auxiliary variables, and an author's restarts, can repeat a solution.
        may_repeat = self.written or model.decisions < len(model.domains)
        is_exact = not model.objective and (query.limit == 1 or not may_repeat)

        def distinct() -> Generator[Solution]:
            seen, limit = set[Solution](), query.limit if is_exact else None
            while True:
                barred = ([~Literal(*each) for each in enumerate(old)] for old in sorted(seen))
                clauses = map(Clause, [*([literal] for literal in query.assume), *barred])
                more = "".join(map(constraint_item, clauses))
                with closing(self.search(limit, budget, stats, more)) as found:
                    for solution in (line[: model.decisions] for line in found):
                        if solution not in seen:
                            seen.update([solution] if may_repeat else [])
                            yield solution
                        elif not self.written:  # it could go on without end: start again
                            break
                    else:
                        return

        with closing(distinct()) as search:
            return Outcome.collect(search, query, budget, stats)

    def search(
        self, limit: int | None, budget: Budget, stats: dict[str, float], more: str = ""
    ) -> Generator[Solution]:
        """Each solution's values, followed by its cost if it has one."""
        try:
            yield from self._solutions(limit, budget, stats, more)
        except RuntimeError:  # Gecode takes some large sums, and fails on others
            if self.options.solver == "gecode" and largest_result(self.model) > LARGEST_INT32:
                raise NoAnswer(Stop.UNSUPPORTED, _TOO_LARGE) from None
            raise

    def _solutions(
        self, limit: int | None, budget: Budget, stats: dict[str, float], more: str
    ) -> Generator[Solution]:
        options, model = self.options, self.model
        command = ["minizinc", "--solver", options.solver, "--input-from-stdin"]
        command += ["-a"] if limit is None or limit >= 2**31 else ["-n", str(limit)] * (limit > 1)
        command += ["-p", str(options.threads)] * (options.threads > 1)
        if not self.written:
            constraints = len(model.constraints) + len(model.globals)
            stats |= {"variables": len(model.domains), "constraints": constraints}
            yield from _search([*command, "--non-unique"], self.text + more, limit, budget, stats)
            return
        # In MiniZinc 2.6, chain compression can drop both of x <= y and y <= x.
        command += ["--only-sections", "puzzlebench", "--no-chain-compression"]
        files = _for_gecode(self.written[0]) if options.solver == "gecode" else self.written[0]
        if any(_GLOBALS.search(text) for _, text in files) and _lacks_globals(options.solver):
            command += ["-G", "std"]
            stats["decomposed_globals"] = 1
        with tempfile.TemporaryDirectory() as folder:
            for number, (ending, text) in enumerate(files):
                name = f"source{number}.{ending if ending in ('dzn', 'json') else 'mzn'}"
                (path := Path(folder, name)).write_bytes(text.encode())
                command.append(str(path))
            yield from _search(command, self.text, limit, budget, stats)


def _for_gecode(files: _Files) -> _Files:
    """The files, with each call of `cumulative` mended. Tasks that take time are as they were."""
    code = "\n".join(text for _, text in files)
    if not re.search(r'(?m)^[^%\n]*include\s*"cumulative.mzn"', code) or "var opt" in code:
        return files
    call = re.compile(r"\b(?=cumulative\s*\()")
    renamed = [(ending, call.sub("puzzlebench_", text)) for ending, text in files]
    return [*renamed, ("mzn", _CUMULATIVE)]


@cache
def _lacks_globals(solver: str) -> bool:
    """Whether globals.mzn does not compile with the solver's library, as with Debian's Gecode."""
    command = ["minizinc", "--solver", solver, "--model-check-only", "--input-from-stdin"]
    with Program(command) as running:
        running.send(b'include "globals.mzn";', last=True)
        list(running.lines(Budget(_TRIAL_S)))
        return bool(running.status)


def _search(
    command: list[str], text: str, limit: int | None, budget: Budget, stats: dict[str, float]
) -> Generator[Solution]:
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
