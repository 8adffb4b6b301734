"""Checks certificates. Nothing in them is trusted, and no SAT engine is used."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ...models import InputError, Puzzle, Solution, Variant
from ...models.families.sudoku.built_in import is_built_in
from ...solvers import Budget, Stop
from ...solvers.runner.attempt import unknown_rules_in
from ...solvers.runner.limits import Limits
from . import dimacs, drat, encoding_1
from . import folder as _folder
from .drat import Flaw

_Path = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class ProofCheck:
    """The result of checking one certificate."""

    folder: Path
    holds: bool = False
    """Whether `solution` is proved to be the only solution of `puzzle`."""
    stop: Stop = Stop.COMPLETE
    """Otherwise the check came to no end: `timeout`, `memout`, or `unsupported` (too new)."""
    message: str = ""
    """Why it does not hold."""
    puzzle: Puzzle | None = None
    """None if it could not be read. Pencil marks come as a Variant with `Candidates`."""
    solution: Solution | None = None
    """None unless it fits the puzzle."""
    name: str = ""
    warning: str = ""
    """The `warning` of the entry that was certified. Neither it nor `name` is checked."""

    @property
    def source(self) -> str:
        return str(self.folder)


def check_proof(
    folders: _Path | Iterable[_Path],
    *,
    time_limit: float | None = None,
    on_check: Callable[[ProofCheck], object] | None = None,
) -> list[ProofCheck]:
    """Check each certificate in or below the folders. `on_check` is called with each result.

    A folder that cannot be opened, or holds no certificate, raises InputError.
    """
    limits = Limits(time_limit=time_limit)
    tops = [folders] if isinstance(folders, str | os.PathLike) else folders
    results: list[ProofCheck] = []
    for folder in [each for top in tops for each in _folder.certificates_in(_as_path(top))]:
        results.append(_check(folder, Budget(limits.time_limit)))
        if on_check:
            on_check(results[-1])
    return results


def _as_path(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"{folder!r:.40} is not the path of a folder")
    return Path(folder)


def unencoded_rules_in(puzzle: Variant) -> str | None:
    """Why the frozen encoding cannot take the puzzle's rules, or None."""
    others = [r for r in puzzle.rules if r.kind not in encoding_1.RULES or not is_built_in(r)]
    names = ", ".join(dict.fromkeys(rule.kind for rule in others))
    return unknown_rules_in(puzzle) or (names and f"certificates do not cover {names}") or None


def _check(folder: Path, budget: Budget) -> ProofCheck:
    result, file = ProofCheck(folder=folder), _folder.INDEX
    try:
        index = _folder.read_index(folder)
        name, warning = (str(index.get(key) or "") for key in ("name", "warning"))
        result = replace(result, name=name, warning=warning)
        if type(version := index.get("version")) is not int:
            raise Flaw("it gives no version")
        if version != 1:
            result = replace(result, stop=Stop.UNSUPPORTED)
            raise Flaw(f"its version is {version}, and this puzzlebench reads {_folder.VERSION}")

        file = _folder.PUZZLE
        puzzle = _folder.read_puzzle(folder)
        result = replace(result, puzzle=puzzle.simplest())
        if refusal := unencoded_rules_in(puzzle):
            result = replace(result, stop=Stop.UNSUPPORTED)
            raise Flaw(refusal)

        file = _folder.SOLUTION
        solution = _solution(puzzle, _folder.read_text(folder / file))
        result = replace(result, solution=solution)

        file = _folder.FORMULA
        text = _folder.read_text(folder / file)
        variables, clauses = encoding_1.encode(puzzle, solution)
        dimacs.compare(text, variables, clauses)

        file = _folder.PROOF
        rows = _folder.read_text(folder / file).split("\n")
        drat.check(clauses, dimacs.parse(rows), budget.check)
    except Flaw as flaw:
        return replace(result, message=f"{file}: {flaw}")
    except TimeoutError:
        return replace(result, stop=Stop.TIMEOUT, message="out of time; try a longer --time-limit")
    except MemoryError:
        return replace(result, stop=Stop.MEMOUT, message="out of memory")
    return replace(result, holds=True)


def _solution(puzzle: Variant, text: str) -> Solution:
    try:
        solution = puzzle.parse(text)
    except ValueError:
        raise Flaw("it is not a filled grid") from None
    if fault := puzzle.fault(solution):
        raise Flaw(fault)
    return solution
