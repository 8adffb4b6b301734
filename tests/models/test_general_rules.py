"""Patterns, nested rules, and the rules that change what a grid or a solution is."""

import json
import re
from itertools import permutations, product
from random import Random

import pytest
from drawn_rules import fillings

from puzzlebench.models import Cell, UnknownRule, Variant, read, rules
from puzzlebench.models.families.sudoku.puzzle_json import from_json, to_json
from puzzlebench.models.rules import regex
from puzzlebench.solvers import Find
from puzzlebench.workshop import verify
from puzzlebench.workshop.certificates.check import unencoded_rules_in
from support import outcome_of

ROW = "r1c1 r1c2 r1c3 r1c4"


def assert_solutions(puzzle, candidates, solvers=("sat", "cpsat")):
    expected = sorted(filter(puzzle.check, candidates))
    assert expected and from_json(json.loads(json.dumps(to_json(puzzle)))) == puzzle
    for name in solvers:
        assert sorted(outcome_of(name, puzzle, Find(None)).solutions) == expected
    return expected


def test_patterns_match_as_in_python():
    random = Random(0)

    def draw(depth):
        if not depth:
            return random.choice(["1", "2", ".", "[12]", "[^1]", "[2-3]", "()"])
        repeat = random.choice(["", "", "*", "+", "?", "{2}", "{0,2}", "{1,}"])
        return f"({draw(depth - 1)}{random.choice(['', '|'])}{draw(depth - 1)}){repeat}"

    for pattern in (draw(2) for _ in range(60)):
        automaton = rules.Pattern(ROW, pattern)._regular(range(1, 4))
        for digits in product((1, 2, 3), repeat=4):
            expected = bool(re.fullmatch(pattern, "".join(map(str, digits))))
            assert regex.matches(regex.parse(pattern), list(digits)) == expected, pattern
            assert automaton.holds(digits) == expected, pattern


def test_a_pattern_that_makes_engines_backtrack_is_harmless():
    assert not regex.matches(regex.parse("((1*)*)*2"), [1] * 80)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(1", "not closed"),
        ("1)", "character 2"),
        ("*", "character 1"),
        (r"(1)\1", "character 4"),
        ("1{3,2}", "backwards"),
        ("((1{99}){99}){99}", "written out"),
        ("1" + "*" * 999, "too deeply"),
        (".*1.{30}", "automaton"),
    ],
)
def test_a_faulty_or_huge_pattern_is_refused(pattern, message):
    cells = list(product(range(1, 10), repeat=2))
    with pytest.raises(ValueError, match=message):
        Variant([None] * 81, [rules.Pattern(cells, pattern)])


def test_extra_cells_are_part_of_a_solution():
    some = [rules.ExtraCells(2), rules.Arrow("x1", "r1c2 r3c3"), rules.Thermometer("x2 x1")]
    puzzle = Variant([1, 2, 3, 4, *[None] * 12], some)
    extras = list(product(range(1, 5), repeat=2))
    found = assert_solutions(puzzle, (grid + two for grid in fillings((2, 2)) for two in extras))
    assert len(set(map(puzzle.main_part, found))) < len(found)
    assert puzzle.parse(puzzle.format(found[0])) == found[0]
    assert puzzle.variable_name(17) == "x2"


@pytest.mark.parametrize(
    ("more", "key", "verdict", "check"),
    [
        (".Thermo~VA~R1C2", "1234341221434321", "unique", "fits"),
        (".Thermo~VA~R1C2", "1234341243212143", "unique", "wrong"),
        ("", "1234341221434321", "multiple", "fits"),
        ("", "1234341243212143", "multiple", "unchecked"),
    ],
)
def test_an_answer_key_may_leave_out_the_extra_cells(more, key, verdict, check):
    givens = "".join(f"~R{n // 4 + 1}C{n % 4 + 1}_{d}" for n, d in enumerate("123434122143"))
    record = {"input": f".Shape~4x4.Var~A.{givens}{more}", "solution": key}
    [answer] = verify(read(json.dumps(record)))
    assert (answer.verdict, answer.answer_key) == (verdict, check)


def test_repeats_allowed():
    some = [rules.RepeatsAllowed(), rules.Skyscraper("r1c1 r1c2 r1c3", 2)]
    some += [rules.HiddenSkyscraper("r2c3 r2c2 r2c1", 1)]
    puzzle = Variant([None] * 6, some, box=None, columns=3)
    assert (1, 1, 2, 1, 2, 2) in assert_solutions(puzzle, product((1, 2, 3), repeat=6))


@pytest.mark.parametrize(("grid", "layouts"), [([1, 2, 3, 2, 3, 1], 2), ([1, 2, 3, 2, 1, 4], 1)])
def test_each_layout_of_chaos_regions_is_one_solution(grid, layouts):
    some = [rules.ExtraCells(6), rules.ChaosRegions("x1 x2 x3 x4 x5 x6", 3)]
    puzzle = Variant(grid, some, box=None, columns=3, digits=range(1, max(grid) + 1))
    every = ((*grid, *labels) for labels in product(puzzle.shape.digits, repeat=6))
    assert len(assert_solutions(puzzle, every)) == layouts


@pytest.mark.parametrize(("pair", "layouts"), [("x1 x2", 1), ("x1 x5", 1), ("x2 x3", 2)])
def test_a_clone_joins_chaos_regions(pair, layouts):
    some = [rules.ExtraCells(6), rules.ChaosRegions("x1 x2 x3 x4 x5 x6", 3)]
    grid, clone = [1, 2, 3, 2, 3, 1], rules.Clone(*pair.split())
    puzzle = Variant(grid, [*some, clone], box=None, columns=3, digits=range(1, 4))
    every = ((*grid, *labels) for labels in product(puzzle.shape.digits, repeat=6))
    assert len(assert_solutions(puzzle, every)) == layouts


@pytest.mark.slow
def test_chaos_regions_that_hold_every_digit():
    grid = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]
    some = [rules.ExtraCells(16), rules.ChaosRegions([Cell.extra(n + 1) for n in range(16)], 4)]

    def labels(orders):
        """Each digit's order says in which region it is in each row."""
        found = [orders[digit - 1][place // 4] for place, digit in enumerate(grid)]
        return [list(dict.fromkeys(found)).index(each) + 1 for each in found]

    orders = product([range(4)], *[list(permutations(range(4)))] * 3)
    every = ((*grid, *labels(each)) for each in orders)
    assert len(assert_solutions(Variant(grid, some, box=None), every, ["sat", "cp"])) > 2


def test_large_chaos_regions_lose_no_layout():
    # A 4×4 square can be cut into two octominoes in 70 ways (OEIS A348456).
    some = [rules.ExtraCells(16), rules.ChaosRegions([Cell.extra(n + 1) for n in range(16)], 8)]
    puzzle = Variant(range(1, 17), some, box=None, columns=4, digits=range(1, 17))
    found = outcome_of("sat", puzzle, Find(None))
    assert found.count == 70 and all(map(puzzle.check, found.solutions))


@pytest.mark.slow
def test_doppelganger():
    givens = [0, 1, 2, 3, *[None] * 12]
    rows = [row for row in permutations(range(5), 4) if 0 in row]
    below = [[row for row in rows if row.index(0) == n and row[1] != 1] for n in (1, 2, 3)]
    grids = ((0, 1, 2, 3, *sum(three, ())) for three in product(*below))
    zeros = [rules.Candidates((n, n), [0]) for n in (2, 3, 4)]
    assert_solutions(
        Variant(givens, [rules.Doppelganger(), *zeros], box=None, digits=range(5)), grids
    )


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (rules.Odd("x1"), "no extra cell x1"),
        (rules.ExtraCells(10**6), "1 to 2,000"),
        (rules.Or([]), "no rules"),
        (rules.Or([rules.ExtraCells(1)]), "cannot be inside"),
        (rules.Or([rules.And([rules.Cage("r1c1 r1c1")])]), "r1c1 twice"),
        (rules.Or([rules.Odd(Cell(5, 1))]), "outside the 4×4 grid"),
        (rules.Automaton(ROW, [(0, 1, -1)], [0], [0]), "states must be"),
    ],
)
def test_misfits_are_named(rule, message):
    with pytest.raises(ValueError, match=message):
        Variant([None] * 16, [rule])


def test_what_is_nested_is_not_overlooked():
    nested = {"rule": "or", "rules": [{"rule": "odd", "cell": "r1c1"}, {"rule": "novel"}]}
    assert from_json({"size": 4, "rules": [nested]}).unknown_rules == ("novel",)
    for _ in range(400):
        nested = {"rule": "and", "rules": [nested]}
    with pytest.raises(ValueError, match="nested"):
        from_json({"size": 4, "rules": [nested]})
    with pytest.raises(ValueError, match="exempt"):
        Variant([None] * 16, [rules.NegativeXV(), rules.And([rules.XV("r1c1 r1c2", 5)])])
    assert Variant([None] * 16, [rules.And([UnknownRule("fog")])]).unknown_rules == ("fog",)


@pytest.mark.parametrize(
    "rule",
    [rules.Nabner(ROW), rules.ParkSkyscraper(ROW, 2), rules.And([rules.Odd("r1c1")])],
    ids=str,
)
def test_certificates_refuse_newer_rules_by_name(rule):
    assert unencoded_rules_in(Variant([None] * 16, [rule])).endswith(f"cover {rule.kind}")


def test_dutch_flatmates():
    puzzle = Variant([None] * 3, [rules.DutchFlatmates()], box=None, columns=1, digits=range(1, 10))
    found = assert_solutions(puzzle, permutations(range(1, 10), 3), ["sat"])
    assert {(1, 5, 2), (5, 9, 2)} <= set(found) and (9, 5, 1) not in found
