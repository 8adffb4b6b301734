"""The search behind `repair`: what to remove, then what to add, with each repair verified."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import chain

from ...models import BaseSudoku, Literal, Solution, Variant
from ...solvers import Stop, Verdict
from ...solvers.backends.fast import is_classic
from ...solvers.runner.limits import NoAnswer
from ..symmetry import SYMMETRIES, orbits
from .adding import Adder, Group
from .analysis import Findings, verdict_of
from .corrections import Correction, of_givens, of_rules
from .oracle import Oracle, fast_for
from .removing import smallest_removals
from .solution_cache import SolutionCache
from .totals import miscount

_FEWEST_GIVENS = 17
"""No classic 9×9 with fewer has one solution (McGuire, Tugemann and Civario)."""


def search_repair(
    symmetry: str,
    use_key: bool,
    puzzle: BaseSudoku,
    keys: Sequence[Solution],
    oracle: Oracle,
    found: Findings,
) -> None:
    found["symmetry"] = symmetry = nearest_symmetry(puzzle) if symmetry == "keep" else symmetry
    if not (groups := orbits(symmetry, *puzzle.sides)):
        raise NoAnswer(Stop.UNSUPPORTED, f"an oblong grid cannot have {symmetry} symmetry")
    miscounted = bool(miscount(puzzle))
    solutions = [] if miscounted else oracle.find(puzzle, 2)
    found["verdict"] = verdict = verdict_of(solutions)
    if puzzle.as_variant().shape.extras:
        if verdict is not Verdict.UNIQUE:
            raise NoAnswer(Stop.UNSUPPORTED, "it has extra cells, which repair cannot set; try why")
        use_key = False  # a key may lack them
    key = _key(puzzle, keys if use_key else (), solutions, found)
    search = _RepairSearch(puzzle, key, groups, oracle, found)

    corrections: list[Correction] = found.setdefault("corrections", [])
    all_typos = all_removals = True
    # A key that does not fit may still be right, and show which clue is wrong.
    if "key_fault" in found and len(keys[0]) >= math.prod(puzzle.sides):
        all_typos = _correct(puzzle, keys[0], oracle.share(1 / 2), corrections)
    if corrections:
        found["corrected_to_key"] = True
    elif verdict is not Verdict.UNIQUE:
        share = oracle.share(1 if miscounted else 1 / 2 if puzzle.rule_names() else 1 / 4)
        all_typos = _correct(puzzle, key, share, corrections)
    if miscounted:  # no change to the givens can help
        if not all_typos:
            raise TimeoutError
        return
    typos = [
        Literal(puzzle.as_variant().shape.index(each.clue.cells[0]), each.meant)
        for each in corrections
        if each.clue.kind == "given" and verdict is not Verdict.UNIQUE
    ]

    removals: list[list[Literal]] = []
    if key or solutions:
        removals.append([fact for fact in search.facts if key and not fact.holds(key)])
    else:
        try:
            smallest_removals(puzzle, oracle.share(1 / 2), removals)
        except TimeoutError:
            all_removals = False
        if typos and (not removals or len(removals[0]) > 1):
            removals = [[fact] for fact in search.facts if fact.variable == typos[0].variable]
    search.add_to(removals, typos)
    found["minimum"] = all_removals and "add" in found
    if not (all_typos and all_removals):
        raise TimeoutError


def _correct(
    puzzle: BaseSudoku, key: Solution | None, oracle: Oracle, found: list[Correction]
) -> bool:
    """Add the corrections to `found`, and say whether there was time to find them all."""
    try:
        for each in chain(of_givens(puzzle, key, oracle), of_rules(puzzle, key, oracle)):
            found.append(each)
    except TimeoutError:
        return False
    return True


def _key(
    puzzle: BaseSudoku, keys: Sequence[Solution], solutions: Sequence[Solution], found: Findings
) -> Solution | None:
    """The answer key to repair towards. It may change a given, since the given may be wrong."""
    if not keys:
        return None
    # A puzzle with one solution is not to be rebuilt around another.
    checker = puzzle if len(solutions) == 1 else puzzle._with_cell_facts([])
    facts = puzzle._cell_facts()
    if fitting := [key for key in keys if checker.check(key)]:
        found["toward_key"] = True
        return max(fitting, key=lambda key: sum(fact.holds(key) for fact in facts))
    found["key_fault"] = checker.fault(keys[0])
    return None


def nearest_symmetry(puzzle: BaseSudoku) -> str:
    """The symmetry that the givens come nearest to, since a few of them may have been lost."""
    given = {fact.variable for fact in puzzle._cell_facts() if fact.equal}
    gaps = {
        name: sum(len(set(group) - given) for group in groups if given.intersection(group))
        for name in SYMMETRIES
        if name != "none" and (groups := orbits(name, *puzzle.sides))
    }
    nearest = min(gaps, key=gaps.__getitem__)
    return nearest if gaps[nearest] <= len(given) / 5 else "none"


class _RepairSearch:
    def __init__(
        self,
        puzzle: BaseSudoku,
        key: Solution | None,
        orbits: Sequence[Group],
        oracle: Oracle,
        found: Findings,
    ) -> None:
        self.facts = puzzle._cell_facts()
        self._puzzle, self._key, self._orbits = puzzle, key, orbits
        self._oracle, self._found = oracle, found
        self._fewest = math.inf

    def _without(self, removal: Sequence[Literal]) -> list[Literal]:
        return [fact for fact in self.facts if fact not in removal]

    def _blanks(self, facts: Sequence[Literal]) -> tuple[Group, list[Group]]:
        """The cells that the symmetry needs filled, and the groups that are wholly blank."""
        given = {fact.variable for fact in facts if fact.equal}
        begun = [orbit for orbit in self._orbits if given.intersection(orbit)]
        forced = tuple(cell for orbit in begun for cell in orbit if cell not in given)
        return forced, [orbit for orbit in self._orbits if given.isdisjoint(orbit)]

    def _offer(self, removal: list[Literal], addition: list[Literal]) -> None:
        """Keep the repair if it is the best yet, after verifying it with a fresh search."""
        if len(addition) >= self._fewest:
            return
        repaired = self._puzzle._with_cell_facts(self._without(removal) + addition)
        solutions = self._oracle.find(repaired, 2)
        if len(solutions) != 1 or self._key not in (None, solutions[0]):
            raise NoAnswer(Stop.ERROR, "a repair failed its check")
        self._fewest = len(addition)
        self._found.update(remove=removal, add=addition, solution=solutions[0])

    def add_to(self, removals: Sequence[list[Literal]], typos: Sequence[Literal]) -> None:
        """Find the removal after which the fewest givens need be added, and those givens."""
        for typo in typos:  # of equal repairs, these are the likeliest
            for removal in removals:
                if [fact.variable for fact in removal] == [typo.variable] and not self._blanks(
                    [*self._without(removal), typo]
                )[0]:
                    self._offer(removal, [typo])
        if len(removals) > 1:
            # Fewer solutions promise a smaller repair, which cuts the other searches short.
            share, sizes = self._oracle.share(1 / 3), list[int]()
            try:
                for removal in removals:
                    with share.session(
                        self._puzzle._with_cell_facts(self._without(removal))
                    ) as session:
                        sizes.append(len(share.run(session, 20)))
                    if sizes[-1] == 1 and not self._blanks(self._without(removal))[0]:
                        return self._offer(removal, [])
            except TimeoutError:
                sizes += [20] * (len(removals) - len(sizes))
            removals = [removal for _, removal in sorted(zip(sizes, removals, strict=True))]
        for removal in removals:
            self._add_after(removal)

    def _add_after(self, removal: list[Literal]) -> None:
        facts, oracle = self._without(removal), self._oracle
        puzzle = self._puzzle._with_cell_facts(facts)
        if isinstance(puzzle, Variant):
            puzzle = puzzle.simplest()
        forced, groups = self._blanks(facts)
        least = max(len(forced), _FEWEST_GIVENS - len(facts) if is_classic(puzzle) else 0)
        if least >= self._fewest:
            return
        cells = math.prod(puzzle.sides)
        # How many solutions are cheap to list: at the start, and for each later question.
        first, sample = (4000, 100) if fast_for(puzzle) else (max(10_000 // cells, 2), 8)
        offer = partial(self._offer, removal)
        with oracle.session(puzzle) as session:
            cache = SolutionCache(session, oracle, cells, first if self._fewest > 1 else 2)
            cache.add([self._key] if self._key else [])
            adder = Adder(cache, forced, groups, self._key, offer, oracle.budget, sample)
            if self._fewest == math.inf:
                adder.start()
            # Each costlier round of the exact search waits for a costlier way to guess.
            guesses: list[list[Literal]] | None = None
            while least < self._fewest:
                if least - len(forced) > 1 and guesses is None:
                    guesses = adder.greedy()
                elif least - len(forced) > 2 and guesses and not cache.complete:
                    adder.swap(guesses.pop(0))
                elif (addition := adder.within(least)) is not None:
                    offer(addition)
                else:
                    least += 1
