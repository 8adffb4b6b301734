"""The fewest changes to the givens that leave a puzzle exactly one solution."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from ...models import BaseSudoku, Cell, Entry, InputError, Inputs, Puzzle, Solution
from ...models.core.wording import plural
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Stop, Verdict
from ...solvers.runner.limits import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_sudoku
from ..symmetry import has_symmetry, symmetry_named
from .analysis import Findings, analyse_each
from .clues import Clue, clue_of
from .corrections import Correction, ranked
from .repair_search import nearest_symmetry, search_repair
from .totals import miscount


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
    """Unless `complete`, `typos` and `corrections` may lack some."""
    remove: tuple[Clue, ...] = ()
    add: tuple[Clue, ...] = ()
    puzzle: Puzzle | None = None
    """The repaired one, which a complete search found to have one solution; or None."""
    solution: Solution | None = None
    """That solution. It has passed the repaired puzzle's own check."""
    minimum: bool = False
    """Whether it is proved that no repair removes fewer, or as many and adds fewer."""
    typos: tuple[Typo, ...] = ()
    """Each is a whole repair by itself. They are in reading order."""
    corrections: tuple[Correction, ...] = ()
    """The `typos`, and the changes to one number in a rule that mend it; the likeliest first."""
    correction: Correction | None = None
    """The likeliest, if it is to be preferred to `remove` and `add`."""
    symmetry: str = "none"
    """The one that the repair was held to."""
    toward_key: bool = False
    """Whether the repair was held to the answer key."""
    message: str = ""
    """The repair in words, or why there is none."""

    @property
    def mended(self) -> Puzzle | None:
        """The puzzle to use: that of `correction` if there is one, or else `puzzle`."""
        return self.correction.puzzle if self.correction else self.puzzle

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
            "corrections": list(map(_as_json, self.corrections)),
            "correction": self.correction and _as_json(self.correction),
            "symmetry": self.symmetry,
            "toward_key": self.toward_key,
            "stop": self.stop.value,
            "message": self.message,
        }


def _as_json(each: Correction) -> dict[str, Any]:
    return {
        "clue": each.clue.label,
        "cells": list(map(str, each.clue.cells)),
        "field": each.field,
        "typed": each.typed,
        "meant": each.meant,
        "solution": each.puzzle.format(each.solution),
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

    It also lists the `corrections` of one clue that mend the puzzle, and may prefer one of them.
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
    to_key = found.pop("corrected_to_key", False)
    if "add" in found:
        kept = [fact for fact in puzzle._cell_facts() if fact not in found["remove"]]
        found["puzzle"] = puzzle._with_cell_facts(kept + found["add"])
        for name in "remove", "add":
            found[name] = tuple(clue_of(puzzle, fact) for fact in sorted(found[name]))
    corrections: list[Correction] = found.pop("corrections", [])
    givens = [each for each in corrections if each.clue.kind == "given"]
    if found["verdict"] is not Verdict.UNIQUE:
        found["typos"] = tuple(Typo(each.clue.cells[0], each.typed, each.meant) for each in givens)
    bare = Repair(entry=entry, corrections=tuple(ranked(corrections)), **found)
    if corrections and _keeps_pattern(puzzle, bare):
        bare = replace(bare, correction=bare.corrections[0])
    note = f"; the answer key was not used, as {key_fault}" if key_fault and not to_key else ""
    return replace(bare, message=_message(bare) + note)


def _keeps_pattern(puzzle: BaseSudoku, found: Repair) -> bool:
    """Whether the givens' places are right as they are. If not, a correction is not enough."""
    wanted = found.symmetry
    if wanted == "none" and found.verdict is Verdict.MULTIPLE and found.puzzle:
        wanted = nearest_symmetry(puzzle)  # a gap in it shows that a given was lost
    return has_symmetry(puzzle, wanted)


def _message(each: Repair) -> str:
    state = {
        Verdict.NONE: "no solution",
        Verdict.MULTIPLE: "several solutions",
        Verdict.UNIQUE: "one solution",
    }.get(each.verdict)
    if not state:
        return each.message
    if tally := miscount(each.entry.puzzle):
        state += f", as {tally}"
    fewest = _fewest(each)
    if each.correction:
        state += ", but not the answer key's" * (each.verdict is Verdict.UNIQUE)
        words = f"{state}: change {each.correction} ({_rank_in_words(each)})"
        return f"{words}; or {fewest}" if fewest else "; ".join(filter(None, [words, each.message]))
    if not each.puzzle:
        hopeless = "the rules cannot hold whatever the givens; `puzzlebench why` names them"
        return f"{state}, and no repair: {each.message or hopeless}"
    return f"{state}: {fewest or 'nothing to repair'}"


def _rank_in_words(each: Repair) -> str:
    """How likely the first correction is, beside the others."""
    first, *others = each.corrections
    found = " found" * (each.stop is not Stop.COMPLETE)
    if not others:
        return f"the only change to one clue{found} that mends it"
    ties = sum(other._likelihood == first._likelihood for other in others)
    rank = "one" if ties else "the likeliest"
    words = f"{rank} of {len(others) + 1} changes to one clue{found} that mend it"
    return words + f", tied with {plural(ties, 'other')} as likeliest" * bool(ties)


def _fewest(each: Repair) -> str:
    """What to remove and add, in words."""
    changes = {"remove": each.remove, "add": each.add}
    steps = [f"{verb} {', '.join(map(str, clues))}" for verb, clues in changes.items() if clues]
    if not steps:
        return ""
    terms = ["for the answer key"] * each.toward_key
    terms += [f"with {each.symmetry} symmetry"] * (each.symmetry != "none")
    claim = " ".join(["the fewest" if each.minimum else "not proved the fewest", *terms])
    if each.message:
        claim += f"{'; there may be more typing errors' * each.minimum}: {each.message}"
    return f"{', then '.join(steps)} ({claim})"
