"""Solving step by step, as a person would tell it."""

from __future__ import annotations

import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...models import Entry, InputError, Inputs, PencilMarks, Puzzle, Solution
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Outcome, Position, Step, Stop, Techniques, Verdict
from ...solvers.backends.deduction.explainer import Explainer, Extent
from ...solvers.backends.deduction.selection import choose
from ...solvers.runner.attempt import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT
from ..solving.jobs import for_each, why_it_stopped
from ..sudoku_inputs import read_sudoku


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """The steps for one entry."""

    entry: Entry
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
    def source(self) -> str:
        return self.entry.source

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
    explainer = Explainer(choose(techniques), extent, guess)
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, steps=True)

    def tell(entry: Entry, outcome: Outcome) -> Explanation:
        return _explanation(entry, outcome, explainer)

    return for_each(
        read_sudoku(inputs, box, symbols), _subject, explainer, limits, tell, on_explanation
    )


def _subject(entry: Entry) -> Puzzle | None:
    return entry.position or entry.puzzle


def _explanation(entry: Entry, outcome: Outcome, explainer: Explainer) -> Explanation:
    if not entry.puzzle:
        return Explanation(
            entry=entry, verdict=Verdict.INVALID, stop=Stop.ERROR, message=entry.error
        )
    verdict = Verdict(outcome.stats.get("verdict", Verdict.UNKNOWN))
    guesses = sum(step.technique == "guess" for step in outcome.steps)
    ours = all(finder.family != "own" for finder in explainer.finders)
    if verdict is Verdict.UNKNOWN and outcome.complete and ours and not guesses:
        verdict = outcome.verdict
    contradiction = outcome.message if outcome.complete else ""
    return Explanation(
        entry=entry,
        verdict=verdict,
        stop=outcome.stop,
        steps=outcome.steps,
        solution=outcome.solutions[0] if outcome.solutions else None,
        contradiction=contradiction,
        message=_ending(outcome, verdict, guesses, isinstance(_subject(entry), PencilMarks)),
    )


def _ending(outcome: Outcome, verdict: Verdict, guesses: int, marked: bool) -> str:
    subject = "this position" if marked else "the puzzle"
    finding = {
        Verdict.MULTIPLE: f"A search shows that {subject} has several solutions.",
        Verdict.NONE: f"Every guess leads to a contradiction, so {subject} has no solution.",
    }.get(verdict, "")
    if outcome.solutions:
        steps = _counted(len(outcome.steps), "step", "steps")
        guessed = f", with {_counted(guesses, 'guess', 'guesses')}" if guesses else ""
        ending = f"Solved in {steps}{guessed}."
    elif outcome.complete:
        return f"Contradiction: {outcome.message}, so {subject} has no solution."
    elif outcome.stop is Stop.STUCK:
        ending = "Stuck: no technique applies."
    elif outcome.stop is Stop.UNSUPPORTED:
        ending = f"Not explained: {outcome.message}."
    elif outcome.stop is Stop.LIMIT:
        ending = ""
    else:
        ending = f"Stopped: {why_it_stopped(outcome)}."
    return f"{ending} {finding}".strip()


def _counted(count: int, one: str, several: str) -> str:
    return f"{count} {one if count == 1 else several}"
