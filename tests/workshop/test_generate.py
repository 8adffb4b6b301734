import json

import pytest

from puzzlebench.models import InputError, Sudoku, read
from puzzlebench.solvers import Find
from puzzlebench.solvers.backends.fast import Fast
from puzzlebench.workshop import explain, generate, rate, study_methods
from support import json_lines, outcome_of


def made(count=1, **target):
    puzzles = []
    for each in generate(count, **target):
        found = outcome_of("cpsat", each.puzzle, Find(2))
        assert (found.verdict, found.solutions) == (each.verdict, (each.solution,))
        puzzles.append(each.puzzle)
    assert len(puzzles) == count
    return puzzles


def is_minimal(puzzle):
    givens = puzzle.given_digits()
    fewer = (puzzle.with_givens({c: d for c, d in givens.items() if c != x}) for x in givens)
    return all(outcome_of("sat", each, Find(2)).count == 2 for each in fewer)


def test_a_seed_fixes_the_puzzles_whatever_makes_them(monkeypatch):
    many = [each.puzzle for each in generate(40, seed=5)]
    assert len(set(many)) == 40 and not set(many) & set(made(4, seed=6))
    assert [each.puzzle for each in generate(40, seed=5, jobs=2)] == many
    monkeypatch.setattr(Fast, "_loads", lambda self: False)
    assert made(4, seed=5) == many[:4]


@pytest.mark.parametrize(
    "target",
    [
        {},
        {"symmetry": "rotational"},
        {"clues": 26},
        {"size": 6, "symmetry": "diagonal"},
        {"size": 6, "box": (3, 2)},
        {"size": 5, "box": None},
        {"size": 6, "variant": "diagonal"},
    ],
)
def test_minimal_means_that_every_clue_is_needed(target):
    assert all(map(is_minimal, made(4, minimal=True, **target)))


@pytest.mark.parametrize(
    ("symmetry", "move"),
    [
        ("180", lambda r, c: (8 - r, 8 - c)),
        ("quarter-turn", lambda r, c: (c, 8 - r)),
        ("left-right", lambda r, c: (r, 8 - c)),
        ("anti-diagonal", lambda r, c: (8 - c, 8 - r)),
        ("full", lambda r, c: (c, r)),
    ],
)
def test_the_clues_have_the_symmetry_and_the_number(symmetry, move):
    for puzzle in made(3, symmetry=symmetry, clues=range(28, 34)):
        cells = {divmod(cell, 9) for cell in puzzle.given_digits()}
        assert {move(*cell) for cell in cells} == cells and 28 <= len(cells) <= 33


@pytest.mark.slow
@pytest.mark.parametrize(
    "target",
    [
        *({"level": level} for level in ("easy", "medium", "hard", "expert", "extreme")),
        {"level": "easy", "variant": "jigsaw", "size": 6},
        {"level": "medium", "size": 8, "symmetry": "rotational"},
    ],
)
def test_a_puzzle_made_for_a_level_is_rated_at_it(target):
    puzzles = made(1 if target["level"] == "extreme" else 3, **target)
    assert {each.level for each in rate(puzzles)} == {target["level"]}


def test_the_technique_is_needed_and_is_enough():
    [puzzle] = made(technique="XY-wing")
    [told], [without] = explain(puzzle), explain(puzzle, techniques="basic,x-wing,skyscraper")
    assert "XY-wing" in {step.technique for step in told.steps} and not without.solved


def test_a_large_grid_is_unique():
    [puzzle] = made(size=16)
    assert len(puzzle.given_digits()) < 128


def is_connected(cells):
    reached = [cells[0]]
    for r, c in reached:
        reached += [x for x in cells if abs(x[0] - r) + abs(x[1] - c) == 1 and x not in reached]
    return len(reached) == len(cells)


@pytest.mark.parametrize("size", [6, 9])
def test_regions_and_cages_are_in_one_piece_and_cover_the_grid(size):
    [jigsaw], [killer] = made(size=size, variant="jigsaw"), made(size=size, variant="killer")
    assert not killer.given_digits() and jigsaw.shape.regions != killer.shape.regions
    for groups in jigsaw.shape.regions, [cage.cells for cage in killer.rules]:
        assert all(map(is_connected, groups)) and sorted(sum(groups, ())) == killer.shape.cells()


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"clues": 16}, "at least 17 clues"),
        ({"clues": 82}, "from 0 to 81"),
        ({"clues": 26, "symmetry": "quarter-turn"}, "symmetry does not allow"),
        ({"size": 7}, "cannot be cut into boxes"),
        ({"technique": "sum"}, "no such rule"),
        ({"symmetry": "odd"}, "no symmetry is named"),
        ({"method": "scatter", "minimal": True}, "cannot aim at minimality"),
    ],
)
def test_what_is_known_to_be_impossible_is_refused_at_once(target, message):
    with pytest.raises(InputError, match=message):
        generate(**target)


def test_a_target_that_is_not_met_ends_with_a_message(cli):
    status, out, err = cli("generate", "--size", 4, "--level", "extreme", "--time-limit", 0.3)
    assert (status, out) == (1, "") and "no 4×4 puzzle of level extreme turned up in 0.3 s" in err


@pytest.mark.slow
def test_the_command_prints_lines_that_read_back(cli):
    for words, target in ([], {}), (["--variant", "killer"], {"variant": "killer"}):
        status, out, err = cli("generate", "--count", 2, "--size", 6, "--seed", 3, *words)
        assert (status, err) == (0, "")
        assert [entry.puzzle for entry in read(out)] == made(2, size=6, seed=3, **target)


@pytest.mark.parametrize("method", ["rollback", "scatter"])
def test_a_hobby_method_says_what_it_does_not_ensure(cli, method):
    status, out, err = cli("generate", "--count", 12, "--method", method, "--json")
    assert status == 0 and "does not ensure a unique solution" in err
    for row in json_lines(out):
        puzzle = Sudoku(map(int, row["puzzle"].replace(".", "0")))
        assert not puzzle.clash() and row["verdict"] == outcome_of("dlx", puzzle, Find(2)).verdict
        blanks = {puzzle.givens[start : start + 9].count(0) for start in range(0, 81, 9)}
        assert blanks <= {4, 5} if method == "rollback" else row["clues"] == 45


def test_the_study_agrees_with_the_reported_figures(cli):
    rows = {(each.method, each.order, each.depth): each for each in study_methods(40)}
    assert rows["dig", None, None].verdicts == {"unique": 40}
    assert rows["scatter", None, None].verdicts == {"none": 40}
    tries = [rows["rollback", "box", d] for d in (0, 3, 6)]
    rates = [(each.puzzles - each.stored) / each.attempts for each in tries]
    assert rates[0] < 0.02 and 1 / 30 < rates[1] < 1 / 12 and 1 / 14 < rates[2] < 1 / 5
    status, out, _ = cli("generate", "--study", "--count", 2, "--json")
    assert status == 0 and [json.loads(line)["puzzles"] for line in out.splitlines()] == [2] * 8


def test_targets_that_differ_draw_different_grids():
    targets = [{}, {"level": "easy"}, {"level": "medium"}, {"symmetry": "180"}, {"clues": 30}]
    grids = [each.solution for target in targets for each in generate(3, **target)]
    assert len(set(grids)) == 15
    assert made(symmetry="180", box=(3, 3)) == made(symmetry="rotational")
