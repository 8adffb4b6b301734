import pytest

from puzzlebench.models import Literal
from puzzlebench.solvers import Attempt, Find, Outcome, judge
from support import all_4x4, empty

A, B = all_4x4()[:2]


def rulings(query, outcomes, **known):
    """`outcomes` maps `backend:option` to its Outcome, on an empty 4×4."""
    attempts = [
        Attempt(solver=name, backend=name.partition(":")[0], outcome=outcome)
        for name, outcome in outcomes.items()
    ]
    found = judge(empty(4), query, attempts, **known)
    return [f"{ruling.judgement}{'!' * ruling.disputed}" for ruling in found]


def complete(*solutions, count=-1):
    return Outcome("complete", solutions, count=count)


def test_a_checked_solution_needs_no_second_opinion():
    assert rulings(Find(1), {"a": Outcome("limit", [A])}) == ["correct"]
    assert rulings(Find(2), {"a": Outcome("limit", [A, B])}) == ["correct"]


def test_a_majority_never_overrules_a_checked_solution():
    liars = {name: complete() for name in "abc"}
    assert rulings(Find(1), liars | {"d": Outcome("limit", [A])}) == ["wrong"] * 3 + ["correct"]


def test_a_solution_found_before_a_timeout_still_refutes():
    outcomes = {"a": complete(A), "b": Outcome("timeout", [B])}
    assert rulings(Find(2), outcomes) == ["wrong", "no_answer"]


def test_two_different_unique_solutions_refute_each_other():
    assert rulings(Find(2), {"a": complete(A), "b": complete(B)}) == ["wrong", "wrong"]


def test_a_claim_of_no_more_needs_another_backend_or_a_known_answer():
    claim = complete(A)
    assert rulings(Find(2), {"a": claim}) == ["unconfirmed"]
    assert rulings(Find(2), {"a": claim, "a:option": claim}) == ["unconfirmed"] * 2
    assert rulings(Find(2), {"a": claim, "b": Outcome("stuck", [A])}) == [
        "unconfirmed",
        "no_answer",
    ]
    assert rulings(Find(2), {"a": claim, "b": claim}) == ["correct"] * 2
    assert rulings(Find(2), {"a": claim}, known_count=1) == ["correct"]


def test_a_known_solution_counts_only_once_checked_and_proves_no_uniqueness():
    assert rulings(Find(2), {"a": complete(A)}, known_solutions=[B]) == ["wrong"]
    assert rulings(Find(2), {"a": complete(A)}, known_solutions=[A]) == ["unconfirmed"]
    assert rulings(Find(2), {"a": complete(A)}, known_solutions=[(1,) * 16]) == ["unconfirmed"]


def test_a_refuted_known_count_confirms_nothing():
    outcomes = {"a": complete(A), "b": Outcome("limit", [A, B])}
    assert rulings(Find(2), outcomes, known_count=1) == ["wrong", "correct"]


def test_bare_counts_are_compared():
    right, low = complete(A, count=288), complete(A, count=287)
    assert rulings(Find(None), {"a": right, "b": right}) == ["correct"] * 2
    assert rulings(Find(None), {"a": right, "b": right, "c": low}) == [
        "correct",
        "correct",
        "unconfirmed!",
    ]
    assert rulings(Find(None), {"a": right, "b": low}) == ["unconfirmed!"] * 2
    assert rulings(Find(None), {"a": right, "b": right, "c": low, "d": low}) == ["unconfirmed!"] * 4
    assert rulings(Find(None), {"a": right, "b": low}, known_count=288) == [
        "correct",
        "unconfirmed!",
    ]
    assert rulings(Find(2), {"a": Outcome("limit", [A], count=2)}) == ["unconfirmed"]
    assert rulings(Find(1), {"a": Outcome("limit", count=1)}) == ["no_answer"]


def test_a_wrong_solver_is_no_witness():
    outcomes = {"a": complete(A, count=9), "b": complete((1,) * 16, count=9)}
    assert rulings(Find(None), outcomes) == ["unconfirmed", "wrong"]


@pytest.mark.parametrize("solutions", [[A, A], [A, A[:15]], [A, (0,) * 16]])
def test_every_solution_is_checked(solutions):
    assert rulings(Find(2), {"a": Outcome("limit", solutions)}) == ["wrong"]


def test_assumptions_are_checked():
    assert rulings(Find(1, [~Literal(0, A[0])]), {"a": Outcome("limit", [A])}) == ["wrong"]


def test_stopping_short_of_the_limit_is_no_answer():
    assert rulings(Find(2), {"a": Outcome("limit", [A])}) == ["no_answer"]
