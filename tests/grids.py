"""Random grids with further rules, as Models, and the positions that deduction meets in them."""

from itertools import combinations

from puzzlebench.models import AllDifferent, Clause, Linear, Literal, Model, Sudoku, Table
from puzzlebench.solvers import Find
from support import outcome_of


def houses(size, box="auto"):
    return list(Sudoku([0] * size**2, box).model().constraints)


def diagonal(size, random):
    lines = range(0, size**2, size + 1), range(size - 1, size**2 - 1, size - 1)
    return houses(size) + [AllDifferent(c, label=f"diagonal {n}") for n, c in enumerate(lines, 1)]


def jigsaw(size, random):
    """Boxes that have traded cells holding the same digit in some solution."""
    grid = full_grid(size, houses(size), random)
    boxes = [list(house.variables) for house in houses(size) if house.label.startswith("box")]
    for _ in range(size):
        one, other = random.sample(boxes, 2)
        i = random.randrange(size)
        j = [grid[cell] for cell in other].index(grid[one[i]])
        one[i], other[j] = other[j], one[i]
    regions = [AllDifferent(cells, label=f"region {n}") for n, cells in enumerate(boxes, 1)]
    return houses(size, None) + regions


def latin(size, random):
    return houses(size, None)


def classic(size, random):
    return houses(size)


def unequal(size, random):
    """Pairs and triples that must differ: houses that need no digit."""
    grid = full_grid(size, houses(size), random)
    groups = [random.sample(range(size**2), random.choice([2, 2, 3])) for _ in range(3 * size)]
    kept = [cells for cells in groups if len({grid[cell] for cell in cells}) == len(cells)]
    return houses(size) + [AllDifferent(c, label=f"group {n}") for n, c in enumerate(kept, 1)]


def arithmetic(size, random):
    grid, rules = full_grid(size, houses(size), random), houses(size)
    for n in range(size // 2):
        cells = random.sample(range(size**2), 3)
        rules.append(Linear.sum(cells, equals=sum(grid[c] for c in cells), label=f"cage {n}"))
        a, b = sorted(random.sample(range(size**2), 2), key=grid.__getitem__)
        rows = [*combinations(range(1, size + 1), 2), (grid[a], grid[b])]
        rules.append(Table([a, b], rows, label=f"sign {n}"))
    return rules


KINDS = [classic, diagonal, jigsaw, latin, unequal, arithmetic]


def model(size, rules, givens):
    clauses = [Clause([Literal(cell, digit)]) for cell, digit in givens.items()]
    return Model([range(1, size + 1)] * size**2, [*rules, *clauses])


def full_grid(size, rules, random):
    givens = {}
    for cell in random.sample(range(size**2), size + 3):
        for digit in random.sample(range(1, size + 1), size):
            found = outcome_of("sat", model(size, rules, givens | {cell: digit}), Find(1))
            if found.count:
                givens[cell], grid = digit, found.solutions[0]
                break
    return grid


def thinned(size, rules, random, most):
    """A Model with as few givens as leave it at most that many solutions; and all of those."""
    givens = dict(enumerate(full_grid(size, rules, random)))
    for cell in random.sample(range(size**2), size**2):
        digit = givens.pop(cell)
        if outcome_of("sat", model(size, rules, givens), Find(most + 1)).count > most:
            givens[cell] = digit
    puzzle = model(size, rules, givens)
    return puzzle, outcome_of("sat", puzzle, Find(None)).solutions
