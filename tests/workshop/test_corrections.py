"""Changes to one clue: all are found, the likeliest leads, and `repair --out` loses no row."""

from dataclasses import replace
from itertools import permutations, product
from pathlib import Path
from random import Random

import pytest

from puzzlebench.models import Entry, Sudoku, Variant, read
from puzzlebench.models.rules import Cage, Difference, NegativeKropki, Sandwich, Skyscraper, Sum
from puzzlebench.workshop import generate, repair, verify, why
from puzzlebench.workshop.diagnosis.typing_errors import likelihood

ROWS = list(permutations(range(1, 5)))
GRIDS = [
    grid
    for top in product(ROWS, repeat=2)
    if not Sudoku([*top[0], *top[1], *[0] * 8]).clash()
    for bottom in product(*[[r for r in ROWS if all(map(int.__ne__, r * 2, sum(top, ())))]] * 2)
    if not Sudoku(grid := sum(top + bottom, ())).clash()
]
FULL, CLASH, TWO = "1234341221434321", "1134341221434321", ".2.4.4.221434321"
KINDS = [
    (Cage("r1c1 r1c2 r2c1", 0), "total"),
    (Sum("r2c3 r3c2 r4c4", 0), "total"),
    (Sandwich("r3c1 r3c2 r3c3 r3c4", 0), "total"),
    (Skyscraper("r1c4 r2c4 r3c4 r4c4", 1), "count"),
]


def solutions(puzzle):
    givens = puzzle.given_digits().items()
    return [g for g in GRIDS if all(g[c] == d for c, d in givens) and puzzle.check(g)]


def changed(rule, field):
    for value in range(17):
        try:
            Variant([None] * 16, [other := replace(rule, **{field: value})])
        except ValueError:
            continue
        yield value, other


@pytest.mark.parametrize("seed", range(6))
def test_the_corrections_equal_brute_force(seed):
    random = Random(seed)
    grid = random.choice(GRIDS)
    rules = [
        next(r for _, r in changed(*kind) if Variant([None] * 16, [r]).check(grid))
        for kind in KINDS
    ]
    givens = {cell: grid[cell] for cell in random.sample(range(16), 2)}
    while len(solutions(puzzle := Variant(map(givens.get, range(16)), rules))) == 1:
        index = random.randrange(4)
        rules[index] = random.choice(list(changed(rules[index], KINDS[index][1])))[1]
    expected = {
        other
        for index in range(4)
        for _, rule in changed(rules[index], KINDS[index][1])
        if len(
            solutions(other := Variant(puzzle.givens, [*rules[:index], rule, *rules[index + 1 :]]))
        )
        == 1
    }
    for cell, digit in product(givens, range(1, 5)):
        if len(solutions(other := puzzle.with_givens(givens | {cell: digit}))) == 1:
            expected.add(other)
    [found] = repair(puzzle, time_limit=None)
    assert expected and {each.puzzle for each in found.corrections} == expected
    weights = [each._likelihood for each in found.corrections]
    assert weights == sorted(weights, reverse=True)


def test_a_mark_under_a_negative_rule_is_corrected():
    dots = [
        Difference([(n // 4 + 1, n % 4 + 1) for n in (a, b)])
        for a, b in product(range(16), repeat=2)
        if (b - a == 4 or (b - a == 1 and b % 4)) and abs(int(FULL[a]) - int(FULL[b])) == 1
    ]
    rules = [replace(dots[0], value=3), *dots[1:], NegativeKropki(ratios=())]
    [found] = repair(Variant(map(int, FULL), rules))
    assert (found.correction.typed, found.correction.meant) == (3, 1)


@pytest.fixture(scope="module")
def killer():
    sound = next(generate(variant="killer", size=6)).puzzle
    first, *others = sound.rules
    return sound, Variant(sound.givens, [replace(first, total=first.total + 1), *others])


def test_totals_that_do_not_add_up_are_named_and_corrected(killer):
    sound, mistyped = killer
    [found], [told] = repair(mistyped), why(mistyped)
    assert "127, not 126" in found.message and "127, not 126" in told.message and told.conflict
    assert sound in [each.puzzle for each in found.corrections]
    assert (found.verdict, found.puzzle, found.typos) == ("none", None, ())


def test_a_key_picks_the_correction(killer):
    sound, mistyped = killer
    key = verify(sound)[0].solution
    [found] = repair(Entry(source="", puzzle=mistyped, known_solutions=(key,)))
    assert [each.puzzle for each in found.corrections] == [sound]


def test_a_wrong_given_that_leaves_one_solution_shows_only_by_the_key():
    sound, other = next(
        (puzzle, other)
        for puzzle in (each.puzzle for each in generate(20, size=4))
        for cell, digit in product(puzzle.given_digits(), range(1, 5))
        if (other := puzzle.with_givens(puzzle.given_digits() | {cell: digit})) != puzzle
        and len(solutions(other)) == 1
    )
    entry = Entry(source="", puzzle=other, known_solutions=tuple(solutions(sound)))
    assert repair(entry)[0].mended == sound and repair(entry, use_key=False)[0].mended == other


def test_a_correction_leads_only_if_the_pattern_is_right():
    assert str(repair(CLASH)[0].mended) == FULL
    [held] = repair("1134341221434...", symmetry="rotational")
    assert held.corrections and not held.correction and held.mended == held.puzzle


def test_near_keys_are_likelier_than_far_ones():
    assert likelihood(5, 4) > likelihood(5, 2) > likelihood(5, 9) > 0
    assert min(likelihood(21, 12), likelihood(1, 12), likelihood(19, 20)) > likelihood(37, 12)


@pytest.mark.parametrize("ending", ["txt", "csv", "xlsx", "json", "jsonl"])
def test_out_keeps_every_row_and_name(cli, ending):
    rows = {"typo": CLASH, "short": FULL[1:], "sound, =1": "." + FULL[1:], "open": TWO}
    Path("book.csv").write_text("name,puzzle\n" + "".join(f'"{n}",{p}\n' for n, p in rows.items()))
    status, _, errors = cli("repair", "book.csv", "--out", f"mended.{ending}")
    assert status == 1 and "2 mended, 1 sound, 1 not mended" in errors
    typo, short, sound, opened = read(f"mended.{ending}")
    assert [each.name for each in (typo, sound, opened)] == ["typo", "sound, =1", "open"]
    assert (str(typo.puzzle), str(sound.puzzle)) == (FULL, rows["sound, =1"])
    assert FULL[1:] in short.text and "short" in short.name + short.text and not short.puzzle
    assert len(solutions(opened.puzzle)) == 1


def test_out_says_when_it_chose_and_keeps_what_it_cannot_mend(cli):
    several = "1.......2..3.4.4"
    [found] = repair(several)
    hopeless = Variant([None] * 16, [Cage("r1c1 r1c2 r1c3 r1c4 r2c1")])
    _, _, errors = cli("repair", several, *hopeless.command_arguments(), "--out", "mended.txt")
    assert found.corrections[1:] and f"among {len(found.corrections)} corrections" in errors
    assert "not mended;" in errors
    assert [entry.puzzle for entry in read("mended.txt")] == [found.mended, hopeless]


def test_out_is_refused_before_the_search(cli, killer):
    Path("book.txt").write_text(f"{CLASH}\n")
    for words in ["book.txt", "--out", "book.txt"], [*killer[1].command_arguments(), "--out=a.csv"]:
        status, out, _ = cli("repair", *words)
        assert (status, out) == (2, "")
    assert Path("book.txt").read_text() == f"{CLASH}\n"
