"""A variant's form may come only from symmetries that keep its rules."""

import json
import re
from dataclasses import dataclass
from random import Random

import pytest
from drawn_rules import KINDS, drawn, fillings

from puzzlebench.models import Cell, Rule, Variant, rules
from puzzlebench.models.families.sudoku.puzzle_json import from_json, to_json
from puzzlebench.workshop import duplicates

EMPTY = [None] * 16
GRIDS = fillings((2, 2))
MOVES = {"turned": lambda r, c: (c, 5 - r), "mirrored": lambda r, c: (r, 5 - c)}


def is_same(one, other):
    return duplicates([one, other])[1].same_as is not None


def moved(puzzle, move):
    """Either move swaps the diagonals."""
    data = to_json(puzzle)
    places = [move(*cell) for cell in puzzle.shape.cells()]
    data["puzzle"] = [given for _, given in sorted(zip(places, puzzle.givens, strict=True))]
    data["rules"].reverse()
    text = re.sub(r"r(\d)c(\d)", lambda m: str(Cell(*move(int(m[1]), int(m[2])))), json.dumps(data))
    text = re.sub("falling|rising", lambda m: "rising" if m[0] == "falling" else "falling", text)
    return from_json(json.loads(text))


def samples(kind):
    for seed in range(2):
        random = Random(seed)
        givens = EMPTY.copy()
        givens[random.randrange(16)] = random.randint(1, 4)
        yield Variant(givens, [drawn(kind, 4, seed), rules.ExtraRegion("r1c2 r3c3")], box=(2, 2))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_copies_are_found_and_the_form_is_the_same_puzzle(kind):
    for puzzle in samples(kind):
        [likeness] = duplicates(puzzle)
        form = from_json(json.loads(likeness.canonical))
        assert sum(map(form.check, GRIDS)) == sum(map(puzzle.check, GRIDS))
        for word, move in MOVES.items():
            assert (word in likeness.message) == (kind is not rules.Indexer)
            assert is_same(puzzle, moved(puzzle, move)) == (word in likeness.message)


@pytest.mark.parametrize(
    ("rule", "same"),
    [(rules.AntiKing(), True), (rules.Cage("r2c2 r3c3"), True), (rules.Odd("r2c2"), False)],
    ids=str,
)
def test_digits_are_relabelled_only_if_no_rule_reads_them(rule, same):
    assert is_same(Variant([1, *EMPTY[1:]], [rule]), Variant([2, *EMPTY[1:]], [rule])) == same


@pytest.mark.parametrize(
    ("kind", "same"),
    [(rules.Whisper, True), (rules.Renban, True), (rules.Thermometer, False)],
    ids=str,
)
def test_a_line_is_reversed_only_if_it_has_no_direction(kind, same):
    lines = "r1c1 r1c2 r2c3", "r2c3 r1c2 r1c1"
    assert is_same(*(Variant(EMPTY, [kind(line)]) for line in lines)) == same


def test_rows_of_a_variant_are_not_swapped():
    knight = [rules.AntiKnight()]
    assert not is_same(Variant([1, *EMPTY[1:]], knight), Variant([None, 1, *EMPTY[2:]], knight))


def test_windows_that_lie_off_centre_are_not_mirrored():
    givens = [1, *[None] * 35]
    assert not is_same(*(Variant(each, [rules.Windoku()]) for each in (givens, givens[::-1])))


@dataclass(frozen=True)
class Corner(Rule):
    kind = "corner-for-duplicates"
    digit: int

    def holds(self, grid):
        return grid[1, 1] == self.digit

    def constraints(self, builder):
        yield builder.table([(1, 1)], lambda digit: digit == self.digit, self.label)


def test_with_a_users_rule_only_exact_copies_are_sought():
    results = duplicates([Variant(EMPTY, [Corner(digit)]) for digit in (1, 2, 1)])
    assert [each.same_as for each in results] == [None, None, results[0].source]
    assert {each.message for each in results} == {"only exact copies were sought"}
