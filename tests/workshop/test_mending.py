"""`why` and `repair`, against brute force and an engine that they do not use."""

import json
from collections import Counter
from itertools import combinations
from operator import itemgetter
from random import Random
from types import SimpleNamespace

import pytest

from puzzlebench.models import (
    Cell,
    Clause,
    Entry,
    InputError,
    Literal,
    Model,
    PencilMarks,
    Sudoku,
    UnknownRule,
    Variant,
)
from puzzlebench.models.rules import (
    AntiKnight,
    Cage,
    Difference,
    NegativeKropki,
    Ratio,
    Thermometer,
)
from puzzlebench.solvers import Find
from puzzlebench.solvers.backends.sat import engine
from puzzlebench.workshop import audit
from puzzlebench.workshop.diagnosis import adding, repair_search
from puzzlebench.workshop.diagnosis.repair import repair
from puzzlebench.workshop.diagnosis.why import why
from support import all_4x4, empty, outcome_of, puzzles

GRID = (1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1)
PAIRS = list(Variant([None] * 16).shape.pairs((0, 1), (1, 0)))
ACROSS = [(one, other) for one, other in PAIRS if one.row == other.row]


def digit(grid, cell):
    return grid[4 * cell.row + cell.column - 5]


def dots(grid):
    ends = {pair: sorted(digit(grid, cell) for cell in pair) for pair in PAIRS}
    return [
        Difference(pair) if high - low == 1 else Ratio(pair)
        for pair, (low, high) in ends.items()
        if high in (low + 1, 2 * low)
    ]


def random_4x4(random):
    """A puzzle with a few random slips, and all the grids that its rules allow."""
    kind = random.choice(["classic", "classic", "latin", "cages", "knight", "kropki"])
    grids = all_4x4(boxes=kind != "latin")
    grid = random.choice(grids)
    cages = [Cage(pair, sum(digit(grid, c) for c in pair)) for pair in random.sample(ACROSS, 2)]
    rules = {"cages": cages, "knight": [AntiKnight()], "kropki": [*dots(grid), NegativeKropki()]}
    givens = [0] * 16
    for cell in random.sample(range(16), random.randint(1, 8)):
        givens[cell] = grid[cell] if random.random() < 0.75 else random.randint(1, 4)
    if kind not in rules:
        return Sudoku(givens, None if kind == "latin" else "auto"), grids
    return Variant(givens, rules[kind]), list(filter(Variant([0] * 16, rules[kind]).check, grids))


def givens_of(puzzle):
    return {cell: given for cell, given in enumerate(puzzle.givens) if given}


def fitting(grids, givens):
    return [grid for grid in grids if all(grid[cell] == n for cell, n in givens.items())]


def brute_repair(puzzle, grids, symmetric=False, key=None):
    """How many to remove and to add."""
    givens = givens_of(puzzle)
    kept = {tuple(c for c in givens if grid[c] == givens[c]) for grid in ([key] if key else grids)}
    most = max(map(len, kept))
    for size in range(17):
        for cells in (each for each in kept if len(each) == most):
            left = fitting(grids, {cell: givens[cell] for cell in cells})
            for added in combinations(set(range(16)) - set(cells), size):
                if symmetric and {15 - cell for cell in cells + added} != {*cells, *added}:
                    continue
                pick = itemgetter(*added) if added else len
                counts = Counter(map(pick, left))
                if counts[pick(key)] == 1 if key else 1 in counts.values():
                    return len(givens) - most, size
    raise AssertionError


def assert_minimal(puzzle, conflict):
    """By the labels in the puzzle's own Model, and by CP-SAT."""
    model, labels = puzzle.model(), {clue.label for clue in conflict}

    def solvable(labels):
        rules = [each for each in model.constraints if each.label in labels]
        outcome = outcome_of("cpsat", Model(model.domains, rules), Find(1), 10)
        assert outcome.count or outcome.complete
        return outcome.count

    assert not solvable(labels) and all(solvable(labels - {label}) for label in labels)


@pytest.mark.parametrize("seed", range(3))
def test_why_equals_brute_force(seed):
    random = Random(seed)
    for puzzle, grids in (random_4x4(random) for _ in range(15)):
        [found], givens = why(puzzle), givens_of(puzzle)
        solutions = fitting(grids, givens)
        assert found.verdict == ("none", "unique", "multiple")[min(len(solutions), 2)]
        digits = [tuple(sorted(set(each))) for each in zip(*solutions, strict=True)]
        varying = {Cell(n // 4 + 1, n % 4 + 1): each for n, each in enumerate(digits) if each[1:]}
        assert (found.stop, found.cells) == ("complete", varying)
        if not solutions:
            assert_minimal(puzzle, found.conflict)
        if len(solutions) == 1:
            others = {cell: {c: n for c, n in givens.items() if c != cell} for cell in givens}
            spare = [cell for cell in givens if len(fitting(grids, others[cell])) == 1]
            assert [digit(range(16), c.cells[0]) for c in found.redundant if c.digit] == spare


@pytest.mark.parametrize("conflicts", [2000, 1], ids=["one engine", "a change of engine"])
def test_a_9x9_conflict_is_minimal(conflicts, monkeypatch):
    monkeypatch.setattr(engine, "_FIRST_CONFLICTS", conflicts)
    puzzle = puzzles("unsolvable")[0]
    [found] = why(puzzle)
    assert_minimal(puzzle, found.conflict)
    assert [len(each.remove) for each in repair(puzzle)] == [1]


def test_a_conflict_names_rules_and_their_cells():
    lines = [Thermometer("r1c1 r2c1"), Thermometer("r1c1 r1c2 r1c3"), Cage("r4c1 r4c2", 3)]
    knight = Variant([0, 0, 1, 0, 1, *[0] * 11], [AntiKnight()])
    one, other = why([Variant([3, *[0] * 15], lines), knight])
    assert one.to_dict()["conflict"] == ["r1c1=3", "thermometer r1c1 (2)"]
    assert one.conflict[1].cells == ((1, 1), (1, 2), (1, 3))
    assert other.message.endswith("r1c3=1, r2c1=1 and anti-knight r1c3 r2c1 cannot all hold")


def test_rules_that_cannot_hold_have_no_repair():
    puzzle = Variant([0] * 15 + [1], [Cage("r1c1 r1c2", 9)])
    assert why(puzzle)[0].to_dict()["conflict"] == ["cage r1c1"]
    [found] = repair(puzzle)
    assert (found.puzzle, found.minimum, found.stop) == (None, False, "complete")


@pytest.mark.parametrize("listed", [False, True])
def test_a_dot_under_a_negative_rule_is_never_redundant(listed):
    marks = dots(GRID)
    negative = NegativeKropki(exempt=tuple(mark.cells for mark in marks) if listed else None)
    plain, strict = why([Variant(GRID, marks), Variant(GRID, [*marks, negative])])
    assert len(plain.redundant) == 16 + len(marks)
    assert [clue.label for clue in strict.redundant[16:]] == ["negative-kropki"]


@pytest.mark.parametrize("way", ["plain", "symmetric", "key", "by solution", "lazy"])
def test_repair_equals_brute_force(way, monkeypatch):
    if way == "by solution":
        monkeypatch.setattr(adding, "_CHOICES_PER_TARGET", 0)
    if way == "lazy":
        known = repair_search.SolutionCache
        monkeypatch.setattr(
            repair_search, "SolutionCache", lambda *arguments: known(*arguments[:3], 2)
        )
    if way in ("by solution", "lazy"):  # or a good guess could hide a search that misses repairs
        monkeypatch.setattr(adding, "_TRIES", 0)
    random = Random(way)
    for puzzle, grids in (random_4x4(random) for _ in range(15)):
        givens, symmetric = givens_of(puzzle), way == "symmetric"
        is_unique = len(fitting(grids, givens)) == 1
        key = random.choice(grids) if way == "key" and not is_unique else None
        entry = Entry(source="", puzzle=puzzle, known_solutions=(key,) if key else ())
        [found] = repair(entry, symmetry="rotational" if symmetric else "none")
        assert (len(found.remove), len(found.add)) == brute_repair(puzzle, grids, symmetric, key)
        assert found.minimum and fitting(grids, givens_of(found.puzzle)) == [key or found.solution]
        typos = [
            (cell, n)
            for cell in givens
            for n in range(1, 5)
            if len(left := fitting(grids, givens | {cell: n})) == 1 and key in (None, left[0])
        ]
        listed = [(digit(range(16), typo.cell), typo.meant) for typo in found.typos]
        assert listed == ([] if is_unique else typos)


@pytest.mark.parametrize(("suite", "lost"), [("hard", 1), ("hard", 2), ("6x6", 3), ("12x12", 1)])
def test_lost_givens_are_made_good(suite, lost):
    whole = puzzles(suite)[0]
    gone = Random(0).sample(list(givens_of(whole)), lost)
    [found] = repair(Sudoku([0 if c in gone else n for c, n in enumerate(whole.givens)]))
    assert found.minimum and not found.remove and len(found.add) <= lost
    assert outcome_of("cpsat", found.puzzle, Find(2)).solutions == (found.solution,)


def test_the_symmetry_is_found_though_a_given_is_lost():
    [found] = repair("123." + "..1." + ".1.." + ".32.", symmetry="keep")
    assert (found.symmetry, list(map(str, found.add))) == ("rotational", ["r4c4=1"])


def test_a_key_that_is_of_no_use_is_said_to_be():
    [found] = repair(Entry(source="", puzzle=empty(4), known_solutions=((1,) * 16,)))
    assert len(found.add) == 4 and not found.toward_key and "key was not used" in found.message


def test_pencil_marks():
    marks = [[1, 2]] * 3 + [[1, 2, 3, 4]] * 13
    puzzle = PencilMarks(empty(4), marks)
    [found], [mended] = why(puzzle), repair(puzzle)
    assert_minimal(puzzle, found.conflict)
    assert [clue.kind for clue in mended.remove] == ["elimination"] and mended.minimum
    assert list(filter(mended.puzzle.check, all_4x4())) == [mended.solution]


def test_a_time_out_shows_the_best_repair_and_claims_no_more(monkeypatch):
    clock, start = SimpleNamespace(perf_counter=lambda: 0), adding.Adder.start

    def use_up_the_time(adder):
        start(adder)
        clock.perf_counter = lambda: 60

    with monkeypatch.context() as patch:
        patch.setattr("puzzlebench.solvers.outcome.time", clock)
        patch.setattr(adding.Adder, "start", use_up_the_time)
        [found] = repair(empty(9), time_limit=60)
    assert (found.stop, found.minimum, found.verdict) == ("timeout", False, "multiple")
    assert outcome_of("sat", found.puzzle, Find(2)).verdict == "unique"
    for command in why, repair:
        [found] = command(puzzles("unsolvable")[0], time_limit=1e-9)
        assert (found.stop, found.verdict) == ("timeout", "unknown")


def test_a_repair_that_fails_its_check_is_not_shown(monkeypatch):
    monkeypatch.setattr(adding.Adder, "_givens", lambda *arguments: [])
    [found] = repair(empty(4))
    assert (found.stop, found.puzzle, found.minimum) == ("error", None, False)


@pytest.mark.parametrize("command", [why, repair])
def test_refusals(command):
    other = Model([[1, 2]], [Clause([Literal(0, 1)])])
    unknown, foreign, invalid = command([Variant([0] * 16, [UnknownRule("fog")]), other, "1" * 80])
    assert (unknown.stop, unknown.verdict) == ("unsupported", "unknown")
    assert "fog" in unknown.message and foreign.stop == "unsupported"
    assert json.loads(json.dumps(invalid.to_dict()))["verdict"] == "invalid"


def test_a_subclass_is_refused_since_a_copy_would_lose_its_rules():
    class Own(Sudoku):
        pass

    puzzle = Own(puzzles("4x4")[0].givens)
    assert [found.stop for found in why(puzzle) + repair(puzzle)] == ["unsupported"] * 2
    [audited] = audit(puzzle)
    assert (audited.verdict, audited.minimal, audited.unsettled) == ("unique", None, ("minimal",))


def test_a_symmetry_must_exist_and_fit():
    with pytest.raises(InputError, match="rotational"):
        repair(empty(4), symmetry="spiral")
    [found] = repair(Variant([0] * 8, columns=4, box=None), symmetry="diagonal")
    assert found.stop == "unsupported" and "oblong" in found.message
