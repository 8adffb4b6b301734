"""Writes a certificate for each puzzle that has exactly one solution."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...models import Entry, Inputs, Solution
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Stop, Verdict
from ...solvers.runner.analysis import Result
from ...solvers.runner.limits import Limits
from ..jobs import for_each, why_not_unique
from ..solving.answers import DEFAULT_TIME_LIMIT
from ..sudoku_inputs import read_sudoku
from . import folder as _folder
from .prover import Proof, prover


@dataclass(frozen=True, kw_only=True)
class Certification:
    """Only a puzzle proved unique gets a certificate; for the others, `message` says why not."""

    entry: Entry
    verdict: Verdict
    stop: Stop
    folder: Path | None = None
    """Where its certificate was written, or None."""
    solution: Solution | None = None
    """The one that is certified."""
    message: str = ""

    @property
    def source(self) -> str:
        return self.entry.source


def certify(
    inputs: Inputs,
    out: str | os.PathLike[str],
    *,
    replace: bool = False,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_certification: Callable[[Certification], object] | None = None,
) -> list[Certification]:
    """Write one puzzle's certificate to `out`, or those of several to `out/0001` and so on.

    Certificates there from another input raise InputError, unless `replace` lets them be removed.
    Other files are never touched. `on_certification` is called with each result, in order. The
    other options are as for `verify`.
    """
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    entries, top = read_sudoku(inputs, box, symbols), Path(out)
    folders = [top / f"{n:04}" for n in range(1, len(entries) + 1)] if entries[1:] else [top]
    plan = {folder: entry.puzzle for folder, entry in zip(folders, entries, strict=False)}
    _folder.prepare_folders(top, plan, replace)
    # After Ctrl-C results may be skipped, so their order does not tell their folders.
    places: dict[int, list[Path]] = {}
    for folder, entry in zip(folders, entries, strict=False):
        places.setdefault(id(entry), []).append(folder)

    def report(entry: Entry, result: Result[Proof]) -> Certification:
        return _certification(entry, result, places[id(entry)].pop(0))

    return for_each(entries, prover(), limits, report, on_certification)


def _certification(entry: Entry, result: Result[Proof], folder: Path) -> Certification:
    proof, stop = result.value or Proof(Verdict.UNKNOWN), result.stop
    if not entry.puzzle:
        return Certification(entry=entry, verdict=Verdict.INVALID, stop=stop, message=entry.error)
    # Two solutions stand even if they came late, but a late proof does not count.
    stands = stop is Stop.COMPLETE or proof.verdict is Verdict.MULTIPLE
    verdict, solution = proof.verdict if stands else Verdict.UNKNOWN, proof.solution
    if verdict is not Verdict.UNIQUE:
        message = why_not_unique(verdict, result)
        return Certification(entry=entry, verdict=verdict, stop=stop, message=message)
    _folder.write(folder, entry, entry.puzzle.format(solution), proof.formula, proof.drat)
    return Certification(entry=entry, verdict=verdict, stop=stop, folder=folder, solution=solution)
