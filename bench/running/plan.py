"""Plans a comparison: its task and query, and the lines of `puzzles.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from ...models import Entry, Game, InputError, Puzzle
from ...models.core.registry import owner_of
from ...solvers import Find, Optimise, Solver, Solvers
from ...solvers.defaults import narrow_rivals, rivals
from ...solvers.outcome import plain_value
from ...solvers.registry import resolve
from ..storage.reader import read_info
from ..storage.spill import Entries
from .puzzle_ids import PuzzleIds
from .rows import Row, Rows

_MOST_COPIES = 1_000_000


def task_and_solvers(
    task: str | None,
    solvers: Solvers | None,
    rows: Rows,
    stored: dict[str, Any],
) -> tuple[str, list[Solver]]:
    """Each as it is given, or else as suits the puzzles."""
    if solvers is None:
        solvers = default_solvers([each.puzzle for each in rows.entries if each.puzzle], stored)
    chosen, costed = resolve(solvers), any("optimum" in line for line in rows.lines)
    if task == "optimise" and not costed:
        raise InputError("these puzzles have no cost to optimise; try solve, unique or count")
    return task if task is not None else "optimise" if costed else "solve", chosen


def stored_options(folder: str | os.PathLike[str] | None) -> dict[str, Any]:
    """The options of the run in this folder, if there is one."""
    is_stored = folder is not None and Path(folder, "run.json").exists()
    return read_info(Path(folder or ""))["options"] if is_stored else {}


def default_solvers(puzzles: Sequence[Puzzle], resumed: dict[str, Any]) -> list[str]:
    """The solvers that suit the puzzles. A run that began without a narrow one goes on without."""
    usual = rivals(puzzles)
    return usual if resumed.get("solvers") == usual else [*usual, *narrow_rivals(puzzles)]


def query_for(task: str, limit: int | None) -> Find:
    limits = {"solve": 1, "unique": 2, "count": limit, "optimise": 1}
    if task not in limits:
        raise InputError(f"the task cannot be {task!r}; choose from {', '.join(limits)}")
    if limit is not None and (task != "count" or not limit >= 1):
        raise InputError("a limit must be at least 1, and goes with the task count")
    return Optimise() if task == "optimise" else Find(limits[task])


def rows_for(entries: Entries, permute: int, seed: int, is_saved: bool) -> Iterator[Row]:
    """Each entry or permuted copy, with its line of `puzzles.jsonl` (None if it is invalid).

    The list is emptied on the way, so that a long run can use its memory again.
    """
    if permute > 1 and permute * len(entries) > _MOST_COPIES:
        raise InputError(
            f"{permute:,} copies of {len(entries):,} puzzles are more than {_MOST_COPIES:,}; "
            "lower --permute"
        )
    originals, copies = PuzzleIds(is_saved), PuzzleIds(is_saved)
    for entry in map(entries.pop, range(len(entries))):
        if entry.puzzle is None:
            yield entry, None
            continue
        line = _line(entry, entry.puzzle, originals)
        if not permute:
            yield entry, line
        for number in range(1, permute + 1):
            isomorph = entry.puzzle.isomorph(Random(f"{seed} {line['id']} {number}"))
            same = isomorph is None and owner_of(entry.puzzle.family)
            if same:  # it is repeated unchanged, so that it has the same weight as the others
                isomorph = entry.puzzle, tuple
            if isomorph is None:
                raise InputError(f"{entry.source}: no symmetries are known by which to permute it")
            puzzle, move = isomorph
            known = tuple(map(move, entry.known_solutions))
            copy = replace(entry, puzzle=puzzle, known_solutions=known)
            origin = {"original": line["id"], "copy": number} | ({"unmoved": True} if same else {})
            if "state_sha256" in line:  # copies are grouped by their original
                origin["state_sha256"] = line["state_sha256"]
            yield copy, _line(copy, puzzle, copies) | origin


def sources_of(entries: Iterable[Entry]) -> dict[str, list[dict[str, str]]]:
    """The keys of `run.json` that say which files were read, and which rows could not be."""
    files, invalid = dict[tuple[str, str], None](), list[dict[str, str]]()
    for entry in entries:
        if entry.sha256:
            files[entry.source.rpartition(":")[0], entry.sha256] = None
        if entry.puzzle is None:
            invalid.append({"source": entry.source, "message": entry.error})
    return {"inputs": [{"name": name, "sha256": sha} for name, sha in files], "invalid": invalid}


def _line(entry: Entry, puzzle: Puzzle, ids: PuzzleIds) -> dict[str, Any]:
    content = puzzle.to_dict()
    return {
        **ids.identify(puzzle, content, entry.source),
        "suite": entry.suite,
        "source": entry.source,
        "name": entry.name,
        **content,
        "known_count": entry.known_count,
        "known_solutions": list(map(puzzle.format, entry.known_solutions)),
        **(
            {
                "optimum": "game"
                if isinstance(puzzle, Game)
                else "most"
                if puzzle.maximises
                else "least"
            }
            if puzzle.has_cost
            else {}
        ),
        **({} if entry.known_cost is None else {"known_cost": entry.known_cost}),
        **({"warning": entry.warning} if entry.warning else {}),
        **({"parameters": _parameters(entry)} if entry.parameters else {}),
    }


def _parameters(entry: Entry) -> dict[str, int | float | str]:
    """The entry's parameters as JSON can hold them: what is not a finite number becomes text."""
    return {str(name): plain_value(value) for name, value in entry.parameters.items()}
