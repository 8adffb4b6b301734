from dataclasses import replace

import pytest

from puzzlebench.models import InputError, Linear, Model, Sudoku, read
from puzzlebench.solvers import Outcome
from puzzlebench.workshop import count, solve, verify
from puzzlebench.workshop.generating.suites.writer import write_suites
from support import (
    Scripted,
    always_impossible,
    always_unique,
    empty,
    invalid_grid,
    json_lines,
    puzzles,
    shared,
    suite_path,
)

EASY, AMBIGUOUS = read("easy")[0], puzzles("multiple")[0]


def test_verdicts_of_the_bundled_suites():
    answers = verify(["hard", "multiple", "unsolvable"])
    assert [a.verdict for a in answers] == ["unique"] * 20 + ["multiple"] * 20 + ["none"] * 20
    assert all(a.entry.puzzle.check(solution) for a in answers for solution in a.solutions)


def test_a_count_says_whether_it_is_all():
    [whole], [cut] = count(empty(4)), count(empty(4), limit=100)
    assert (whole.count, whole.complete, cut.count, cut.complete) == (288, True, 100, False)
    [long] = count(Sudoku([1, 2, 3, 4, 5] + [0] * 20, box=None), solvers="backtrack")
    assert (long.count, long.complete, len(long.solutions)) == (161280 // 120, True, 1000)


@pytest.mark.parametrize(
    ("puzzle", "script", "alongside", "verdict"),
    [
        (EASY.puzzle, always_impossible, ["sat"], "unknown"),
        (AMBIGUOUS, always_unique, ["sat"], "multiple"),
        (EASY.puzzle, invalid_grid, [], "unknown"),
    ],
)
def test_solvers_must_agree(puzzle, script, alongside, verdict):
    [answer] = verify(puzzle, solvers=[Scripted("liar", script), *alongside])
    assert (answer.verdict, answer.disputed) == (verdict, True)
    assert "liar is wrong" in answer.message and all(map(puzzle.check, answer.solutions))


@pytest.mark.parametrize("claim", [Outcome("complete", count=1), Outcome("limit", count=2)])
def test_a_verdict_needs_its_solutions(claim):
    [answer] = verify(EASY.puzzle, solvers=Scripted("bare", lambda *_: claim))
    assert answer.verdict == "unknown"


def test_a_long_sum_of_auxiliary_variables_can_be_checked():
    model = Model([range(2)] + [range(1, 10)] * 20, [Linear.sum(range(21), equals=25)], decisions=1)
    assert verify(model)[0].verdict == "multiple"


@pytest.mark.parametrize(
    ("inputs", "options"),
    [
        ([1, 2, 3], {}),
        (7, {}),
        ("4x4", {"solvers": 7}),
        ("4x4", {"box": "2x2"}),
        ("4x4", {"jobs": 0}),
    ],
)
def test_a_wrong_call(inputs, options):
    with pytest.raises(InputError):
        verify(inputs, **options)


def test_being_stuck_is_no_disagreement():
    hard = puzzles("hard")[0]
    [alone], [both] = (
        verify(hard, solvers=f"deduction:techniques=basic{more}") for more in ("", ",sat")
    )
    assert (alone.verdict, both.verdict) == ("unknown", "unique")
    assert "basic is stuck" in both.message


def test_a_wrong_key_is_reported_and_never_given_as_the_solution():
    [answer] = solve(replace(EASY, known_solutions=read("easy")[1].known_solutions))
    assert answer.solution == EASY.known_solutions[0]
    assert "the solution given with it is wrong" in answer.message


@pytest.mark.slow
def test_the_small_suites_are_what_the_generator_makes(tmp_path):
    for path in write_suites(tmp_path, ["4x4", "6x6", "easy"]):
        assert path.read_bytes() == suite_path(path.stem).read_bytes()


def test_published_counts():
    path = shared("data/sudoku/solution_counts.txt")
    wanted = [(int(line.split(":")[1]), True) for line in path.read_text().split()]
    assert [(answer.count, answer.complete) for answer in count(path)] == wanted


@pytest.mark.parametrize(
    ("file", "verdict", "number"),
    [("multi_solution_serg", "multiple", 2000), ("unsolvable_with_reason", "none", 7)],
)
def test_published_verdicts(file, verdict, number):
    answers = verify(shared(f"data/sudoku/{file}.txt"), jobs=2)
    assert [answer.verdict for answer in answers] == [verdict] * number


def test_reported_cases():
    cases = json_lines(shared("cases/reported.jsonl").read_text())
    cases = [case for case in cases if case["family"] == "sudoku"]
    for case, answer in zip(cases, verify(case["text"] for case in cases), strict=True):
        assert answer.verdict == case["expect"], case["id"]
        if "solution" in case:
            assert answer.solution == tuple(int(symbol, 36) for symbol in case["solution"])
