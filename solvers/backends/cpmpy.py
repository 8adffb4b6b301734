"""The `cpmpy` backend: the Model as a CPMpy model, for any engine that CPMpy has."""

from __future__ import annotations

import math
import signal
import typing
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...models import (
    AllDifferent,
    Circuit,
    Clause,
    Cumulative,
    Element,
    Linear,
    Literal,
    Maximum,
    Minimum,
    Model,
    NoOverlap,
    Product,
    Puzzle,
    Solution,
    Table,
)
from ..encodings.optimising import Incumbent, Optimiser, loss_terms
from ..encodings.size_guard import LARGEST_INT32, largest_result, largest_value
from ..interface import Built, Solver, missing
from ..outcome import Budget, Find, Outcome, Stop
from ..registry import get_solver
from ..runner.limits import NoAnswer


class _Engine(typing.NamedTuple):
    module: str
    package: str
    shared_with: str = ""
    """Our backend that can run the same engine. The two are no check on each other."""
    optimises: bool = True
    largest: float = math.inf
    """Past this, its arithmetic overflows, and it may miss solutions without a word."""


_ENGINES = {
    "ortools": _Engine("ortools", "ortools", "cpsat"),
    "z3": _Engine("z3", "z3-solver"),
    "exact": _Engine("exact", "exact"),
    "pumpkin": _Engine("pumpkin_solver", "pumpkin-solver", largest=LARGEST_INT32),
    "choco": _Engine("pychoco", "pychoco", largest=LARGEST_INT32),
    "gcs": _Engine("gcspy", "gcspy"),
    "pysat": _Engine("pysat", "python-sat", "sat", optimises=False),
    "pindakaas": _Engine("pindakaas", "pindakaas", "sat", optimises=False),  # it holds CaDiCaL
    "rc2": _Engine("pysat", "python-sat", "sat"),
    "pysdd": _Engine("pysdd", "pysdd", optimises=False),
    "minizinc": _Engine("minizinc", "minizinc", "minizinc"),
    "scip": _Engine("pyscipopt", "pyscipopt", "mip"),
    "highs": _Engine("highspy", "highspy"),
    "gurobi": _Engine("gurobipy", "gurobipy"),
    "cplex": _Engine("cplex", "cplex"),
    "cpo": _Engine("docplex", "docplex"),
    "hexaly": _Engine("hexaly", "hexaly"),
}
# One thread, and no optimum that is only near the bound. The others do so unasked.
_SETTINGS: dict[str, dict[str, Any]] = {
    "ortools": {"num_workers": 1, "catch_sigint_signal": False},
    "highs": {"threads": 1, "mip_rel_gap": 0.0},
    "gurobi": {"Threads": 1, "MIPGap": 0.0},
    "cplex": {"threads": 1, "mip.tolerances.mipgap": 0.0},
    "cpo": {"Workers": 1, "RelativeOptimalityTolerance": 0.0},
    "hexaly": {"nb_threads": 1},
}
if typing.TYPE_CHECKING:
    _Name = str
else:
    _Name = typing.Literal[tuple(_ENGINES)]


@dataclass(frozen=True)
class Cpmpy(Solver):
    """Any engine that CPMpy has, with CPMpy's own encodings."""

    solver: _Name = "ortools"

    views = ("model", "objective")

    def unavailable(self) -> str | None:
        if missing("cpmpy", "cpmpy"):
            return "CPMpy is not installed: pip install '.[cp]'"
        return missing(*_ENGINES[self.solver][:2])

    def load(self) -> None:
        import cpmpy

        if not cpmpy.SolverLookup.lookup(self.solver).supported():
            raise ImportError(f"CPMpy cannot use {self.solver}: see to its version or its licence")
        self.build(Model([[0, 1]] * 2, [Clause([Literal(0, 1), Literal(1, 1)])])).run(
            Find(1), Budget()
        )

    def build(self, puzzle: Puzzle) -> Built:
        return _Optimum(self, puzzle) if puzzle.has_cost else _Search(self, puzzle.full_model())

    def _backend(self) -> str:
        ours = _ENGINES[self.solver].shared_with
        return get_solver(ours)._backend() if ours else f"cpmpy.{self.solver}"

    def _versions(self) -> dict[str, str]:
        from importlib.metadata import distributions

        packages = "cpmpy", _ENGINES[self.solver].package
        return {name: found.version for name in packages for found in distributions(name=name)}


def _decomposed(model: Model, engine: str) -> Model:
    """The Model with the global constraints that CPMpy takes in the same sense."""
    keep = {Element, Product, Minimum, Maximum, NoOverlap, Cumulative, Circuit}
    for rule in model.globals if all(model.domains) else ():
        if isinstance(rule, NoOverlap | Cumulative):
            amounts = rule._amounts if isinstance(rule, Cumulative) else rule.durations
            # CPMpy lets a task that takes no time lie within another.
            is_lax = isinstance(rule, NoOverlap) and any(model.domains[x][0] < 1 for x in amounts)
            # Pumpkin takes only constant amounts, and can crash on a negative start.
            varies = any(model.domains[x][1:] for x in amounts)
            is_early = any(model.domains[x][0] < 0 for x in rule.starts)
            if is_lax or (engine == "pumpkin" and (varies or is_early)):
                keep.discard(type(rule))
    return model.decomposed(tuple(keep))


class _Search(Built):
    def __init__(self, options: Cpmpy, model: Model) -> None:
        self.options, self.model = options, _decomposed(model, options.solver)
        # A run adds constraints to its engine, so the next one makes another.
        self._unused: _Session | None = _Session(options.solver, self.model)

    def session(self) -> _Session:
        session, self._unused = self._unused or _Session(self.options.solver, self.model), None
        return session

    def run(self, query: Find, budget: Budget) -> Outcome:
        session = self.session()
        session.add([Clause([literal]) for literal in query.assume])

        def solutions() -> Iterator[Solution]:
            while (values := session.solve(budget)) is not None:
                yield (solution := values[: self.model.decisions])
                session.add([Clause([~Literal(*each) for each in enumerate(solution)])])

        return Outcome.collect(solutions(), query, budget)


class _Optimum(Optimiser):
    def __init__(self, options: Cpmpy, puzzle: Puzzle) -> None:
        super().__init__(options, puzzle)
        self.search = _Search(options, self.model)

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        session, terms = self.search.session(), loss_terms(self.model)
        # The engine must stop in time to hand over its solution.
        while (values := session.solve(budget.part(budget.remaining() * 0.95))) is not None:
            best.offer(values[: self.model.decisions], loss := sum(w * values[x] for w, x in terms))
            if session.optimises:
                return Stop.COMPLETE if session.status == "OPTIMAL" else Stop.TIMEOUT
            session.add([Linear(terms, at_most=loss - 1)])
        return Stop.COMPLETE


def _reclaim_signals() -> None:
    """Exact takes over these for the whole process, which could then not be stopped."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGXCPU:
        with suppress(TypeError, ValueError):  # only the main thread can, for Python's handlers
            signal.signal(number, signal.getsignal(number))


class _Session:
    """One live engine."""

    def __init__(self, name: str, model: Model) -> None:
        import cpmpy

        if (most := _ENGINES[name].largest) < math.inf and largest_result(model) > most:
            raise NoAnswer(Stop.UNSUPPORTED, f"its numbers are too large for {name}")
        self.settings = _SETTINGS.get(name, {})
        if name == "ortools" and largest_value(model) > LARGEST_INT32:  # as `cpsat` has it
            self.settings = self.settings | {"cp_model_presolve": False}
        self.cp: Any = cpmpy
        self.name, self.domains, self.status = name, model.domains, ""
        self.is_refuted = not all(model.domains)
        self.variables: list[Any] = [
            cpmpy.boolvar() if d == (0, 1) else cpmpy.intvar(d[0], d[-1]) if d[1:] else sum(d)
            for d in model.domains
        ]
        loss = self._total(loss_terms(model))
        self.optimises = _ENGINES[name].optimises and not isinstance(loss, int)
        self.engine = self.cp.SolverLookup.get(
            name, self.cp.Model(minimize=loss if self.optimises else None)
        )
        if name == "exact":
            _reclaim_signals()
        # A variable that is in no constraint needs a value too.
        self.engine.user_vars.update(x for x in self.variables if not isinstance(x, int))
        gaps = [x for x, d in enumerate(model.domains) if d and len(d) <= d[-1] - d[0]]
        self.add([Clause([Literal(x, value) for value in model.domains[x]]) for x in gaps])
        self.add([*model.constraints, *model.globals])

    def add(self, constraints: Sequence[Any]) -> None:
        from cpmpy.exceptions import NotSupportedError
        from cpmpy.transformations.normalize import toplevel_list

        stated = [] if self.is_refuted else toplevel_list(list(map(self._stated, constraints)))
        self.is_refuted |= any(each.name == "boolval" and not each.value() for each in stated)
        try:
            if stated and not self.is_refuted:
                self.engine.add(stated)
        except (ImportError, NotImplementedError, NotSupportedError) as error:
            raise NoAnswer(Stop.UNSUPPORTED, str(error)) from None

    def solve(self, budget: Budget) -> Solution | None:
        """The values of all variables, or None if it is proved that there are none."""
        if self.is_refuted:
            return None
        budget.check()
        seconds, settings = budget.remaining(), self.settings
        if self.name == "ortools":  # as `cpsat` has it
            settings = settings | {"random_seed": budget.seed % 2**31}
        # Z3 counts whole milliseconds, and takes 0 for no limit.
        self.engine.solve(time_limit=None if seconds == math.inf else seconds + 0.002, **settings)
        self.status = self.engine.status().exitstatus.name
        if self.status == "UNSATISFIABLE":
            return None
        if self.status == "UNKNOWN" and seconds < math.inf:
            raise TimeoutError
        if self.status not in ("FEASIBLE", "OPTIMAL"):
            raise RuntimeError(f"{self.name} gave up, with the status {self.status}")
        return tuple(x if isinstance(x, int) else int(x.value()) for x in self.variables)

    def _literal(self, literal: Literal) -> Any:
        if not (literal.may_hold(self.domains) and (~literal).may_hold(self.domains)):
            return literal.may_hold(self.domains)
        x = self.variables[literal.variable]
        if x.is_bool():
            return x if literal.value == literal.equal else ~x
        return x == literal.value if literal.equal else x != literal.value

    def _total(self, terms: Sequence[tuple[int, int]]) -> Any:
        parts = [weight * self.variables[x] for weight, x in terms if weight]
        unknown = [part for part in parts if not isinstance(part, int)]
        known = sum(part for part in parts if isinstance(part, int))
        return self.cp.sum(unknown) + known if unknown else known

    def _number(self, variable: int) -> Any:
        """An integer variable, where CPMpy takes neither a constant nor a Boolean."""
        x, domain = self.variables[variable], self.domains[variable]
        if isinstance(x, int) or x.is_bool():
            self.engine.add((copy := self.cp.intvar(domain[0], domain[-1])) == x)
            return copy
        return x

    def _stated(self, constraint: Any) -> Any:
        cp, values = self.cp, self.variables

        def each(variables: Sequence[int]) -> list[Any]:
            return list(map(self._number, variables))

        def amounts(variables: Sequence[int]) -> list[Any]:
            return [values[x] if isinstance(values[x], int) else self._number(x) for x in variables]

        match constraint:
            case Clause(literals):
                return cp.any(list(map(self._literal, literals)))
            case Linear(terms, at_least=low, at_most=high, only_if=conditions):
                total, unless = self._total(terms), [self._literal(~x) for x in conditions]
                sides = [] if low is None else [total >= low]
                sides += [] if high is None else [total <= high]
                sides = [total == low] if sides and low == high else sides
                return [cp.any([*unless, side]) if unless else side for side in sides]
            case AllDifferent(variables):
                return cp.AllDifferent(each(variables)) if variables[1:] else True
            case Table(variables, rows):
                return cp.Table(each(variables), rows) if rows else False
            case Element(index, array, result, first):
                if not array:
                    return False
                return cp.Element(amounts(array), self._number(index) - first) == values[result]
            case Product(left, right, result):
                if (0,) in (self.domains[left], self.domains[right]):  # Pumpkin cannot scale by 0
                    return values[result] == 0
                return values[left] * values[right] == values[result]
            case Minimum(variables, result) | Maximum(variables, result):
                best = cp.Minimum if isinstance(constraint, Minimum) else cp.Maximum
                return best(each(variables)) == values[result]
            case Circuit(successors, first):
                after = [x - first for x in each(successors)]
                return cp.Circuit(after) if after[1:] else [x == 0 for x in after]
            case NoOverlap(starts, durations):
                return cp.NoOverlap(each(starts), amounts(durations)) if starts else True
            case Cumulative(starts, durations, demands, capacity):
                rules = [values[x] >= 0 for x in constraint._amounts]
                tasks = each(starts), amounts(durations), None, amounts(demands)
                return [*rules, cp.Cumulative(*tasks, *amounts([capacity])) if starts else True]
            case _:
                raise TypeError(f"{constraint!r} should have been decomposed")
