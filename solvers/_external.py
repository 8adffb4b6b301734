"""Anyone's program as a Solver: the line protocol."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, field

from ..models import InputError, PencilMarks, Puzzle, Solution, Variant
from ._attempt import Limits
from ._batches import BatchSolver, Session
from ._outcome import Find, Outcome, Stop


@dataclass(frozen=True)
class External(BatchSolver):
    """A shell command that reads puzzles, one a line, and prints a line for each.

    It reads standard input, or the file that takes the place of `{file}`. It prints a solution or
    `none`; asked about uniqueness, `COUNT SOLUTION` or `0`. It runs in `folder`, if that is given.
    """

    name: str = field()  # pyright: ignore[reportGeneralTypeIssues]
    command: str
    _: KW_ONLY
    folder: str | None = None

    _runs_programs = True

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.command.strip() or "\0" in self.command:
            raise InputError("an external solver needs a name and a command, as in mine=./solve")

    def _open(self, query: Find, limits: Limits) -> Session:
        from ._external_session import ExternalSession

        return ExternalSession(self, query, limits)

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if isinstance(puzzle, PencilMarks):
            return "the line protocol has no pencil marks"
        if isinstance(puzzle, Variant):
            return f"the line protocol has no variant rules: {', '.join(puzzle.rule_names())}"
        if query.assume:
            return "the line protocol has no assumptions"
        if query.limit not in (1, 2):
            return "the line protocol counts no further than 2; use the task solve or unique"
        return None

    def _backend(self) -> str:
        # Two commands are often two builds of one program.
        return "external"

    def _definition(self) -> dict[str, str]:
        return {"external": self.command} | ({"folder": self.folder} if self.folder else {})


def read_answer(puzzle: Puzzle, query: Find, line: str) -> Outcome:
    """What a line claims. Even a faulty line passes its grid on, for the judge to check."""

    def grid(text: str) -> Solution | None:
        try:
            return puzzle.parse(text)
        except ValueError:
            return None

    if line.lower() in ("none", "0"):
        return Outcome(Stop.COMPLETE)
    head, *rest = line.split(maxsplit=1)
    count = int(head) if rest and head.isdecimal() and len(head) < 19 else 0
    whole, counted = grid(line), grid(rest[0]) if count else None
    is_bare = whole is not None and (not rest or len(whole) == puzzle.model().decisions)
    if counted is not None and not is_bare:
        stop = Stop.LIMIT if query.is_met(count) else Stop.COMPLETE
        return Outcome(stop, [counted], count=min(count, query.limit or count))
    if whole is not None and query.limit == 1:
        return Outcome(Stop.LIMIT, [whole])
    wanted = "a solution or none" if query.limit == 1 else "COUNT SOLUTION, or 0 alone"
    shown = [whole] if whole and is_bare and len(whole) > 2 else []
    return Outcome(Stop.ERROR, shown, message=f"it printed {line[:100]!r}, not {wanted}")
