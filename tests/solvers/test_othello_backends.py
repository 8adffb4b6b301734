"""Othello endgames and reconstructions: each backend against published answers, or another."""

import csv
import ctypes
import json
from collections import defaultdict
from dataclasses import replace
from random import Random

import pytest

from puzzlebench.models import read
from puzzlebench.models.families.othello import (
    OthelloEndgame,
    OthelloPosition,
    OthelloReconstruction,
)
from puzzlebench.solvers import Budget, Find, Optimise, get_solver
from puzzlebench.solvers.backends.alphabeta.kernel import alphabeta_kernel
from puzzlebench.solvers.native.loader import load_kernel
from puzzlebench.workshop.generating.suites.othello import SUITES
from support import shared, suite_path

START = OthelloPosition.start()
PASS = START.PASS
RECONSTRUCTORS = "backtrack", "sat", "cpsat"


def run(name, puzzle, query=None, seconds=None):
    with get_solver(name).build(puzzle) as built:
        return built.run(query or Optimise(), Budget(seconds))


def played(random, length):
    position = START
    while 60 - position.empties < length and (moves := position.legal_moves()):
        position = position.play(random.choice(moves))
    return position


def scattered(random, empties):
    """Most are lopsided, which makes for passes and wipe-outs."""
    squares, blacks = random.sample(range(64), 64 - empties), random.choice([1, 2, 3, 6, 28])
    black, white = (sum(1 << n for n in part) for part in (squares[:blacks], squares[blacks:]))
    return OthelloPosition(black, white, random.choice(["black", "white"]))


def test_compiled_move_counts_are_the_published_ones():
    rows = csv.DictReader(shared("data/othello/perft.csv").read_text().splitlines())
    stack = (ctypes.c_int64 * 4096)()
    counts = [
        load_kernel(alphabeta_kernel).perft(stack, START.black, START.white, n)
        for n in range(1, 11)
    ]
    assert counts == [int(row["leaves"]) for row in rows][:10]


def test_alphabeta_agrees_with_minimax_all_along_its_line():
    random = Random(0)
    positions = [scattered(random, n % 8) for n in range(160)]
    positions += [played(random, 53 + n % 4) for n in range(12)]
    passes = wipe_outs = 0
    for position in positions:
        puzzle = OthelloEndgame(position)
        outcome = run("alphabeta", puzzle)
        [line], score = outcome.solutions, outcome.cost
        assert outcome.complete and puzzle.check(line) and puzzle.cost(line) == score
        for move in line:
            assert run("minimax", OthelloEndgame(position)).cost == score
            position, score = position.play(move), -score
        passes += PASS in line
        wipe_outs += 0 in position.counts and position.empties > 0
    assert passes > 10 and wipe_outs > 2


def test_published_endgames():
    path = shared("data/othello/fforum-1-19.obf")
    for entry, text in zip(read(path), path.read_text().strip().splitlines(), strict=True):
        outcome = run("alphabeta", entry.puzzle)
        [line] = outcome.solutions
        assert outcome.cost == entry.known_cost == entry.puzzle.cost(line)
        assert f"{START.move_name(line[0]).upper()}:{outcome.cost:+d};" in text
        for plies in 1, 2:
            later = OthelloEndgame(entry.puzzle.position.replay(line[:plies]))
            assert run("alphabeta", later).cost == outcome.cost * (-1) ** plies


@pytest.mark.parametrize("name", ["minimax", "alphabeta"])
def test_the_reported_forced_pass(name):
    cases = map(json.loads, shared("cases/reported.jsonl").read_text().splitlines())
    [entry] = read(next(case["text"] for case in cases if case["id"] == "othello-forced-pass"))
    outcome = run(name, entry.puzzle)
    assert (outcome.cost, outcome.solutions[0][0]) == (-12, PASS)


@pytest.mark.parametrize("name", ["minimax", "alphabeta"])
def test_only_a_finished_optimise_claims_a_score(name):
    late = run(name, OthelloEndgame(START), seconds=0.05)
    assert (late.stop, late.cost, late.solutions) == ("timeout", None, ())
    found = run(name, read("endgames")[0].puzzle, Find(1))
    assert (found.stop, found.cost, found.count) == ("limit", None, 1)


def test_each_run_starts_from_a_cleared_table():
    with get_solver("alphabeta").build(read("endgames")[6].puzzle) as built:
        assert built.run(Optimise(), Budget()) == built.run(Optimise(), Budget())


def test_the_suites_are_as_made(monkeypatch):
    monkeypatch.setattr("puzzlebench.workshop.generating.suites.othello._MINIMAX_REACH", 8)
    for name, make in SUITES.items():
        assert make() == suite_path(name).read_text(encoding="utf-8")


def games_to(position, name):
    puzzle = OthelloReconstruction(position)
    outcome = run(name, puzzle, Find(None))
    assert outcome.complete and all(map(puzzle.check, outcome.solutions))
    return sorted(outcome.solutions)


def test_backtrack_prunes_no_game():
    games = {START: [()]}
    for _ in range(5):
        before, games = games, defaultdict(list)
        for position, lines in before.items():
            for move in position.legal_moves():
                games[position.play(move)] += [(*line, move) for line in lines]
    for position, lines in list(games.items())[::8]:
        assert games_to(position, "backtrack") == sorted(lines)


@pytest.mark.parametrize("length", [0, 1, 2, 4, 6, 7, 8])
def test_reconstructions_agree(length):
    random = Random(length)
    position = played(random, length)
    bit = 1 << random.choice([square for square in range(64) if position.disc(square)])
    spoiled = replace(position, black=position.black ^ bit, white=position.white ^ bit)
    assert games_to(position, "backtrack")
    for each in position, spoiled:
        first, *others = (games_to(each, name) for name in RECONSTRUCTORS)
        assert others == [first, first]


@pytest.mark.parametrize("name", RECONSTRUCTORS)
def test_the_side_to_move(name):
    def turned(position):
        return replace(position, to_move="white" if position.to_move == "black" else "black")

    stuck, over = START.replay("d3c3b3b2f5a3a1c1"), START.replay("e6f4e3f6g5d6e7f5c5")
    assert games_to(stuck, name) == games_to(turned(stuck), name) != []
    assert games_to(over, name) == games_to(turned(over), name) != []
    assert games_to(stuck.replay("pass e3"), name)
    assert not games_to(turned(START), name)
    assert not games_to(turned(START.replay("f5d6c3")), name)


@pytest.mark.parametrize("name", RECONSTRUCTORS)
def test_a_position_that_no_game_reaches(name):
    for position in replace(START, black=START.black | 1), replace(START, black=1 << 28):
        assert OthelloReconstruction(position).obstacle()
        assert not games_to(position, name)


def test_sat_reconstructs_twenty_moves():
    puzzle = read("openings")[-1].puzzle
    assert puzzle.describe_size() == "20 moves"
    assert puzzle.check(*run("sat", puzzle, Find(1)).solutions)
