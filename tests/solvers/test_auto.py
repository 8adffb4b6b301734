"""`auto`: what it runs, what it may confirm, and when it compiles."""

from dataclasses import replace
from itertools import combinations

import pytest

from puzzlebench.bench import compare
from puzzlebench.bench.storage.rejudging import as_attempt
from puzzlebench.models import AllDifferent, Linear, Model, Objective, Variant, read, rules
from puzzlebench.models.families.colouring.puzzles import ChromaticNumber
from puzzlebench.solvers import (
    Budget,
    Find,
    Judgement,
    Optimise,
    Outcome,
    Stop,
    Stuck,
    ask,
    get_solver,
    judge,
)
from puzzlebench.solvers.backends import auto
from puzzlebench.solvers.backends.cp.backend import Cp
from puzzlebench.solvers.backends.sat import engine
from puzzlebench.solvers.choices import solvers_in
from puzzlebench.solvers.encodings.bounding import Bounding
from puzzlebench.workshop import count, verify
from puzzlebench.workshop.solving import default_solver

CAGE = Variant([0] * 16, [rules.Cage("r1c1 r1c2", 3)])  # 288 grids, 2 in 12 of them
HARD = read("hard")[1].puzzle.as_variant()  # cp meets a dozen conflicts
GROETZSCH = ChromaticNumber(  # it has no triangle, but needs four colours
    11,
    [(1 + n, 1 + (n + 1) % 5) for n in range(5)]
    + [(6 + n, other) for n in range(5) for other in (1 + (n + 1) % 5, 1 + (n - 1) % 5, 11)],
)


def give_up(*_):
    raise Stuck


def used(attempt):
    return solvers_in(attempt.auto)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(auto, "first_tries", lambda puzzle: ["cp:conflicts=1"])


@pytest.fixture
def compiled_for(monkeypatch):
    """As if the cache lacked the kernel. Gives the solvers that were then told to compile it."""
    calls = []
    monkeypatch.setattr(auto, "_loaded", {})
    monkeypatch.setattr(Cp, "_is_ready", lambda self: False)
    monkeypatch.setattr(Cp, "_precompile", lambda self: calls.append(self))
    return calls


@pytest.mark.parametrize(
    ("suite", "query", "solver"),
    [
        ("easy", Find(2), "fast"),
        ("6x6", Find(2), "cp"),
        ("slitherlink", Find(2), "cp"),
        ("fillomino", Find(2), "sat"),
        ("8-puzzle", Optimise(), "idastar"),
    ],
)
def test_its_attempt_says_what_it_used(suite, query, solver):
    puzzle = read(suite)[0].puzzle
    attempt = ask("auto", puzzle, query)
    assert used(attempt) == [solver]
    assert attempt.outcome.complete and puzzle.check(attempt.outcome.solutions[0])


def test_a_larger_grid_of_a_genre_that_calls_for_learning_skips_cp():
    small, *_, large = (entry.puzzle for entry in read("akari"))
    assert [used(ask("auto", each, Find(2))) for each in (small, large)] == [["cp"], ["sat"]]


def test_a_graph_goes_to_cp():
    attempt = ask("auto", GROETZSCH, Optimise())
    assert used(attempt) == ["cp"] and attempt.outcome.complete and attempt.outcome.cost == 4


@pytest.mark.parametrize(
    ("puzzle", "query", "verdict", "cost"),
    [
        (GROETZSCH, Optimise(), "optimal", 4),
        (GROETZSCH, Find(2), "multiple", None),
        (GROETZSCH.bounded(3), Find(2), "none", None),
    ],
)
def test_sat_settles_a_graph_that_cp_gives_up(impatient, puzzle, query, verdict, cost):
    attempt = ask("auto", puzzle, query)
    assert used(attempt) == ["cp", "sat"]
    assert (attempt.outcome.verdict, attempt.outcome.cost) == (verdict, cost)


def test_a_time_out_keeps_the_best_solution_and_bound_of_any_turn(monkeypatch):
    colours = [ask("sat", GROETZSCH, Optimise()).outcome.solutions[0], tuple(range(11))]
    outcomes = iter(
        [
            Outcome(Stop.STUCK, colours[:1], cost=4, bound=3),
            Outcome(Stop.TIMEOUT, colours[1:], cost=11, bound=2),
        ]
    )
    monkeypatch.setattr(Bounding, "run", lambda *_: next(outcomes))
    outcome = ask("auto", GROETZSCH, Optimise()).outcome
    assert (outcome.stop, outcome.cost, outcome.bound) == (Stop.TIMEOUT, 4, 3)


def test_a_spent_first_try_is_followed_by_the_favourite(impatient):
    attempt = ask("auto", HARD, Find(2))
    assert used(attempt) == ["cp", "sat"] and attempt.outcome.verdict == "unique"


def test_each_gets_a_longer_turn(impatient, monkeypatch):
    search = engine.SatEngine._search  # the engine's own limit on conflicts is too coarse for this
    monkeypatch.setattr(
        engine.SatEngine,
        "_search",
        lambda self, *a: (give_up if self.gives_up else search)(self, *a),
    )
    for conflicts, last_counter in (10**6, "nodes"), (1, "clauses"):
        monkeypatch.setattr(auto, "_LONG_TURN", conflicts)
        outcome = ask("auto", HARD, Find(2)).outcome
        assert outcome.verdict == "unique" and last_counter in outcome.stats


def test_no_solution_is_counted_twice_or_lost_between_the_stages(impatient):
    outcome = ask("auto", CAGE, Find(None)).outcome
    assert outcome.complete and outcome.count == len(set(outcome.solutions)) == 48


def test_an_optimum_is_proved_across_turns_and_costs_only_improve(impatient):
    weights = [(weight, x) for x, weight in enumerate([3, 1, 4, 2, 6, 5])]
    goal = Objective(weights, maximise=True)
    attempt = ask(
        "auto", Model([range(6)] * 6, [AllDifferent(range(6))], objective=goal), Optimise()
    )
    costs = [cost for _, cost in attempt.improvements]
    assert used(attempt) == ["cp", "cpsat"] and attempt.outcome.verdict == "optimal"
    assert costs == sorted(set(costs)) and costs[-1] == sum(n * (n + 1) for n in range(6))


def test_sat_gives_up_only_when_told_to():
    pigeons = Model([range(8)] * 9, [AllDifferent(pair) for pair in combinations(range(9), 2)])
    with get_solver("sat").build(pigeons) as built:
        built.engine.gives_up = True
        assert built.run(Find(1), Budget()).stop is Stop.STUCK
        built.engine.gives_up = False
        assert built.run(Find(1), Budget()).verdict == "none"


def test_a_model_that_cp_refuses_goes_to_sat():
    model = Model([(0, 1)] * 2, [Linear([(2**61, 0), (1, 1)], at_least=2)])
    assert ask("cp", model, Find(1)).outcome.stop is Stop.UNSUPPORTED
    attempt = ask("auto", model, Find(1))
    assert used(attempt)[-1] == "sat" and model.check(attempt.outcome.solutions[0])


def test_a_time_out_is_no_verdict(impatient):
    with get_solver("auto").build(HARD) as built:
        assert built.run(Find(2), Budget(0)).stop is Stop.TIMEOUT


@pytest.mark.parametrize(
    ("other", "judgement"),
    [
        ("cp", Judgement.UNCONFIRMED),
        ("sat:engine=minisat22", Judgement.UNCONFIRMED),
        ("auto", Judgement.UNCONFIRMED),
        ("dlx", Judgement.CORRECT),
    ],
)
def test_it_is_no_second_opinion_on_an_engine_that_it_ran(impatient, other, judgement):
    attempts = [ask("auto", HARD, Find(2)), replace(ask(other, HARD, Find(2)), solver="other")]
    assert [each.judgement for each in judge(HARD, Find(2), attempts)] == [judgement] * 2


def test_nor_is_its_stored_record():
    records = compare([HARD], "auto,cp", task="unique", runs=1, rate=0).records
    assert {record.judgement for record in records} == {Judgement.UNCONFIRMED}
    attempts = [as_attempt(HARD, r, get_solver(r.solver)._backend()) for r in records]
    assert {each.judgement for each in judge(HARD, Find(2), attempts)} == {Judgement.UNCONFIRMED}


def test_a_few_puzzles_load_the_kernel_only_if_sat_gives_up(monkeypatch):
    ask("auto", HARD, Find(2))  # it compiles
    monkeypatch.setattr(auto, "_loaded", {})
    assert used(ask(auto.FewPuzzles(), HARD, Find(2))) == ["sat"] == list(auto._loaded)
    monkeypatch.setattr(engine.SatEngine, "_search", give_up)
    attempt = ask(auto.FewPuzzles(), HARD, Find(2))
    assert used(attempt) == ["sat", "cp"] and attempt.outcome.verdict == "unique"


def test_without_the_kernel_it_uses_sat(compiled_for):
    attempt = ask(auto.ShortJob(), HARD, Find(2))
    assert used(attempt) == ["sat"] and attempt.outcome.verdict == "unique" and not compiled_for


@pytest.mark.parametrize("solvers", [None, "auto"])
def test_a_small_job_waits_for_no_compiler(compiled_for, monkeypatch, solvers):
    monkeypatch.setattr(default_solver, "LONG_S", 600)
    assert [answer.verdict for answer in verify([HARD, CAGE], solvers=solvers)] == [
        "unique",
        "multiple",
    ]
    assert not compiled_for


@pytest.mark.parametrize("time_limit", [59, 60])  # the second cuts a search short
def test_a_long_job_compiles_and_answers_each_puzzle_once(compiled_for, monkeypatch, time_limit):
    monkeypatch.setattr(default_solver, "LONG_S", 1e-4)
    answers = count([CAGE, HARD, CAGE], time_limit=time_limit)
    assert [(a.count, a.complete) for a in answers] == [(48, True), (1, True), (48, True)]
    assert len(compiled_for) == 1
