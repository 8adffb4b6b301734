"""The smallest puzzles with costs, and made-up answers to them."""

from dataclasses import dataclass

from puzzlebench.models import Entry, Game, Linear, Minimisation, Model
from puzzlebench.solvers import Attempt, Outcome, judge
from support import Scripted


@dataclass(frozen=True)
class Stairs(Minimisation):
    """Climb exactly `height` in the fewest strides of 1, 2 or 3. Their order does not count."""

    height: int
    family = "stairs"

    def __str__(self):
        return f"stairs {self.height}"

    def fault(self, solution):
        fits = set(solution) <= {1, 2, 3} and sum(solution) == self.height
        return None if fits else "it misses the top"

    def cost(self, solution):
        return len(solution)

    def canonical(self, solution):
        return tuple(sorted(solution))

    def obstacle(self):
        return "they lead down" if self.height < 0 else None

    def lower_bound(self):
        return 1

    def bounded(self, cost):
        total = Linear([(1, x) for x in range(cost)], at_least=self.height, at_most=self.height)
        ascending = [Linear([(1, x), (-1, x + 1)], at_most=0) for x in range(cost - 1)]
        return Model([[1, 2, 3]] * cost, [total, *ascending])

    def isomorph(self, random):
        return self, tuple


@dataclass(frozen=True)
class Pick(Game):
    """One move, which scores what is picked, from -2 up to `most`."""

    most: int
    family = "pick"

    def __str__(self):
        return f"pick {self.most}"

    def fault(self, solution):
        return None if len(solution) == 1 and -2 <= solution[0] <= self.most else "it is illegal"

    def cost(self, solution):
        return solution[0]

    def start(self):
        return None

    def successors(self, state):
        return [(n, n) for n in range(-2, self.most + 1)] if state is None else []

    def score(self, state):
        return -state


def entries(*puzzles, **known):
    return [Entry(source=str(p), suite=p.family, puzzle=p, **known) for p in puzzles]


def attempts(outcomes):
    return [Attempt(solver=n, backend=n.partition(":")[0], outcome=o) for n, o in outcomes.items()]


def rulings(puzzle, query, outcomes, **known):
    found = judge(puzzle, query, attempts(outcomes), **known)
    return [f"{ruling.judgement}{'!' * ruling.disputed}" for ruling in found]


class Climber(Scripted):
    views = ("bounded",)

    def _backend(self):
        return self.name


class Player(Climber):
    views = ("game",)


def by_ones(stop):
    return lambda puzzle, query: Outcome(stop, [(1,) * puzzle.height])


def picks_most(puzzle, query):
    return Outcome("complete", [(puzzle.most,)])
