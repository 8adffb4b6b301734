"""The wrong answers of a run, each with its Picture and a command that reproduces it."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from ...models import Picture, Puzzle, Solution
from ...models.core.registry import restore
from ...solvers import Judgement
from ...solvers.defaults import witness_for
from ..storage.run import Record, Run
from .formatting import label


class Exhibit(NamedTuple):
    solver: str
    place: str
    reason: str
    caption: str
    picture: Picture | None
    command: str | None


def wrong_records(run: Run) -> list[Record]:
    """A wrong record for each puzzle and solver, with the solvers taking turns."""
    found: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in run.records:
        if record.judgement is Judgement.WRONG:
            found[record.solver].setdefault(record.puzzle, record)
    turns = zip_longest(*(each.values() for each in found.values()))
    return [record for turn in turns for record in turn if record]


def exhibits(run: Run, wrong: Sequence[Record]) -> Iterator[Exhibit]:
    ids = {record.puzzle for record in wrong}
    stored = {puzzle["id"]: puzzle for puzzle in run.puzzles if puzzle["id"] in ids}
    offered = {r.puzzle: list(stored[r.puzzle].get("known_solutions", [])) for r in wrong}
    costed: dict[str, list[Record]] = defaultdict(list)
    for record in run.records:
        offered.get(record.puzzle, []).extend(record.solutions)
        if (
            record.puzzle in ids
            and record.cost is not None
            and record.judgement is not Judgement.WRONG
        ):
            costed[record.puzzle].append(record)
    for record in wrong:
        puzzle = restore(stored[record.puzzle])
        shown, is_own = (
            _evidence(puzzle, record, offered[record.puzzle]) if puzzle else (None, True)
        )
        reason, picture = record.message, _picture(puzzle, shown)
        witness = None if is_own else _witness(run.info, record, puzzle, costed[record.puzzle])
        if puzzle and shown is not None and picture:
            # The picture replaces the solution's text.
            line = puzzle.format(shown)
            reason = reason.removeprefix(f"{line} is not a solution: ").partition("; it missed ")[0]
        yield Exhibit(
            solver=record.solver,
            place=label(stored[record.puzzle]),
            reason=reason,
            caption=_caption(picture, is_own) if picture else "",
            picture=picture,
            command=_command(run.info, record, puzzle, witness),
        )


def _picture(puzzle: Puzzle | None, solution: Solution | None) -> Picture | None:
    try:
        return puzzle.to_picture(solution) if puzzle and solution is not None else None
    except (LookupError, ValueError):  # a plug-in may trip on a malformed one; show it as text
        return None


def _caption(picture: Picture, is_own: bool) -> str:
    what = "Its answer" if is_own else "A solution that it missed"
    faults = "; faulty cells are marked" * any(cell.faulty for cell in picture.cells)
    has_both = len({cell.given for cell in picture.cells if cell.text}) == 2
    return f"{what}{faults}." + " Givens are bold." * has_both


def _evidence(puzzle: Puzzle, record: Record, offered: list[str]) -> tuple[Solution | None, bool]:
    """The solution that shows the fault, and whether it is the solver's own."""

    def parsed(texts: Sequence[str]) -> Iterator[Solution]:
        for text in texts:
            try:
                yield puzzle.parse(text)
            except ValueError:
                continue

    own = list(parsed(record.solutions))
    for solution in own:
        if not puzzle.check(solution) or own.count(solution) > 1:
            return solution, True
    if record.count > len(own) > 1:  # the fault may lie in one that was not stored
        return None, False
    return next((s for s in parsed(offered) if s not in own and puzzle.check(s)), None), False


def _witness(
    info: dict[str, Any], record: Record, puzzle: Puzzle | None, others: Sequence[Record]
) -> str:
    """A solver that will find the missed or cheaper solution, and so refute the record."""
    suspects = record.solver, _definition(info, record).get("solver", "")
    # Prefer one that found it in this run, within the time limit.
    sign = -1 if puzzle and puzzle.maximises else 1
    for other in sorted(others, key=lambda r: (sign * (r.cost or 0), r.build_s + r.solve_s))[:1]:
        if (name := _definition(info, other).get("solver")) and name not in suspects:
            return name
    return witness_for(puzzle, suspects)


def _definition(info: dict[str, Any], record: Record) -> dict[str, str]:
    return info.get("definitions", {}).get(record.solver, {"solver": record.solver})


def _command(
    info: dict[str, Any], record: Record, puzzle: Puzzle | None, witness: str | None
) -> str | None:
    """The command that repeats the attempt; None if only Python can name its solver or puzzle."""
    typed, options = puzzle and puzzle.command_arguments(), info["options"]
    definition = _definition(info, record)
    if puzzle is None or typed is None or "class" in definition:
        return None
    solvers = [definition["solver"]] if "solver" in definition else []
    solvers += [witness] if witness else []
    task = "solve" if options["task"] == "optimise" and not puzzle.has_cost else options["task"]
    words = ["puzzlebench", "compare", *typed, "--task", task]
    words += ["--solver", ",".join(solvers) or "none"]
    if "external" in definition:
        # Only a plain name is sure to pass for one.
        name = record.solver if record.solver.isidentifier() and not solvers else "suspect"
        words += [
            "--external" + "-json" * ("protocol" in definition),
            f"{name}={definition['external']}",
        ]
    if options["task"] == "count" and options.get("limit"):
        words += ["--limit", options["limit"]]
    words += ["--time-limit", f"{options['time_limit'] or float('inf'):g}"]
    words += ["--seed", seed] if (seed := options.get("seed", 0) + record.repeat) else []
    there = f"cd {shlex.quote(definition['folder'])} && " if "folder" in definition else ""
    return there + shlex.join(map(str, words))
