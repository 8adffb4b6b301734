"""The fewest changes to the givens that leave a puzzle exactly one solution."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from ...models import BaseSudoku, Cell, Entry, InputError, Inputs, Puzzle, Solution
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Stop, Verdict
from ...solvers.runner.limits import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_sudoku
from ..symmetry import symmetry_named
from .analysis import Findings, analyse_each
from .clues import Clue, cell_of, clue_of
from .repair_search import search_repair


@dataclass(frozen=True)
class Typo:
    """With `meant` in place of `given` in this cell, the puzzle has exactly one solution."""

    cell: Cell
    given: int
    meant: int

    def __str__(self) -> str:
        return f"{self.cell}={self.given} → {self.meant}"


@dataclass(frozen=True, kw_only=True)
class Repair(EntryReport):
    """A sound puzzle is its own repair, with nothing to add or remove."""

    verdict: Verdict
    """That of the puzzle as it came."""
    stop: Stop
    """Unless `complete`, `typos` may lack some."""
    remove: tuple[Clue, ...] = ()
    add: tuple[Clue, ...] = ()
    puzzle: Puzzle | None = None
    """The repaired one, which a complete search found to have one solution; or None."""
    solution: Solution | None = None
    """That solution. It has passed the repaired puzzle's own check."""
    minimum: bool = False
    """Whether it is proved that no repair removes fewer, or as many and adds fewer."""
    typos: tuple[Typo, ...] = ()
    """Each is a whole repair by itself."""
    symmetry: str = "none"
    """The one that the repair was held to."""
    toward_key: bool = False
    """Whether the repair was held to the answer key."""
    message: str = ""
    """The repair in words, or why there is none."""

    def to_dict(self) -> dict[str, Any]:
        """JSON values."""
        puzzle = self.puzzle
        return {
            "source": self.source,
            "verdict": self.verdict.value,
            "original": self.entry.puzzle and str(self.entry.puzzle),
            "remove": list(map(str, self.remove)),
            "add": list(map(str, self.add)),
            "puzzle": puzzle and str(puzzle),
            "solution": puzzle.format(self.solution) if puzzle and self.solution else None,
            "minimum": self.minimum,
            "typos": [
                {"cell": str(t.cell), "given": t.given, "meant": t.meant} for t in self.typos
            ],
            "symmetry": self.symmetry,
            "toward_key": self.toward_key,
            "stop": self.stop.value,
            "message": self.message,
        }


def repair(
    inputs: Inputs,
    *,
    symmetry: str = "none",
    use_key: bool = True,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_repair: Callable[[Repair], object] | None = None,
) -> list[Repair]:
    """Remove the fewest givens that leave a solution; then add the fewest that leave just one.

    `symmetry` names one that the repaired givens must have, or is "keep" for the puzzle's own.
    With `use_key`, the solution is to be the answer key, if the input has one. `on_repair` is
    called with each Repair, in order, as soon as it is ready. The rest is as for `verify`.
    """
    if not isinstance(symmetry, str):
        raise InputError(f'symmetry must be a name, or "keep", not {symmetry!r}')
    symmetry = "keep" if symmetry.lower() == "keep" else symmetry_named(symmetry)
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    entries = read_sudoku(inputs, box, symbols, encoding)
    return analyse_each(
        entries, partial(search_repair, symmetry, use_key), limits, _repair, on_repair
    )


def _repair(entry: Entry, found: Findings) -> Repair:
    puzzle, key_fault = cast(BaseSudoku, entry.puzzle), found.pop("key_fault", None)
    if "typos" in found:
        facts = puzzle.cell_facts()
        givens = {cell: digit for cell, digit, equal in facts if equal}
        found["typos"] = tuple(Typo(cell_of(puzzle, c), givens[c], n) for c, n, _ in found["typos"])
        if "add" in found:
            kept = [fact for fact in facts if fact not in found["remove"]]
            found["puzzle"] = puzzle.with_cell_facts(kept + found["add"])
            for name in "remove", "add":
                found[name] = tuple(clue_of(puzzle, fact) for fact in sorted(found[name]))
    bare = Repair(entry=entry, **found)
    note = f"; the answer key was not used, as {key_fault}" if key_fault else ""
    return replace(bare, message=_message(bare) + note)


def _message(each: Repair) -> str:
    state = {
        Verdict.NONE: "no solution",
        Verdict.MULTIPLE: "several solutions",
        Verdict.UNIQUE: "one solution",
    }.get(each.verdict)
    if not state:
        return each.message
    if not each.puzzle:
        hopeless = "the rules cannot hold whatever the givens; `puzzlebench why` names them"
        return f"{state}, and no repair: {each.message or hopeless}"
    changes = {"remove": each.remove, "add": each.add}
    steps = [f"{verb} {', '.join(map(str, clues))}" for verb, clues in changes.items() if clues]
    if not steps:
        return f"{state}: nothing to repair"
    terms = ["for the answer key"] * each.toward_key
    terms += [f"with {each.symmetry} symmetry"] * (each.symmetry != "none")
    claim = " ".join(["the fewest" if each.minimum else "not proved the fewest", *terms])
    if each.message:
        claim += f"{'; there may be more typing errors' * each.minimum}: {each.message}"
    return f"{state}: {', then '.join(steps)} ({claim})"
