"""Runs any program as a Solver, through a protocol of one line for each puzzle.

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
    """

    name: str = field()  # pyright: ignore[reportGeneralTypeIssues]
    command: str
    _: KW_ONLY
    folder: str | None = None

    views = ("model", "bounded", "path", "game")
    _runs_programs = True

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.command.strip() or "\0" in self.command:
            raise InputError("an external solver needs a name and a command, as in mine=./solve")

    def _open(self, query: Find, limits: Limits) -> Session:
        from .session import ExternalSession

        return ExternalSession(self, self.command, self.folder, query, limits)

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if missing := puzzle.left_out_of_line():
            return f"the line protocol has no {missing}"
        if query.assume:
            return "the line protocol has no assumptions"
        if query.limit not in (1, 2):
            return "the line protocol counts no further than 2; use the task solve or unique"
        if len(line_for(puzzle).strip().splitlines()) != 1:
            return "the line protocol needs a puzzle that is written as one line"
        return None

    def _backend(self) -> str:
        # Two commands are often two builds of one program.
        return "external"

    def _definition(self) -> dict[str, str]:
        return {"external": self.command} | ({"folder": self.folder} if self.folder else {})
