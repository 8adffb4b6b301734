"""Solves step by step, with the techniques that a person would use."""

from __future__ import annotations

import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from ...models import Entry, InputError, Inputs, PencilMarks, Puzzle, Solution
from ...models.core.wording import plural
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Position, Step, Stop, Techniques, Verdict
from ...solvers.backends.deduction.explainer import Extent, Trace, explainer
from ...solvers.backends.deduction.selection import choose
from ...solvers.runner.analysis import Result
from ...solvers.runner.limits import Limits
from ..jobs import for_each, why_it_stopped
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_sudoku


@dataclass(frozen=True, kw_only=True)
class Explanation(EntryReport):
    """The steps for one entry."""

    verdict: Verdict
    """From a search, or from the steps themselves if they end the solve without a guess."""
    stop: Stop
    """`complete` at a solution or a contradiction; `limit` after a hint or a list of steps."""
    steps: Sequence[Step] = ()
    solution: Solution | None = None
    """What the steps led to, if they filled the grid. It has passed the puzzle's own check."""
    contradiction: str = ""
    message: str = ""
    """How it ended, in a sentence."""

    @property
    def solved(self) -> bool:
        return self.solution is not None

    def positions(self) -> list[Position]:
        """The start, and then the position after each step.

        An invalid row has none, and nor has a puzzle with an unknown rule.
        """
        puzzle = _subject(self.entry)
        if not puzzle or puzzle.unknown_rules:
            return []
        return list(accumulate(self.steps, Position.after, initial=Position(puzzle)))


def explain(
    inputs: Inputs,
    *,
    techniques: Techniques = "all",
    extent: Extent = "solve",
    guess: bool = False,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_explanation: Callable[[Explanation], object] | None = None,
) -> list[Explanation]:
    """Solve each puzzle by the simplest step there is, again and again.

    `extent` is "solve", "hint" (the next step only) or "all" (every step open at the start).
    With `guess`, a search supplies a step wherever no technique does. `on_explanation` is called
    with each Explanation, in order, as soon as it is ready. The rest is as for `verify`.
    """
    if extent not in typing.get_args(Extent):
        raise InputError(f'extent must be "solve", "hint" or "all", not {extent!r}')
    finders = choose(techniques)
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    report = partial(_explanation, all(finder.family != "own" for finder in finders))
    entries, analysis = (
        read_sudoku(inputs, box, symbols, encoding),
        explainer(finders, extent, guess),
    )
    return for_each(entries, analysis, limits, report, on_explanation, _subject)


def _subject(entry: Entry) -> Puzzle | None:
    return entry.position or entry.puzzle


def _explanation(trusted: bool, entry: Entry, result: Result[Trace]) -> Explanation:
    """With `trusted` techniques, a solve that needs no guess proves the verdict by itself."""
    if not entry.puzzle:
        return Explanation(
            entry=entry, verdict=Verdict.INVALID, stop=Stop.ERROR, message=entry.error
        )
    trace, complete = result.value or Trace(Verdict.UNKNOWN, []), result.stop is Stop.COMPLETE
    verdict, guesses = trace.verdict, sum(step.technique == "guess" for step in trace.steps)
    if verdict is Verdict.UNKNOWN and complete and trusted and not guesses:
        verdict = Verdict.NONE if trace.contradiction else Verdict.UNIQUE
    subject = "this position" if isinstance(_subject(entry), PencilMarks) else "the puzzle"
    finding = {
        Verdict.MULTIPLE: f"A search shows that {subject} has several solutions.",
        Verdict.NONE: f"Every guess leads to a contradiction, so {subject} has no solution.",
    }.get(verdict, "")
    if trace.solution is not None:
        guessed = f", with {plural(guesses, 'guess', 'guesses')}" if guesses else ""
        ending = f"Solved in {plural(len(trace.steps), 'step')}{guessed}."
    elif complete:
        ending, finding = f"Contradiction: {trace.contradiction}, so {subject} has no solution.", ""
    else:
        ending = {
            Stop.STUCK: "Stuck: no technique applies.",
            Stop.UNSUPPORTED: f"Not explained: {result.message}.",
            Stop.LIMIT: "",
        }.get(result.stop, f"Stopped: {why_it_stopped(result)}.")
    return Explanation(
        entry=entry,
        verdict=verdict,
        stop=result.stop,
        steps=tuple(trace.steps),
        solution=trace.solution,
        contradiction=trace.contradiction if complete else "",
        message=f"{ending} {finding}".strip(),
    )
