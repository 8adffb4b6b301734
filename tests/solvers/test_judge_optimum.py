from itertools import product

import pytest
from toys import Pick, Stairs, attempts, entries, rulings

from puzzlebench.solvers import External, Find, Optimise, Outcome, ask, judge
from puzzlebench.solvers.backends.external.protocol import read_answer
from puzzlebench.solvers.runner.attempt import costed, overdue, refusal_of
from puzzlebench.workshop.solving.answers import combine
from support import empty

FOUR, GAME, BEST = Stairs(4), Pick(5), Optimise()
SHORT, OTHER, LONG = (1, 3), (2, 2), (1, 1, 2)


def best(*solutions, **claims):
    return Outcome("complete", solutions, **claims)


@pytest.mark.parametrize(
    ("outcomes", "known", "expected"),
    [
        ({"a": best(SHORT)}, None, "unconfirmed"),
        ({"a": best(SHORT), "a:option": best(OTHER)}, None, "unconfirmed unconfirmed"),
        ({"a": best(SHORT), "b": best(OTHER)}, None, "correct correct"),
        ({"a": best(SHORT)}, 2, "correct"),
        # A majority, and the input too, fall to one checked solution.
        (
            {"a": best(LONG), "b": best(LONG), "c": Outcome("timeout", [SHORT])},
            3,
            "wrong wrong no_answer",
        ),
        ({"a": best(LONG, SHORT)}, None, "wrong"),
        ({"a": best(LONG, cost=2)}, 2, "wrong"),
        ({"a": Outcome("stuck", [LONG], cost=2)}, None, "wrong"),
        ({"a": best((4,), cost=1), "b": best(SHORT)}, None, "wrong unconfirmed"),
        ({"a": Outcome("timeout", bound=3), "b": best(SHORT)}, None, "wrong unconfirmed"),
        ({"a": Outcome("timeout", bound=2), "b": best(SHORT)}, 2, "no_answer correct"),
        ({"a": Outcome("timeout", bound=3)}, 2, "unconfirmed!"),
        ({"a": Outcome("limit", [SHORT])}, 2, "no_answer"),
        ({"a": best(), "b": Outcome("limit", [LONG])}, None, "wrong no_answer"),
        ({"a": best()}, None, "unconfirmed"),
        ({"a": best(), "b": best()}, 2, "unconfirmed! unconfirmed!"),
        ({"a": best(SHORT), "b": best(SHORT)}, 1, "unconfirmed! unconfirmed!"),
        ({"a": best(SHORT)}, 3, "unconfirmed"),
    ],
)
def test_optima(outcomes, known, expected):
    assert rulings(FOUR, BEST, outcomes, known_cost=known) == expected.split()


@pytest.mark.parametrize(
    ("outcomes", "known", "expected"),
    [
        ({"a": best((5,)), "b": best((5,))}, None, "correct correct"),
        ({"a": best((5,)), "b": best((-1,))}, None, "unconfirmed! unconfirmed!"),
        ({"a": best((5,)), "b": best((-1,))}, 5, "correct unconfirmed!"),
        ({"a": best((5,)), "b": Outcome("limit", [(0,)], bound=9)}, 5, "correct no_answer"),
        ({"a": best((4,), cost=5)}, 5, "wrong"),
        ({"a": best((6,))}, 6, "wrong"),
        ({"a": best()}, None, "wrong"),
    ],
)
def test_a_line_of_play_refutes_no_score(outcomes, known, expected):
    assert rulings(GAME, BEST, outcomes, known_cost=known) == expected.split()


@pytest.mark.parametrize(
    ("outcomes", "known", "expected"),
    [
        ({"a": best(SHORT, OTHER), "b": best((3, 1), OTHER)}, {}, "correct correct"),
        ({"a": best(SHORT, (3, 1))}, {}, "wrong"),
        ({"a": best(SHORT, LONG)}, {}, "wrong"),
        ({"a": best(LONG), "b": Outcome("stuck", [SHORT])}, {}, "wrong no_answer"),
        ({"a": best(SHORT, OTHER), "b": Outcome("stuck", [LONG])}, {}, "unconfirmed no_answer"),
        ({"a": best(LONG), "b": best(LONG)}, {"known_cost": 2}, "unconfirmed! unconfirmed!"),
        ({"a": best(LONG)}, {"known_cost": 2, "known_count": 1}, "unconfirmed!"),
        ({"a": best(), "b": best()}, {"known_cost": 2}, "unconfirmed! unconfirmed!"),
    ],
)
def test_a_count_is_of_the_cheapest(outcomes, known, expected):
    assert rulings(FOUR, Find(None), outcomes, **known) == expected.split()


def test_two_cheapest_solutions_need_the_cost_confirmed():
    both = {"a": Outcome("limit", [SHORT, OTHER])}
    assert rulings(FOUR, Find(2), both) == ["unconfirmed"]
    assert rulings(FOUR, Find(2), both, known_cost=2) == ["correct"]


def test_an_obstacle_confirms_none_but_no_optimum():
    class Mistaken(Stairs):
        def obstacle(self):
            return "it looks steep"

    assert rulings(Stairs(-1), BEST, {"a": best()}) == ["correct"]
    assert rulings(Mistaken(4), BEST, {"a": best(LONG)}) == ["unconfirmed"]


def test_the_empty_solution_refutes_and_is_named():
    [ruling] = judge(Stairs(0), BEST, attempts({"a": best()}), known_solutions=[()])
    assert ruling.judgement == "wrong" and "the empty sequence" in ruling.reason


def test_a_best_solution_does_not_pass_for_the_only_one():
    given = {n: costed(FOUR, Find(1), best(s, cost=2)) for n, s in [("a", SHORT), ("b", OTHER)]}
    assert rulings(FOUR, Find(1), given) == ["correct"] * 2
    assert costed(FOUR, BEST, best(cost=2)).stop == "error"
    assert costed(GAME, BEST, best((5,))).bound is None


def test_no_pair_of_answers_makes_a_false_optimum_stand_against_evidence():
    kinds = product(["complete", "limit", "timeout"], [[], [SHORT], [LONG], [(9,)]], [None, 2, 3])
    outcomes = [costed(FOUR, BEST, Outcome(s, found, bound=b)) for s, found, b in kinds]
    for a, b in product(outcomes, repeat=2):
        answer = combine(entries(FOUR)[0], FOUR, BEST, attempts({"a": a, "b": b}))
        shown = [len(s) for s in [*a.solutions, *b.solutions] if FOUR.check(s)]
        assert answer.cost == min(shown, default=None) and all(map(FOUR.check, answer.solutions))
        assert not (answer.disputed and answer.verdict != "unknown")
        assert answer.cost is None or (answer.bound or 0) <= answer.cost
        if SHORT in b.solutions and a.complete and SHORT not in a.solutions:
            assert answer.disputed


def answer(puzzle, query, **outcomes):
    made = {name: costed(puzzle, query, each) for name, each in outcomes.items()}
    return combine(entries(puzzle)[0], puzzle, query, attempts(made))


def test_solve_joins_one_solvers_solution_and_anothers_bound():
    found = answer(FOUR, BEST, a=Outcome("limit", [LONG]), b=Outcome("timeout", bound=2))
    assert (found.verdict, found.cost, found.bound) == ("unknown", 3, 2)
    found = answer(FOUR, BEST, a=Outcome("limit", [SHORT]), b=Outcome("timeout", bound=2))
    assert (found.verdict, found.cost) == ("optimal", 2)
    assert answer(FOUR, BEST, a=overdue(costed(FOUR, BEST, best(SHORT)))).verdict == "unknown"


def test_solve_gives_no_score_that_is_in_dispute_or_unproved():
    for found in (
        answer(GAME, BEST, a=best((5,)), b=best((4,))),
        answer(GAME, BEST, a=Outcome("limit", [(4,)])),
    ):
        assert (found.verdict, found.cost, found.solutions) == ("unknown", None, ())
        assert found.message


def test_verify_calls_nothing_multiple_on_dearer_solutions():
    found = answer(FOUR, Find(2), a=Outcome("limit", [LONG, (1, 1, 1, 1)]))
    assert found.verdict == "unknown" and found.disputed


@pytest.mark.parametrize("name", ["sat", "backtrack"])
def test_backends_optimise_and_count_through_bounded_models(name):
    assert ask(name, FOUR, BEST).outcome.cost == 2
    assert set(ask(name, FOUR, Find(None)).outcome.solutions) == {SHORT, OTHER}
    assert ask(name, Stairs(-1), BEST).outcome.verdict == "none"
    assert ask(name, GAME, BEST).outcome.stop == "unsupported"


@pytest.mark.parametrize(
    ("puzzle", "query", "line", "expected"),
    [
        (FOUR, BEST, "1 3", ("complete", [SHORT], 2)),
        (FOUR, BEST, "unproved 1 1 2", ("limit", [LONG], 3)),
        (FOUR, BEST, "1 1", ("limit", [(1, 1)], None)),
        (FOUR, BEST, "none", ("complete", [], None)),
        (FOUR, BEST, "unproved", ("error", [], None)),
        (FOUR, BEST, "unknown", ("stuck", [], None)),
        (FOUR, BEST, "unsupported", ("unsupported", [], None)),
        (Stairs(0), BEST, "empty", ("complete", [()], 0)),
        (Stairs(0), Find(2), "1 empty", ("complete", [()], None)),
        (FOUR, Find(1), "1 3", ("limit", [SHORT], None)),
        (FOUR, Find(2), "2 1 3", ("limit", [SHORT], None)),
        (GAME, BEST, "0", ("complete", [(0,)], 0)),
        (
            empty(4),
            BEST,
            "1234341221434321",
            ("limit", [tuple(map(int, "1234341221434321"))], None),
        ),
    ],
)
def test_a_programs_line(puzzle, query, line, expected):
    outcome = read_answer(puzzle, query, line)
    assert (outcome.stop, list(outcome.solutions), outcome.cost) == expected


def test_a_program_is_not_given_what_a_line_cannot_carry():
    class Drawn(Stairs):
        def __str__(self):
            return " _\n_|"

    mine = External("mine", "cat")
    assert refusal_of(mine, FOUR, BEST) is None and refusal_of(mine, GAME, BEST) is None
    assert "one line" in refusal_of(mine, Drawn(4), BEST) and refusal_of(mine, GAME, Find(2))
