"""Anyone's program as a Solver: the line protocol."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from ....models import InputError, PencilMarks, Puzzle, Solution, Sudoku, Variant
from ....models.core.registry import owner_of
from ...outcome import Find, Optimise, Outcome, Stop, query_on
from ...runner.attempt import costed
from ...runner.batches import BatchSolver, Session
from ...runner.limits import Limits

_WORDS = {"none": Stop.COMPLETE, "unknown": Stop.STUCK, "unsupported": Stop.UNSUPPORTED}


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
        if type(puzzle) is not Sudoku and len(line_for(puzzle).strip().splitlines()) != 1:
            return "the line protocol needs a puzzle that is written as one line"
        return None

    def _backend(self) -> str:
        # Two commands are often two builds of one program.
        return "external"

    def _definition(self) -> dict[str, str]:
        return {"external": self.command} | ({"folder": self.folder} if self.folder else {})


def line_for(puzzle: Puzzle) -> str:
    family = owner_of(puzzle.family)
    return family.write(puzzle) if family else str(puzzle)


def read_answer(puzzle: Puzzle, query: Find, line: str) -> Outcome:
    """What a line claims. Even a faulty line passes its solution on, for the judge to check."""
    query = query_on(puzzle, query)
    if stop := _WORDS.get(line.lower()):
        return Outcome(stop, message="it does not take this puzzle" * (stop is Stop.UNSUPPORTED))
    # Where a solution is one number, that may be 0.
    if line == "0" and not (query.limit == 1 and _passes(puzzle, line)):
        return Outcome(Stop.COMPLETE)
    word, *rest = line.split(maxsplit=1)
    is_unproved = word.lower() == "unproved" and bool(rest) and query.limit == 1
    if is_unproved or isinstance(query, Optimise):
        solution = _solution(puzzle, rest[0] if is_unproved else line)
        stop = Stop.LIMIT if is_unproved else Stop.COMPLETE
        outcome = _unreadable(query, line) if solution is None else Outcome(stop, [solution])
    else:
        outcome = _found(puzzle, query, line)
    return costed(puzzle, query, outcome)


def _found(puzzle: Puzzle, query: Find, line: str) -> Outcome:
    head, *rest = line.split(maxsplit=1)
    count = int(head) if rest and head.isdecimal() and len(head) < 19 else 0
    whole, counted = _solution(puzzle, line), _solution(puzzle, rest[0]) if count else None
    if puzzle.views == ("model",):
        is_bare = whole is not None and (not rest or len(whole) == puzzle.model().decisions)
    else:  # its solutions may be of any length, so the task must say whether a count comes first
        is_bare = whole is not None and query.limit == 1
    if counted is not None and not is_bare:
        stop = Stop.LIMIT if query.is_met(count) else Stop.COMPLETE
        return Outcome(stop, [counted], count=min(count, query.limit or count))
    if whole is not None and query.limit == 1:
        return Outcome(Stop.LIMIT, [whole])
    return _unreadable(query, line, [whole] if whole and is_bare and len(whole) > 2 else [])


def _solution(puzzle: Puzzle, text: str) -> Solution | None:
    try:
        # A blank line is no answer, so a solution with no moves needs a word.
        return () if text.lower() == "empty" else puzzle.parse(text)
    except ValueError:
        return None


def _passes(puzzle: Puzzle, text: str) -> bool:
    return bool(solution := _solution(puzzle, text)) and puzzle.check(solution)


def _unreadable(query: Find, line: str, shown: Sequence[Solution] = ()) -> Outcome:
    wanted = "a solution or none" if query.limit == 1 else "COUNT SOLUTION, or 0 alone"
    return Outcome(Stop.ERROR, shown, message=f"it printed {line[:100]!r}, not {wanted}")
