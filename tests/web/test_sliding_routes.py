import pytest

from puzzlebench.models import Sliding
from puzzlebench.solvers._sliding import _patterns
from puzzlebench.web._sliding import _play

BOARD = {"rows": 3, "columns": 3, "tiles": [1, 2, 3, 5, 0, 6, 4, 7, 8]}


@pytest.mark.parametrize("rows, columns", [(2, 2), (3, 5), (8, 8)])
@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_shuffle_is_legal_moves_away_from_the_goal(server, rows, columns, difficulty):
    asked = {"rows": rows, "columns": columns, "difficulty": difficulty}
    _, shuffle = server.request("/api/sliding/shuffle", asked)
    goal = Sliding.solved(rows, columns)
    assert goal.after(shuffle["moves"]).tiles == tuple(shuffle["tiles"]) != goal.tiles
    assert len(shuffle["moves"]) >= rows * columns * _play.MOVES_A_CELL[difficulty]


def test_a_shuffle_that_comes_full_circle_goes_on(monkeypatch):
    monkeypatch.setitem(_play.MOVES_A_CELL, "easy", 3)
    assert len(_play.shuffle(Sliding.solved(2, 2), "easy")["moves"]) == 13


@pytest.mark.parametrize(
    "moves, fault",
    [([5, 4, 7, 8], None), ([5, 4, 7], "it ends with"), ([8], "not beside"), ([99], "not a tile")],
)
def test_the_checker_decides_a_win(server, moves, fault):
    _, answer = server.request("/api/sliding/check", BOARD | {"moves": moves})
    assert answer["solved"] is (fault is None)
    assert (fault or "") in (answer["fault"] or "")


def test_a_small_board_gets_a_shortest_solution(server):
    expected = {"moves": [5, 4, 7, 8], "shortest": True, "solver": "idastar"}
    assert server.request("/api/sliding/solve", BOARD) == (200, expected)


def test_a_hard_board_gets_a_solution_with_no_claim_and_no_database_is_built(monkeypatch):
    monkeypatch.setattr(_play, "_SEARCH_S", 0.2)
    monkeypatch.setattr(_patterns, "build", lambda *_: pytest.fail("it builds a database"))
    goal = Sliding.solved(3, 8)
    board = Sliding([*range(23, 2, -1), 1, 2, 0], columns=goal.columns)
    answer = _play.solve(board)
    assert (answer["shortest"], answer["solver"]) == (False, "deduction")
    assert board.after(answer["moves"]) == goal


def test_an_unsolvable_board_is_told_why(server):
    status, answer = server.request(
        "/api/sliding/solve", BOARD | {"tiles": [2, 1, *range(3, 9), 0]}
    )
    assert status == 200 and "1 inversion" in answer["error"]


@pytest.mark.parametrize(
    "route, change",
    [
        ("board", {"rows": 1}),
        ("board", {"columns": 10**9}),
        ("board", {"rows": "3"}),
        ("shuffle", {"difficulty": "cruel"}),
        ("solve", {"tiles": [1, 1, 3, 5, 0, 6, 4, 7, 8]}),
        ("solve", {"tiles": [1, 2, 3, 0]}),
        ("solve", {"tiles": [True, 2, 3, 5, 0, 6, 4, 7, 8]}),
        ("solve", {"tiles": "8-puzzle"}),
        ("check", {"moves": [[5]]}),
        ("check", {"moves": [5] * 100_001}),
    ],
)
def test_a_malformed_call_is_refused(server, route, change):
    status, answer = server.request(f"/api/sliding/{route}", BOARD | change)
    assert status == 400 and next(iter(change)) in answer["error"]
