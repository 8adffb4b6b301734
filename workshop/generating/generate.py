"""Generates Sudoku. Attempt n depends only on the seed, the target and n."""

from __future__ import annotations

import itertools
import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from ...models import InputError, Solution, Sudoku, Variant
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Budget, Find, Verdict, get_solver
from ...solvers.backends.deduction.techniques.network import load_chain_kernel
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.runner.limits import Limits, check_count
from ..solving.answers import DEFAULT_TIME_LIMIT
from ..symmetry import symmetry_named
from . import naive_methods
from .target import Target

_LARGEST_BATCH = 512


@dataclass(frozen=True, kw_only=True)
class Generated:
    """A new puzzle, with its verdict and solution."""

    puzzle: Sudoku | Variant
    verdict: Verdict
    """Proved by a search. With the default method it is always `unique`."""
    solution: Solution | None
    attempts: int = 1
    """How many grids were begun for it."""
    stored: bool = False
    """Whether `rollback` gave up, and took its stored grid."""


def generate(
    count: int = 1,
    *,
    size: int = 9,
    box: BoxChoice = "auto",
    variant: str | None = None,
    level: str | None = None,
    clues: int | range | None = None,
    symmetry: str = "none",
    minimal: bool = False,
    technique: str | None = None,
    method: str = "dig",
    order: str = "box",
    depth: int = 6,
    seed: int = 0,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    jobs: int = 1,
) -> Iterator[Generated]:
    """Yield `count` new puzzles. The same arguments give the same ones, whatever `jobs` is.

    Targets that differ in any way draw different grids, even from one seed.

    A target that is known to be impossible raises InputError at once. If `time_limit` seconds pass
    with no new puzzle, the iterator raises TimeoutError. `order` and `depth` are for "rollback".
    """
    check_count("the count", count, 1)
    target = Target(
        size=size,
        box=box,
        variant=variant,
        level=level,
        clues=range(clues, clues + 1) if isinstance(clues, int) else clues,
        symmetry=symmetry_named(symmetry),
        minimal=minimal,
        technique=technique,
        method=method,
        order=order,
        depth=depth,
    )
    return _generate(count, target, Limits(time_limit=time_limit, jobs=jobs, seed=seed))


def _generate(count: int, target: Target, limits: Limits) -> Iterator[Generated]:
    # Loading the kernel takes as long as a few puzzles do without it.
    batched = (
        target.method == "dig"
        and not target.variant
        and is_classic(target.empty)
        and (count > 3 or target != Target(minimal=target.minimal))
        and Fast()._loads()
    )
    if rated := bool(target.level or target.technique):
        load_chain_kernel()
    jobs = min(limits.jobs, os.cpu_count() or 1)  # more would only take memory
    attempt = partial(_attempts, target, limits.seed, batched)
    with ExitStack() as stack:
        apply = itertools.starmap
        if jobs > 1:
            import multiprocessing

            ignore = signal.SIGINT, signal.SIG_IGN
            pool = multiprocessing.get_context("fork").Pool(jobs, signal.signal, ignore)
            apply = stack.enter_context(pool).starmap
        made = tried = failed = 0
        budget = Budget(limits.time_limit)
        while True:
            batch = (
                1 if not batched else 16 if rated else min(max(count, tried, 16), _LARGEST_BATCH)
            )
            starts = range(tried, tried + batch * jobs, batch)
            tried = starts.stop
            work = [(range(start, start + batch), budget.remaining()) for start in starts]
            try:
                for result in itertools.chain.from_iterable(apply(attempt, work)):
                    if result is None:
                        failed += 1
                        continue
                    yield replace(result, attempts=result.attempts + failed) if failed else result
                    if (made := made + 1) == count:
                        return
                    failed, budget = 0, Budget(limits.time_limit)
                budget.check()
            except TimeoutError:
                raise TimeoutError(
                    f"no {'further ' * bool(made)}{target} turned up in {limits.time_limit:g} s "
                    f"({failed:,} attempts); there may be none, so ask for less, or try a longer "
                    "--time-limit"
                ) from None


def _attempts(
    target: Target, seed: int, batched: bool, numbers: range, seconds: float
) -> list[Generated | None]:
    # These bring in the rules, which the other commands can start without.
    from .cages import killer_for
    from .digging import Plan, dig, dig_batch, fit_to_target
    from .grids import NoGrid, rules_and_grid

    budget = Budget(seconds)
    randoms = [Random(f"{seed} {number}{target.salt}") for number in numbers]
    if target.method != "dig":
        return [_by_naive_method(target, random, budget) for random in randoms]
    if target.variant == "killer" and not target.clues:
        target = replace(target, clues=range(1))
    plans: list[Plan] = []
    for random in randoms:
        try:
            rules, grid = rules_and_grid(target, random, budget)
        except NoGrid:
            raise InputError(f"no {target} exists: no full grid keeps its rules") from None
        if target.variant == "killer":
            rules = killer_for(grid, target, random, budget)
        floor = random.choice(target.clues[: len(grid) + 1]) if target.clues else 0
        order = sorted(target.orbits, key=lambda _, draw=random.random: draw())
        plans.append(
            Plan(rules, grid, order, target.clues[0] if target.minimal and target.clues else floor)
        )
    if batched:
        dug = dig_batch(plans, target, Fast()._kernel(), budget)
    else:
        dug = [dig(plan, target, budget) for plan in plans]
    puzzles = [
        None if givens is None else fit_to_target(plan, givens, target, budget)
        for plan, givens in zip(plans, dug, strict=True)
    ]
    return [
        puzzle and Generated(puzzle=puzzle, verdict=Verdict.UNIQUE, solution=plan.grid)
        for plan, puzzle in zip(plans, puzzles, strict=True)
    ]


def _by_naive_method(target: Target, random: Random, budget: Budget) -> Generated:
    made: naive_methods.Made = getattr(naive_methods, target.method)(target, random, budget)
    with get_solver("sat").build(made.puzzle) as built:
        found = built.run(Find(2), budget)
    return Generated(
        puzzle=made.puzzle,
        verdict=found.verdict,
        solution=found.solutions[0] if found.solutions else None,
        attempts=made.attempts,
        stored=made.stored,
    )
