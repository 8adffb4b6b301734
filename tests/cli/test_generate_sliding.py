"""Generating sliding puzzles, and solving what comes out."""

from collections import Counter
from pathlib import Path

import pytest

from puzzlebench.workshop.generating.sliding import generate_sliding, study_shuffles
from puzzlebench.workshop.generating.suites.sliding import SUITES
from support import json_lines, suite_path

SLIDING = "generate", "--family", "sliding"


@pytest.mark.parametrize(
    "options", [("--size", "3"), ("--size", "2x3", "--goal", "blank-first"), ("--json",)]
)
def test_what_is_generated_is_solved(cli, options):
    call = *SLIDING, "--count", 9, "--moves", 5, *options
    status, boards, _ = cli(*call)
    assert status == 0 and cli(*call)[1] == boards != cli(*call, "--seed", 1)[1]
    Path("boards.txt").write_text(boards)
    status, output, _ = cli("solve", "boards.txt", "--json", "--solver", "astar")
    # Five moves can only fall short of five by undoing one.
    assert status == 0 and [line["cost"] for line in json_lines(output)] == [5] * 9


@pytest.mark.parametrize("size, boards", [(2, 12), ((1, 4), 4)])
def test_uniform_draws_evenly(size, boards):
    drawn = Counter(generate_sliding(200 * boards, size=size, method="uniform"))
    assert len(drawn) == boards and all(150 < times < 250 for times in drawn.values())
    assert not any(board.obstacle() for board in drawn)


def test_the_study(cli):
    status, output, _ = cli(*SLIDING, "--study", "--size", 3, "--count", 10)
    lines = [line.split() for line in output.splitlines()]
    assert status == 0 and lines[1] == ["5", "5.0", "5", "5", "100%", "0"]
    assert lines[-1][0] == "uniform" and 17 < float(lines[-1][1]) < 27
    [late] = study_shuffles(1, size=6, moves=[None], time_limit=0.05)
    assert not late.distances and len(late.bounds) == 1


@pytest.mark.parametrize(
    "words, message",
    [
        ((*SLIDING, "--level", "easy"), "--level is for Sudoku"),
        ((*SLIDING, "--box", "none"), "--box is for Sudoku"),
        ((*SLIDING, "--method", "dig"), "shuffle or uniform"),
        ((*SLIDING, "--method", "uniform", "--moves", 0), "is for the method shuffle"),
        ((*SLIDING, "--size", 1), "2 to 10,000 cells"),
        (("generate", "--moves", 0), "is for --family sliding"),
        (("generate", "--method", "uniform"), "is for --family sliding"),
        (("generate", "--size", "2x3"), "a Sudoku is square"),
        (("generate", "--family", "othello"), "not othello"),
    ],
)
def test_a_wrong_call(cli, words, message):
    status, output, errors = cli(*words)
    assert (status, output) == (2, "") and message in errors


def test_the_8_puzzle_suite_is_as_its_recipe_makes_it():
    assert SUITES["8-puzzle"]() == suite_path("8-puzzle").read_text("utf-8")
