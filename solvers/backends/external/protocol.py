"""The line protocol: the line that a program is given for a puzzle, and what its answer claims."""

from __future__ import annotations

from collections.abc import Sequence

from ....models import Puzzle, Solution
from ....models.core.registry import owner_of
from ...outcome import Find, Optimise, Outcome, Stop, query_on
from ...runner.attempt import costed

_WORDS = {"none": Stop.COMPLETE, "unknown": Stop.STUCK, "unsupported": Stop.UNSUPPORTED}


def line_for(puzzle: Puzzle, query: Find) -> str:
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
        is_bare = whole is not None and (not rest or len(whole) == puzzle.full_model().decisions)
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
