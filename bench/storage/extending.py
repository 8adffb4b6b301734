"""Works out the set-up of a stored run with more solvers, puzzles or repeats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ...models import Entry, InputError
from ...solvers import External, Solver
from ...solvers.registry import is_file, resolve
from .reader import load_run, read_info, read_puzzles
from .rejudging import restored_entry

_Row = tuple[Entry, dict[str, Any] | None]
_T = TypeVar("_T")
_KEPT = "task", "time_limit", "mem_limit", "jobs", "seed", "clock", "warmup", "permute"


def kept_options(folder: Path) -> dict[str, Any]:
    """The keywords of `compare` that add nothing to the run, and change nothing in it."""
    info = read_info(folder)
    options = {key: value for key, value in info["options"].items() if key in _KEPT}
    options |= {"limit": info["options"].get("limit")} if options["task"] == "count" else {}
    return options | {"rate": info.get("ratings", {}).get("rate", 0)}


def all_solvers(folder: Path, named: Sequence[Solver], attempts: int | None = None) -> list[Solver]:
    """The run's solvers and those that are `named`.

    A folder never chooses what code or command is run. So a stored command is kept only if it has
    made all the `attempts` that each solver is to have.
    """
    info, given = read_info(folder), {str(solver): solver for solver in named}

    def stored(name: str) -> Solver:
        match info.get("definitions", {}).get(name) or {"solver": name}:
            case {"solver": spec} if not is_file(spec):
                [solver] = resolve(spec)
                if not (solver._runs_programs and "=" in spec):  # an option may name a program
                    object.__setattr__(solver, "name", name)
                    return solver
            case {"external": command, **rest}:
                records = load_run(folder, compact=True).records
                if sum(record.solver == name for record in records) == attempts:
                    return External(
                        name, command, folder=rest.get("folder"), json="protocol" in rest
                    )
        raise InputError(
            f"{folder}: give the solver {name} again, as a run's own commands and code are not run"
        )

    return [given.get(name) or stored(name) for name in _merged(info["options"]["solvers"], given)]


def all_rows(folder: Path, rows: Iterable[_Row]) -> Iterator[_Row]:
    """The run's puzzles and these."""
    stored = {line["id"]: line for line in read_puzzles(folder)}
    given = {line["id"] if line else n: (entry, line) for n, (entry, line) in enumerate(rows)}
    for key in _merged(stored, given):
        if key in given:
            yield given[key]
        elif entry := restored_entry(stored[key]):
            yield entry, stored[key]
        else:
            raise InputError(
                f"{folder}: cannot rebuild {stored[key]['source']} from the run; to go on with it, "
                "give its inputs again"
            )


def _merged(stored: Iterable[_T], given: Mapping[_T, Any]) -> list[_T]:
    """What is given follows what is stored. If it has all of that, its own order holds."""
    stored = list(stored)
    return list(given if all(key in given for key in stored) else dict.fromkeys([*stored, *given]))
