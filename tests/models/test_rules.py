"""Every rule on every backend, against a brute force that uses only `holds`."""

import json
from functools import cache
from random import Random

import pytest

from puzzlebench.models import Cell, UnknownRule, Variant, rules
from puzzlebench.models.families.sudoku.puzzle_json import from_json, to_json
from puzzlebench.models.families.sudoku.rule import KINDS
from puzzlebench.solvers import Find, ask
from support import outcome_of

BOXES = {4: (2, 2), 6: (2, 3)}
COMPLETE = ["sat", "cpsat", "cpsat:model=int", "backtrack", "deduction:guess=true"]
INEQUALITIES = {
    *("jigsaw", "extra-region", "diagonal", "windoku", "disjoint-groups"),
    *("anti-knight", "anti-king", "odd", "even", "candidates"),
}


class Draw:
    """Random parts of rules."""

    def __init__(self, random, size, digits):
        self.random, self.size, self.digits = random, size, digits
        self.number = random.randint

    def cell(self):
        return Cell(self.number(1, self.size), self.number(1, self.size))

    def path(self, low=2, high=4, moves=(-1, 0, 1)):
        cells, length = [self.cell()], self.number(low, high)
        for _ in range(30):
            step = Cell(*(at + self.random.choice(moves) for at in cells[-1]))
            if (
                len(cells) < length
                and step not in cells
                and 1 <= min(step) <= max(step) <= self.size
            ):
                cells.append(step)
        return cells if len(cells) >= low else self.path(low, high, moves)

    def pair(self):
        one, other = self.path(2, 2)
        return (
            (one, other) if (one.row == other.row) != (one.column == other.column) else self.pair()
        )

    def pairs(self):
        return self.random.choice([None, [self.pair() for _ in range(6 * self.size)]])

    def line(self):
        fixed, steps = self.number(1, self.size), range(1, self.size + 1)
        cells = self.random.choice([[(fixed, n) for n in steps], [(n, fixed) for n in steps]])
        return cells[:: self.random.choice([1, -1])]

    def some_digits(self, low, high):
        return self.random.choices(self.digits, k=self.number(low, high))

    def total(self):
        return self.number(0, 3 * self.size)

    def pattern(self, depth=2):
        if not depth:
            return self.random.choice([".", "[1-3]", "[^2]", "[24]", "1"])
        joint, repeat = (self.random.choice(each) for each in (["", "|"], ["*", "+", "?", "{1,2}"]))
        return f"({self.pattern(depth - 1)}{joint}{self.pattern(depth - 1)}){repeat}"

    def rules(self):
        """One of each kind of constraint may be among them."""
        kinds = [rules.Cage, rules.BetweenLine, rules.Odd, rules.SumLine, rules.ConnectedDigits]
        kinds += [rules.Skyscraper, rules.SameDigits, rules.Thermometer, rules.Pattern]
        return [kind(*ARGUMENTS[kind](self)) for kind in self.random.sample(kinds, 2)]

    def regions(self):
        high, wide = BOXES[self.size]
        regions = Variant([None] * self.size**2, box=(high, wide)).shape.regions
        one, other, *rest = map(list, self.random.sample(regions, self.size))
        i, j = self.number(0, self.size - 1), self.number(0, self.size - 1)
        one[i], other[j] = other[j], one[i]
        return [one, other, *rest]


ARGUMENTS = {
    rules.Jigsaw: lambda d: [d.regions()],
    rules.ExtraRegion: lambda d: [d.path(2, d.size)],
    rules.Diagonal: lambda d: [d.random.choice(["falling", "rising"])],
    **dict.fromkeys(
        [rules.Windoku, rules.DisjointGroups, rules.AntiKnight, rules.AntiKing], lambda d: []
    ),
    rules.NonConsecutive: lambda d: [],
    **dict.fromkeys([rules.Odd, rules.Even], lambda d: [d.cell()]),
    rules.Candidates: lambda d: [d.cell(), d.some_digits(1, 3)],
    rules.Quadruple: lambda d: [d.path(4, 4), d.some_digits(1, 4)],
    rules.Cage: lambda d: [d.path(1, 4), d.random.choice([None, d.total(), d.total()])],
    **dict.fromkeys([rules.Sum, rules.LittleKiller], lambda d: [d.path(), d.total()]),
    rules.Arrow: lambda d: d.random.choice(
        [[d.path(1, 1), d.path(1, 3)], [d.path(2, 2), d.path(4, 6)]]
    ),
    **dict.fromkeys([rules.Difference, rules.Ratio], lambda d: [d.pair(), d.number(1, 3)]),
    rules.XV: lambda d: [d.pair(), d.number(3, 10)],
    rules.GreaterThan: lambda d: [d.pair()],
    rules.NegativeKropki: lambda d: [
        *d.random.choice([([3], []), ([], [3]), ([1], [2])]),
        d.pairs(),
    ],
    rules.NegativeXV: lambda d: [d.random.choice([[5], [5, 10], [3]]), d.pairs()],
    **dict.fromkeys([rules.Minimum, rules.Maximum], lambda d: [d.path(1, 3)]),
    **dict.fromkeys(
        [rules.Thermometer, rules.SlowThermometer, rules.Renban, rules.Palindrome],
        lambda d: [d.path()],
    ),
    **dict.fromkeys(
        [rules.BetweenLine, rules.RegionSumLine, rules.ZipperLine], lambda d: [d.path(3, 6)]
    ),
    rules.Whisper: lambda d: [d.path(), d.random.choice([None, 2, 3])],
    rules.EntropicLine: lambda d: [
        d.path(2, 5),
        None if d.size == 6 else [d.digits[:1], d.digits[1:3], d.digits[3:]],
    ],
    **dict.fromkeys([rules.Sandwich, rules.XSum], lambda d: [d.line(), d.number(0, 10)]),
    rules.Skyscraper: lambda d: [d.line(), d.number(1, 4)],
    rules.Clone: lambda d: [d.path(2, 2), d.path(2, 2)],
    rules.Indexer: lambda d: [d.cell(), d.random.choice(["row", "column", "box"])],
}
RELEASED = set(ARGUMENTS)
ARGUMENTS |= {
    rules.Relation: lambda d: [
        d.path(2, 3),
        [d.some_digits(2, 2) for _ in range(d.size**2)],
        d.random.random() < 0.5,
    ],
    rules.Pattern: lambda d: [d.path(), d.pattern()],
    rules.Automaton: lambda d: [
        d.path(3, 4),
        [(d.number(0, 2), d.random.choice([-1, *d.digits]), d.number(0, 2)) for _ in range(12)],
        [0, 1],
        [2],
        d.random.choice([[], [1], [1, 2], [0], [1, 1], [3]]),
    ],
    **dict.fromkeys([rules.Or, rules.And], lambda d: [d.rules()]),
    rules.WeightedSum: lambda d: [d.path(3, 3), [2, -1, d.number(-1, 2)], d.number(0, 6)],
    **dict.fromkeys([rules.EqualSums, rules.SameDigits], lambda d: [[d.path(2, 2), d.path(2, 2)]]),
    rules.ConnectedDigits: lambda d: [d.random.sample(d.digits, d.size - 1 - d.number(0, 1))],
    rules.MatchCount: lambda d: [d.cell(), d.cell(), [d.path(1, 2), d.path(1, 2)], d.number(-1, 1)],
    **dict.fromkeys([rules.Nabner, rules.EqualityCage], lambda d: [d.path(2, d.size // 2)]),
    **dict.fromkeys(
        [rules.SequenceLine, rules.DoubleArrow, rules.ValueIndexer, rules.CountingCircles],
        lambda d: [d.path(3, 5)],
    ),
    **dict.fromkeys(
        [rules.ModularLine, rules.LockoutLine, rules.RellikCage],
        lambda d: [d.path(), d.number(2, 4)],
    ),
    rules.Lunchbox: lambda d: [d.path(3, 4), d.number(0, 3)],
    rules.SumLine: lambda d: [d.path(3, 5), d.number(3, 7), d.random.random() < 0.5],
    rules.Contains: lambda d: [d.path(3, 6), d.some_digits(2, 3)],
    rules.LookAndSay: lambda d: [d.path(3, 5), d.some_digits(1, 2), d.some_digits(0, 1)],
    rules.CountDistinct: lambda d: [d.cell(), d.path()],
    rules.Pointer: lambda d: [d.cell(), d.path(), d.number(1, 3)],
    **dict.fromkeys(
        [rules.ParkSkyscraper, rules.HiddenSkyscraper, rules.NumberedRoom],
        lambda d: [d.line(), d.number(1, 3)],
    ),
    rules.FullRank: lambda d: [d.line(), d.number(1, 4 * d.size), d.random.random() < 0.5],
    rules.GlobalEntropy: lambda d: [[d.some_digits(2, 3), d.some_digits(2, 3)]],
    **dict.fromkeys([rules.DistinctRanks, rules.AntiTaxicab], lambda d: []),
}
# These need other grids, so test_general_rules.py has a brute force for each.
OTHERS = {rules.ExtraCells, rules.RepeatsAllowed, rules.ChaosRegions, rules.Doppelganger}
OTHERS |= {rules.DutchFlatmates}


def latin_grids(size, digits, givens, box):
    """Each filling that repeats nothing in a row, column or box."""
    places = [divmod(cell, size) for cell in range(size**2)]
    peers = [
        [
            other
            for other, (r, c) in enumerate(places)
            if r == row
            or c == column
            or (box and (r // box[0], c // box[1]) == (row // box[0], column // box[1]))
        ]
        for row, column in places
    ]

    def fill(grid):
        if None not in grid:
            yield tuple(grid)
            return
        cell = grid.index(None)
        for digit in set(digits) - {grid[peer] for peer in peers[cell]}:
            yield from fill([*grid[:cell], digit, *grid[cell + 1 :]])

    return fill(list(givens))


@cache
def starts(kind, size, digits, box):
    """A grid to take givens from. Few grids keep a rule that has no arguments, so one is sought."""
    if ARGUMENTS[kind](Draw(Random(0), size, digits)) == []:
        whole = outcome_of("sat", Variant([None] * size**2, [kind()], digits=digits), Find(1))
        if whole.solutions:
            return whole.solutions[0]
    return next(latin_grids(size, digits, [None] * size**2, box))


def cases(kind, size):
    for seed in range(40):
        random = Random(f"{kind.kind} {seed}")
        digits = range(size) if seed % 3 == 2 and kind is not rules.Indexer else range(1, size + 1)
        box = None if kind is rules.Jigsaw else BOXES[size]
        rule = kind(*ARGUMENTS[kind](Draw(random, size, digits)))
        full = starts(kind, size, digits, BOXES[size])
        kept = random.sample(range(size**2), {4: 2, 6: 10 if box else 16}[size])
        givens = [digit if cell in kept else None for cell, digit in enumerate(full)]
        puzzle = Variant(givens, [rule], digits=digits)
        grids = list(latin_grids(size, digits, givens, box))
        if len(grids) <= 150:
            yield puzzle, grids, {grid for grid in grids if puzzle.check(grid)}


def test_every_rule_is_drawn():
    ours = {kind for kind in KINDS.values() if kind.__module__.startswith(rules.__name__)}
    assert {*ARGUMENTS, *OTHERS} == ours == {getattr(rules, name) for name in rules.__all__}


@pytest.mark.slow
@pytest.mark.parametrize("kind", [k for k in ARGUMENTS if k not in RELEASED], ids=lambda k: k.kind)
def test_the_model_has_just_the_grids_in_which_it_holds(kind):
    telling = 0
    for size in BOXES:
        for puzzle, grids, expected in cases(kind, size):
            assert from_json(json.loads(json.dumps(to_json(puzzle)))) == puzzle
            bites = 0 < len(expected) < len(grids)
            for name in ["sat", "cpsat", "backtrack"] if bites and not telling else ["sat"]:
                found = outcome_of(name, puzzle, Find(None))
                assert found.complete and sorted(found.solutions) == sorted(expected), (
                    name,
                    puzzle,
                )
            telling += bites
            if telling >= 6:
                return
    assert telling >= 2


@pytest.mark.slow
@pytest.mark.parametrize("kind", [k for k in ARGUMENTS if k in RELEASED], ids=lambda k: k.kind)
def test_each_backend_finds_just_the_grids_in_which_it_holds(kind):
    telling = 0
    for size in BOXES:
        tried = []
        for puzzle, grids, expected in cases(kind, size):
            bites = 0 < len(expected) < len(grids)
            if tried.count(bites) >= (3 if bites else 1):
                continue
            tried.append(bites)
            assert from_json(json.loads(json.dumps(to_json(puzzle)))) == puzzle
            for name in *COMPLETE, "colouring", "deduction:techniques=intermediate":
                outcome = ask(name, puzzle, Find(None)).outcome
                if outcome.stop == "unsupported":
                    assert name == "colouring" and kind.kind not in INEQUALITIES
                    assert kind.kind in outcome.message
                elif outcome.stop == "stuck":
                    assert name not in COMPLETE
                else:
                    assert (outcome.stop, sorted(outcome.solutions)) == (
                        "complete",
                        sorted(expected),
                    ), (name, puzzle)
            if tried.count(True) == 3:
                break
        telling += sum(tried)
    assert telling >= 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_many_sums_together_lose_no_solution(seed):
    """Backends draw further sums from these, and take the cells of one house together."""
    random = Random(seed)
    digits = range(seed % 2, 4 + seed % 2)
    draw, grids = Draw(random, 4, digits), list(latin_grids(4, digits, [None] * 16, (2, 2)))
    grid, sums = random.choice(grids), []
    for cells in (draw.path(1, 5) for _ in range(random.randint(2, 7))):
        held = [grid[4 * row + column - 5] for row, column in cells]
        kind = rules.Cage if len(set(held)) == len(held) and seed % 3 else rules.Sum
        sums.append(kind(cells, sum(held) + (seed % 8 == 7)))
    puzzle = Variant([None] * 16, sums, digits=digits)
    for name in *COMPLETE, "sat:encoding=minimal", "sat:incremental=true":
        found = outcome_of(name, puzzle, Find(None)).solutions
        assert sorted(found) == sorted(filter(puzzle.check, grids)), name


# One grid, with what each rule says of it worked out apart from both of the rule's methods.
GRID = tuple(map(int, "123456 456123 231564 564231 312645 645312".replace(" ", "")))
ROW_1, ROW_3 = ([(row, column) for column in range(1, 7)] for row in (1, 3))


@pytest.mark.parametrize(
    ("kept", "broken"),
    [
        (rules.Cage("r1c1 r1c2 r2c1", 7), rules.Cage("r1c4 r2c1", 8)),
        (rules.LittleKiller("r1c4 r2c1", 8), rules.LittleKiller("r1c1 r2c2", 7)),
        (rules.Arrow("r1c5", "r1c4 r2c4"), rules.Arrow("r1c4", "r1c5 r2c4")),
        (rules.Arrow("r1c1 r1c2", "r2c3 r1c6"), rules.Arrow("r1c2 r1c1", "r2c3 r1c6")),
        (rules.Thermometer("r1c1 r1c2 r2c1"), rules.Thermometer("r1c3 r3c2")),
        (rules.SlowThermometer("r1c3 r3c2 r2c1"), rules.SlowThermometer("r1c2 r1c1")),
        (rules.Renban("r3c1 r3c2 r3c3"), rules.Renban("r1c1 r1c2 r2c1")),
        (rules.Whisper("r1c1 r2c1"), rules.Whisper("r2c1 r3c1")),
        (rules.BetweenLine("r2c1 r1c2 r1c1"), rules.BetweenLine("r1c2 r1c1 r2c1")),
        (rules.RegionSumLine("r1c1 r1c3 r1c4"), rules.RegionSumLine("r1c3 r1c4")),
        (rules.EntropicLine("r1c1 r2c1 r2c2 r1c2"), rules.EntropicLine("r1c1 r2c1 r1c2")),
        (rules.ZipperLine("r1c1 r2c2 r2c1"), rules.ZipperLine("r1c1 r1c2 r1c3")),
        (rules.Sandwich(ROW_3, 5), rules.Sandwich(ROW_1, 21)),
        (rules.XSum(ROW_3, 5), rules.XSum(ROW_3[::-1], 5)),
        (rules.Skyscraper(ROW_3, 4), rules.Skyscraper(ROW_3[::-1], 4)),
        (rules.Minimum("r1c1"), rules.Minimum("r1c2")),
        (rules.Minimum("r1c1 r1c2"), rules.Maximum("r2c2")),
        (rules.Quadruple("r2c3 r2c4 r3c3 r3c4", [1, 1]), rules.Quadruple("r1c1 r1c2", [1, 1])),
        (rules.Indexer("r2c1", "column"), rules.Indexer("r3c1", "column")),
        (rules.Indexer("r2c4", "column"), rules.Indexer("r2c1", "row")),
        (rules.Nabner("r1c1 r1c3 r1c5"), rules.Nabner("r1c1 r1c3 r1c4")),
        (rules.SequenceLine("r1c5 r1c3 r1c1"), rules.SequenceLine("r1c1 r1c2 r1c4")),
        (rules.SumLine("r1c2 r1c5 r1c3 r1c4", 7), rules.SumLine("r1c5 r1c3 r1c4 r1c2", 7)),
        (rules.SumLine("r1c5 r1c3 r1c4 r1c2", 7, True), rules.SumLine("r1c5 r1c3 r1c6", 7, True)),
        (rules.LockoutLine("r1c1 r1c6 r1c5"), rules.LockoutLine("r1c1 r2c2 r1c5")),
        (rules.DoubleArrow("r1c1 r1c2 r1c3 r1c4"), rules.DoubleArrow("r1c2 r1c1 r1c3 r1c4")),
        (rules.Lunchbox("r1c3 r1c2 r1c4 r1c5", 4), rules.Lunchbox("r1c3 r1c2 r1c4 r1c5", 7)),
        (rules.HiddenSkyscraper(ROW_3, 1), rules.HiddenSkyscraper(ROW_3, 4)),
        (rules.NumberedRoom(ROW_3, 3), rules.NumberedRoom(ROW_3, 2)),
        (rules.CountingCircles("r1c1 r1c2 r2c5"), rules.CountingCircles("r1c1 r1c2")),
        (rules.Pattern(ROW_1, "1[2-4]+.6"), rules.Pattern(ROW_1, "1[2-4]+")),
        (rules.Ratio("r1c1 r1c2"), rules.Difference("r1c1 r2c1")),
        (rules.GreaterThan("r2c1 r1c1"), rules.XV("r1c1 r2c1", 10)),
    ],
)
def test_rules_mean_what_they_say(kept, broken):
    assert Variant([0] * 36, [kept]).fault(GRID) is None
    assert Variant([0] * 36, [kept, broken]).fault(GRID) == f"it breaks {broken.label}"


@pytest.mark.parametrize("name", [*COMPLETE, "colouring", "fast", "dlx", "mip"])
def test_an_unknown_rule_is_refused_by_name(name):
    puzzle = Variant([1, 1] + [0] * 79, [UnknownRule("fog of war")])
    outcome = ask(name, puzzle, Find(2)).outcome
    assert outcome.verdict == "unknown" and "fog of war" in outcome.message


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"version": 2}, "version is 2"),
        ({"puzzle": "123"}, "has 3 cells, not 16"),
        ({"rules": [{"rule": "cage", "cells": "r1c1 r5c1"}]}, "r5c1 is outside the 4×4 grid"),
        ({"rules": [{"rule": "cage", "cells": "r1c1", "sum": 3}]}, "has 'sum', but takes cells"),
        ({"rules": [{"rule": "cage", "cells": "r1c1", "total": "3"}]}, "total: '3' is not a whole"),
        ({"rules": [{"rule": "cage", "cells": "r1c1 r1c1"}]}, "r1c1 twice"),
        ({"rules": [{"rule": "xv", "cells": "r1c1 r1c2"}]}, r"rule 1 \(xv\) lacks total"),
        ({"rules": [{"rule": "ratio", "cells": "r1c1"}]}, "needs 2 items"),
        ({"rules": [{"rule": "diagonal", "direction": "up"}]}, "not one of falling, rising"),
        ({"rules": [{"rule": "sandwich", "cells": "r1c1 r1c2", "total": 0}]}, "every digit"),
        ({"rules": ["windoku"]}, "must be an object"),
    ],
)
def test_faulty_json_names_the_place_and_cause(data, message):
    with pytest.raises(ValueError, match=message):
        from_json({"size": 4} | data)
