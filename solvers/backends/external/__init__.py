"""Runs any program as a Solver, with one line for each puzzle: of text (`protocol`) or of JSON.

`command` times the program's answers apart from its start-up. `session` chooses the size of each
batch, and splits a batch that fails until it finds the puzzle that causes it.

Other packages use nothing in it.
"""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, field

from ....models import InputError, Puzzle
from ...outcome import Find
from ...runner.batches import BatchSolver, Session
from ...runner.limits import Limits
from .protocol import line_for


@dataclass(frozen=True)
class External(BatchSolver):
    """A shell command that reads puzzles, one a line, and prints a line for each.

    It reads standard input, or the file that takes the place of `{file}`. It prints a solution or
    `none`; asked about uniqueness, `COUNT SOLUTION` or `0`. Asked to optimise, it claims that its
    solution is the best, unless it puts `unproved` first. It runs in `folder`, if that is given.

    With `json`, each line is an object, and it takes any puzzle and task. It reads the puzzle's
    `to_dict()` with `task` and `limit`, and prints `solutions`, `count` and `complete`.
    """

    name: str = field()  # pyright: ignore[reportGeneralTypeIssues]
    command: str
    _: KW_ONLY
    folder: str | None = None
    json: bool = False

    _runs_programs = True

    @property
    def views(self) -> tuple[str, ...]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return ("model", "bounded", "path", "game", *["objective"] * self.json)

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.command.strip() or "\0" in self.command:
            raise InputError("an external solver needs a name and a command, as in mine=./solve")

    def _open(self, query: Find, limits: Limits) -> Session:
        from . import json_protocol, protocol
        from .session import ExternalSession

        lines = json_protocol if self.json else protocol
        return ExternalSession(self, self.command, self.folder, query, limits, lines)

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if self.json:
            return "the JSON protocol has no assumptions" if query.assume else None
        if missing := puzzle.left_out_of_line():
            return f"the line protocol has no {missing}"
        if query.assume:
            return "the line protocol has no assumptions"
        if query.limit not in (1, 2):
            return "the line protocol counts no further than 2; use --external-json"
        if len(line_for(puzzle, query).strip().splitlines()) != 1:
            return "the line protocol needs a puzzle that is written as one line"
        return None

    def _backend(self) -> str:
        # Two commands are often two builds of one program.
        return "external"

    def _definition(self) -> dict[str, str]:
        more = {"folder": self.folder, "protocol": "json" * self.json}
        return {"external": self.command} | {key: text for key, text in more.items() if text}
