"""`duplicates`, against planted copies and a brute force that tries every symmetry."""

from itertools import permutations, product
from random import Random

import pytest
from drawn_rules import fillings

from puzzlebench.models import PencilMarks, Sudoku, UnknownRule, Variant, rules
from puzzlebench.workshop import duplicates
from support import json_lines, puzzles, shared

SHAPES = [(4, (2, 2)), (6, (2, 3)), (6, (3, 2)), (9, (3, 3)), (16, (4, 4)), (5, None), (8, None)]
MOVES = "digits", "bands", "rows", "stacks", "columns", "transpose"


def forms(some):
    return [each.canonical for each in duplicates(some)]


def first_equal(values):
    firsts = {}
    return [firsts.setdefault(value, index) for index, value in enumerate(values)]


def disguise(size, box, random, moves):
    """Where each cell comes from, and each digit's new name."""
    high, wide = box or (size, size)

    def order(count, move):
        return random.sample(range(count), count) if move in moves else list(range(count))

    rows = [b * high + r for b in order(size // high, "bands") for r in order(high, "rows")]
    columns = [s * wide + c for s in order(size // wide, "stacks") for c in order(wide, "columns")]
    turned = "transpose" in moves and high == wide
    cells = [c * size + r if turned else r * size + c for r in rows for c in columns]
    return cells, [0, *(digit + 1 for digit in order(size, "digits"))]


def disguised(puzzle, random, moves=MOVES):
    if isinstance(puzzle, Sudoku):
        cells, names = disguise(puzzle.size, puzzle.box, random, moves)
        return Sudoku([names[puzzle.givens[cell]] for cell in cells], puzzle.box)
    plain = puzzle.sudoku
    cells, names = disguise(plain.size, plain.box, random, moves)
    moved = Sudoku([names[plain.givens[cell]] for cell in cells], plain.box)
    return PencilMarks(moved, [[names[d] for d in puzzle.candidates[cell]] for cell in cells])


def samples(size, box, random):
    """From empty to full, sound and clashing. The patterned grid has many automorphisms."""
    high, wide = box or (size, 1)
    cells = range(size**2)
    full = [(r % high * wide + r // high + c) % size + 1 for r, c in product(range(size), repeat=2)]
    for count in 0, 1, 2, size, size**2 // 3, size**2 - 1, size**2:
        kept = set(random.sample(cells, count))
        yield Sudoku([full[cell] * (cell in kept) for cell in cells], box)
        yield Sudoku([random.randint(1, 2) * (cell in kept) for cell in cells], box)
    yield Sudoku([digit * (digit == 1) for digit in full], box)
    yield Sudoku(full[:size] + [0] * (size**2 - size), box)


@pytest.mark.parametrize(("size", "box"), SHAPES, ids=str)
def test_every_planted_isomorph_is_found(size, box):
    random = Random(size)
    for puzzle in samples(size, box, random):
        kinds = [[move] for move in MOVES if size < 16] + [MOVES]
        first, *rest = duplicates([puzzle, *(disguised(puzzle, random, each) for each in kinds)])
        assert (first.stop, first.same_as, first.message) == ("complete", None, "")
        assert {(e.canonical, e.same_as) for e in rest} == {(first.canonical, first.source)}, puzzle


def test_bundled_puzzles_are_distinct_and_their_copies_are_not():
    random, some = Random(1), puzzles(["hard", "6x6", "8x8", "12x12", "16x16"])
    found = forms(some + [disguised(puzzle, random) for puzzle in some])
    assert first_equal(found) == [*range(len(some))] * 2
    assert forms(found[: len(some)]) == found[: len(some)]


def symmetries_of_4x4(box):
    lines = [p for p in permutations(range(4)) if not box or p[0] // 2 == p[1] // 2]
    return [
        [r * down + c * across for r in rows for c in columns]
        for rows, columns in product(lines, repeat=2)
        for down, across in [(4, 1), (1, 4)]
    ]


@pytest.mark.parametrize(("box", "count"), [((2, 2), 300), (None, 70)])
def test_4x4_classes_are_those_of_a_brute_force(box, count):
    random, grids, symmetries = Random(4), fillings(box), symmetries_of_4x4(box)

    def least(puzzle):
        def relabelled(cells):
            names = {0: 0}
            return tuple([names.setdefault(puzzle.givens[cell], len(names)) for cell in cells])

        return min(map(relabelled, symmetries))

    some = []
    for n in range(count):
        grid = random.choice(grids) if n % 3 else random.choices([1, 2], k=16)
        kept = random.sample(range(16), random.choice([2, 3, 4, 5, 8, 14, 15, 16]))
        some.append(Sudoku([digit * (cell in kept) for cell, digit in enumerate(grid)], box))
    expected = first_equal(map(least, some))
    assert first_equal(forms(some)) == expected
    assert count / 4 < len(set(expected)) < count * 0.9


def test_pencil_mark_classes_are_those_of_a_brute_force():
    random, symmetries = Random(5), symmetries_of_4x4((2, 2))

    def least(marks):
        """Relabelling only reorders the digits' planes."""
        planes = [[digit in each for each in marks.candidates] for digit in range(1, 5)]
        return repr(min(sorted([p[c] for c in cells] for p in planes) for cells in symmetries))

    some = []
    for _ in range(120):
        marks = [{1, 2, 3, 4} for _ in range(16)]
        for _ in range(random.randint(0, 4)):
            random.choice(marks[:6]).discard(random.randint(1, 4))
        some.append(PencilMarks(Sudoku([0] * 16), marks))
    assert first_equal(forms(some)) == first_equal(map(least, some))


@pytest.mark.parametrize(("size", "box"), SHAPES[:4] + SHAPES[5:6], ids=str)
def test_every_planted_isomorph_of_pencil_marks_is_found(size, box):
    random, digits = Random(size), range(1, size + 1)
    for plain in list(samples(size, box, random))[:10]:
        for fewest in 0, size - 1:
            marks = [
                [given] if given else random.sample(digits, random.randint(fewest, size))
                for given in plain.givens
            ]
            puzzle = PencilMarks(plain, marks)
            first, copy = duplicates([puzzle, disguised(puzzle, random)])
            assert (copy.same_as, copy.message) == (first.source, "")


def test_pencil_marks_that_say_no_more_than_givens_are_that_sudoku():
    [plain, *_] = puzzles("4x4")
    marks = [[given] if given else [1, 2, 3, 4] for given in plain.givens]
    assert len(set(forms([plain, PencilMarks(Sudoku([0] * 16), marks)]))) == 1


def test_digits_from_0_are_a_relabelling():
    [plain, *_] = puzzles("4x4")
    lower = Variant([given - 1 if given else None for given in plain.givens], digits=range(4))
    assert len(set(forms([plain, lower]))) == 1


def test_the_known_numbers_of_classes():
    assert len(set(forms([Sudoku(grid) for grid in fillings((2, 2))[::5]]))) == 2
    assert len(set(forms([Sudoku(grid, None) for grid in fillings(None)[::7]]))) == 2


def test_other_boxes_make_another_puzzle():
    givens = puzzles("6x6")[0].givens
    assert len(set(forms([Sudoku(givens, box) for box in [(2, 3), (3, 2), None]]))) == 3


def test_forms_do_not_change():
    """Users store them."""
    assert forms(["1.......2.....3.", "12" + "." * 78 + "1"]) == [
        "....1........2.3",
        "........................1.2.......................2..............................",
    ]


def test_published_17_clue_puzzles_are_distinct():
    lines = shared("data/sudoku/17_clue.txt").read_text().splitlines()
    some = puzzles("\n".join(lines[-1000:]))  # neighbours in this list are much alike
    assert len(set(forms(some))) == len(some) == 1000


def test_a_time_out_still_finds_exact_copies():
    [puzzle, other, *_] = puzzles("hard")
    results = duplicates([puzzle, other, puzzle], time_limit=1e-9)
    assert [(each.stop, each.canonical) for each in results] == [("timeout", None)] * 3
    assert [each.same_as for each in results] == [None, None, results[0].source]


def test_unknown_rules_are_not_compared():
    puzzle = Variant([None] * 16, [UnknownRule("fog"), rules.AntiKing()])
    for each in duplicates([puzzle, puzzle]):
        assert (each.stop, each.same_as) == ("unsupported", None)
        assert "fog" in each.message


def test_the_command_looks_across_files(cli, tmp_path):
    one, other, *_ = puzzles("hard")
    (tmp_path / "a.txt").write_text(f"{one}\n{other}\n")
    (tmp_path / "b.txt").write_text(f"{disguised(other, Random(0))}\n{str(one)[:80]}\n")
    assert cli("duplicates", "a.txt") == (0, "2 puzzles: 0 duplicates\n", "")
    status, output, _ = cli("duplicates", "a.txt", "b.txt")
    assert status == 1
    assert output.startswith("b.txt:1: the same as a.txt:2\nb.txt:2: invalid: ")
    assert output.endswith("4 puzzles: 1 duplicate, 1 not settled\n")
    rows = json_lines(cli("duplicates", "a.txt", "b.txt", "--json")[1])
    assert [row["same_as"] for row in rows] == [None, None, "a.txt:2", None]
    assert rows[0]["canonical"] != rows[1]["canonical"] == rows[2]["canonical"]
    assert cli("duplicates", "absent.txt")[0] == 2
