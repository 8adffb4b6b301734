"""The backends on sliding puzzles. None of these needs the large pattern databases."""

import json
from itertools import permutations, product
from random import Random

import pytest

from puzzlebench.models import read
from puzzlebench.models.families.sliding import Sliding
from puzzlebench.solvers import Budget, Find, Optimise, Stop, ask, get_solver
from puzzlebench.solvers.backends.sliding import idastar, patterns
from puzzlebench.solvers.backends.sliding.loops import sliding_kernel
from puzzlebench.solvers.native.loader import load_kernel
from puzzlebench.workshop.generating.sliding import generate_sliding
from support import shared

HEURISTICS = "manhattan", "linear-conflict", "patterns"
IDASTARS = [f"idastar:heuristic={each}" for each in HEURISTICS]
OPTIMAL = ["bfs", *IDASTARS, *(name[2:] for name in IDASTARS), "sat", "cpsat"]
GOALS = "blank-last", "blank-first"
FARTHEST = Sliding([8, 6, 7, 2, 5, 4, 3, 0, 1])


def answer(name, board, query=None):
    return ask(name, board, query or Optimise()).outcome


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    load_kernel(sliding_kernel)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(patterns, "_loaded", {})
    return lambda: list(tmp_path.glob("*/patterns*"))


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("size", [(1, 5), (4, 1), (2, 2), (2, 3), (4, 2), (3, 3)])
def test_the_optimal_backends_agree(size, goal):
    for moves in 0, 1, 14:
        [board] = generate_sliding(size=size, moves=moves, goal=goal)
        outcomes = [answer(name, board) for name in OPTIMAL]
        assert all(each.complete and board.check(each.solutions[0]) for each in outcomes)
        assert len({each.cost for each in outcomes}) == 1


@pytest.mark.parametrize("size, moves", [((2, 3), 40), ((2, 4), 18), ((3, 3), 16), ((2, 2), 6)])
def test_compiled_idastar_finds_the_same_shortest_solutions_as_bfs(size, moves):
    for board in generate_sliding(8, size=size, moves=moves):
        wanted = sorted(answer("bfs", board, Find(None)).solutions)
        for name in IDASTARS:
            found = answer(name, board, Find(None))
            assert found.complete and sorted(found.solutions) == wanted


def test_the_engines_count_the_shortest_solutions_and_others_refuse():
    board = Sliding([0, 3, 2, 1])
    for name in "bfs", "idastar", "sat", "cpsat":
        assert answer(name, board, Find(None)).count == 2
    for name in "astar", "deduction":
        assert answer(name, board, Find(2)).stop is Stop.UNSUPPORTED
        assert answer(name, board, Find(1)).stop is Stop.LIMIT


def test_the_heuristics_agree_on_far_boards_and_on_large_ones():
    for board in generate_sliding(30, size=3, method="uniform"):
        assert len({answer(name, board).cost for name in [*IDASTARS, "astar"]}) == 1
    for size in (4, 4), (17, 17), (2, 70):
        [board] = generate_sliding(size=size, moves=14, goal="blank-first")
        assert len({answer(name, board).cost for name in [*IDASTARS[:2], "astar"]}) == 1


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_the_loops_do_the_same_uncompiled(heuristic):
    [board] = generate_sliding(size=3, moves=20)
    plain, compiled = (
        idastar.IterativeDeepening(board, load_kernel(sliding_kernel, each), heuristic, False).run(
            Find(None), Budget()
        )
        for each in (False, True)
    )
    assert plain == compiled
    tables = (
        patterns.build(2, 3, [1, 2, 4], load_kernel(sliding_kernel, each)) for each in (False, True)
    )
    assert next(tables) == next(tables)


def test_a_database_of_all_the_tiles_has_the_true_distances():
    table = patterns.build(3, 2, range(1, 6), load_kernel(sliding_kernel))
    found = patterns.Databases(3, 2, [range(1, 6)], table)
    for board in generate_sliding(30, size=(3, 2), method="uniform"):
        assert found.estimate(board.tiles, board._homes) == answer("bfs", board).cost


@pytest.mark.parametrize("size", [(4, 4), (5, 5), (3, 4), (8, 2), (4, 6), (1, 2)])
def test_each_tile_is_in_one_group(size):
    tiles = [tile for group in patterns.groups_for(*size) for tile in group]
    assert sorted(tiles) == list(range(1, size[0] * size[1]))


def test_a_damaged_database_is_built_again(empty_cache):
    assert answer(IDASTARS[2], FARTHEST).cost == 31
    [file] = empty_cache()
    whole = file.read_bytes()
    file.write_bytes(whole[:-999] + bytes(999))
    patterns._loaded.clear()
    assert not patterns.load_stored(FARTHEST)
    assert answer(IDASTARS[2], FARTHEST).cost == 31 and file.read_bytes() == whole


def test_auto_builds_databases_only_for_a_hard_board(empty_cache, monkeypatch):
    monkeypatch.setattr(idastar, "_EASY_NODES", 5000)
    easy, hard = Sliding.solved(2, 5).after([5, 4]), Sliding(range(9, -1, -1), columns=5)
    assert answer("idastar", easy).cost == 2 and not empty_cache()
    get_solver("idastar")._warm_cache([easy, hard])
    assert empty_cache()
    switched, plain = (answer(name, hard, Find(None)) for name in ("idastar", IDASTARS[1]))
    assert switched.stats["heuristic"] == "patterns" and switched.solutions == plain.solutions
    assert answer("idastar", easy).stats["heuristic"] == "linear-conflict"


@pytest.mark.parametrize("name", [*OPTIMAL, "deduction"])
def test_an_unsolvable_board_needs_no_search(name, empty_cache):
    for board in Sliding([2, 1, *range(3, 25), 0]), Sliding([2, 3, 1, 0], columns=4):
        for query in Optimise(), Find(2):
            outcome = answer(name, board, query)
            assert outcome.complete and not outcome.count and not empty_cache()


@pytest.mark.parametrize("name", ["bfs", "astar", IDASTARS[1]])
def test_a_time_out_gives_a_bound(name):
    [board] = generate_sliding(size=6, method="uniform")
    outcome = get_solver(name).build(board).run(Optimise(), Budget(0.1))
    assert outcome.stop is Stop.TIMEOUT and outcome.cost is None and outcome.bound is not None


@pytest.mark.parametrize("name", ["bfs", "astar"])
def test_too_many_states_are_a_memout(name):
    outcome = answer(f"{name}:max_states=100", FARTHEST)
    assert outcome.stop is Stop.MEMOUT and 0 < (outcome.bound or 0) <= 31


@pytest.mark.parametrize("goal", GOALS)
def test_deduction_solves_any_shape_and_claims_no_optimum(goal):
    solver = get_solver("deduction")
    for size in [*product(range(1, 7), repeat=2), (12, 11)][1:]:
        for board in generate_sliding(5, size=size, method="uniform", goal=goal):
            outcome = solver.build(board).run(Optimise(), Budget())
            assert outcome.stop is Stop.LIMIT and board.check(outcome.solutions[0])
            told = [move.value for step in outcome.steps for move in step.placements]
            assert tuple(told) == outcome.solutions[0]


def test_the_known_lengths_of_the_suites():
    for entry in read(["8-puzzle", "15-puzzle"]):
        outcome = answer(IDASTARS[1], entry.puzzle)
        assert outcome.cost == entry.known_cost and (outcome.count or entry.known_count == 0)


def test_the_published_8_puzzles():
    entries = read(shared("data/sliding/eight_puzzle.csv"))
    assert [answer("idastar", e.puzzle).cost for e in entries] == [e.known_cost for e in entries]


def test_the_reported_cases():
    cases = map(json.loads, shared("cases/reported.jsonl").read_text("utf-8").splitlines())
    for case in (case for case in cases if case["family"] == "sliding"):
        outcome = answer("idastar", read(case["text"])[0].puzzle)
        assert outcome.complete and outcome.cost == (3 if case["expect"] == "solvable" else None)


@pytest.mark.parametrize("rows, columns", [(3, 3), (2, 3), (3, 2), (1, 4)])
def test_every_backend_reaches_any_goal_or_refuses_it_by_name(rows, columns):
    random, cells = Random(rows), rows * columns
    blank_first = [0, *random.sample(range(1, cells), cells - 1)]
    for goal in "spiral", blank_first, blank_first[::-1], random.sample(range(cells), cells):
        board = Sliding.solved(rows, columns, goal=goal).shuffled(9, random)
        shortest = answer("bfs", board).cost
        twin, carry = board.isomorph(Random(0))
        assert twin.check(carry(answer("bfs", board).solutions[0]))
        assert board.check(answer("deduction", board).solutions[0])
        heuristics = "manhattan", "linear-conflict", "patterns"
        searches = [f"{name}:heuristic={h}" for name in ("astar", "idastar") for h in heuristics]
        for solver in "sat", *searches:
            found = answer(solver, board)
            if "patterns" in solver and 0 < board._homes[0] < cells - 1:
                assert "blank first or last" in found.message
            else:
                assert found.cost == shortest and board.check(found.solutions[0])


def test_a_goal_is_out_of_reach_exactly_when_no_moves_lead_to_it():
    goal = Sliding.solved(2, 3, goal=[3, 1, 5, 2, 0, 4])
    reached, layer = set(), {goal.start()}
    while layer:
        reached |= layer
        layer = {after for state in layer for _, after in goal.successors(state)} - reached
    for tiles in permutations(range(6)):
        board = Sliding(tiles, columns=3, goal=goal.goal)
        assert (board.obstacle() is None) == (bytes(tiles) in reached)
