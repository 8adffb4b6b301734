import itertools
import sys
import typing
from collections import Counter
from random import Random

import networkx
import pytest
from pysat.solvers import Gluecard4

from cases import mutations
from puzzlebench.models import InputError, Linear, Literal, Model, Sudoku, read
from puzzlebench.solvers import (
    Budget,
    Find,
    Outcome,
    SimpleSolver,
    Stop,
    ask,
    get_solver,
    solver_names,
)
from puzzlebench.solvers.backends.colouring import Strategy
from puzzlebench.solvers.backends.sat.engine import SatEngine
from puzzlebench.solvers.backends.sat.session import SatSession
from puzzlebench.solvers.registry import resolve
from support import (
    BACKENDS,
    COMPLETE,
    FIVE,
    all_4x4,
    empty,
    json_lines,
    outcome_of,
    puzzles,
    shared,
)


@pytest.mark.parametrize("stop", Stop)
def test_only_a_complete_search_gives_unique_or_none(stop):
    verdicts = [Outcome(stop, count=count).verdict for count in (0, 1, 2)]
    few = ["none", "unique"] if stop == "complete" else ["unknown", "unknown"]
    assert verdicts == [*few, "multiple"]


@pytest.mark.parametrize(
    "name", [*COMPLETE, "cpsat:model=int", "sat:engine=cadical195", "sat:incremental=true", "fast"]
)
def test_a_spent_budget_is_a_timeout(name):
    assert outcome_of(name, puzzles("hard")[0], Find(2), seconds=0).verdict == "unknown"
    cut_short = outcome_of(name, empty(9), Find(None, keep=3), seconds=0.2)
    assert cut_short.stop == "timeout" and len(cut_short.solutions) == min(cut_short.count, 3)


@pytest.mark.parametrize("name", ["sat", "sat:engine=glucose4", "sat:engine=cadical195"])
def test_sat_is_interrupted_in_mid_search(name):
    pigeons = [Linear([(1, 14 * p + h) for h in range(14)], at_least=1) for p in range(15)]
    holes = [Linear([(1, 14 * p + h) for p in range(15)], at_most=1) for h in range(14)]
    model = Model([[0, 1]] * 210, pigeons + holes)
    assert outcome_of(name, model, Find(2), seconds=0.2).stop == "timeout"


@pytest.mark.parametrize("name", FIVE)
def test_clashing_givens_have_no_solution(name):
    sparse = Sudoku([0] * 79 + [4, 4])
    full = Sudoku([1, 2, 3, 4] * 4)
    for puzzle in sparse, full:
        assert outcome_of(name, puzzle, Find(2), seconds=60).verdict == "none"


@pytest.mark.parametrize("name", ["backtrack", "colouring", "deduction:guess=true"])
def test_searches_are_not_recursive(name):
    deep = Model([[1, 2]] * (sys.getrecursionlimit() + 100))
    assert outcome_of(name, deep, Find(1)).count == 1


@pytest.mark.parametrize("name", FIVE)
def test_the_largest_grid(name):
    grid = [(r % 7 * 7 + r // 7 + c) % 49 + 1 for r in range(49) for c in range(49)]
    puzzle = Sudoku([digit if cell % 50 else 0 for cell, digit in enumerate(grid)])
    outcome = outcome_of(name, puzzle, Find(2))
    assert (outcome.verdict, outcome.solutions) == ("unique", (tuple(grid),))


def test_backtrack_takes_the_first_cell_and_the_lowest_digit():
    assert list(outcome_of("backtrack", empty(4), Find(None)).solutions) == sorted(all_4x4())


@pytest.mark.parametrize(
    ("name", "counter", "against"),
    [
        ("backtrack:order=mrv", "nodes", "backtrack"),
        ("sat", "variables", "sat:simplify=false"),
        ("sat:propagate=true", "variables", "sat"),
        ("cpsat:propagate=true", "variables", "cpsat"),
        ("sat", "clauses", "sat:amo=pairwise"),
        ("sat:encoding=minimal", "clauses", "sat"),
        ("sat", "variables", "sat:amo=seqcounter"),
        ("cpsat:model=int", "variables", "cpsat"),
    ],
)
def test_options_take_effect(name, counter, against):
    puzzle = puzzles("easy")[0]
    fewer, more = (outcome_of(each, puzzle, Find(2)).stats[counter] for each in (name, against))
    assert 0 < fewer < more


@pytest.mark.parametrize("name", ["sat", "sat:incremental=true"])
def test_sat_keeps_its_place_when_it_changes_engine(name, monkeypatch):
    calls, solve = itertools.count(1), Gluecard4.solve_limited
    monkeypatch.setattr(
        Gluecard4, "solve_limited", lambda *given: solve(*given) if next(calls) % 3 else None
    )
    changes, change = [], SatEngine._change_to_cadical
    monkeypatch.setattr(SatEngine, "_change_to_cadical", lambda e: changes.append(change(e)))
    for entry in read(["multiple", "hard", "unsolvable", "16x16"]):
        outcome = outcome_of(name, entry.puzzle, Find(None))
        assert (
            outcome.complete and len(set(outcome.solutions)) == outcome.count == entry.known_count
        )
    assert changes


@pytest.mark.slow
def test_a_live_engine_carries_nothing_over():
    solver = get_solver("sat:incremental=true")
    some = [*mutations(250), empty(4), *mutations(20)]
    for puzzle, built in [(puzzle, solver.build(puzzle)) for puzzle in some]:
        ours, theirs = built.run(Find(4), Budget()), outcome_of("dlx", puzzle, Find(4))
        assert (ours.stop, ours.count) == (theirs.stop, theirs.count)


@pytest.mark.parametrize("most_runs", [1, 1000])
def test_a_session_answers_each_query_on_its_own(most_runs):
    random = Random(0)
    with SatSession(empty(4).model(), most_runs=most_runs) as session:
        for _ in range(60):
            facts = [Literal(random.randrange(16), random.randint(1, 4)) for _ in range(4)]
            wanted = [grid for grid in all_4x4() if all(fact.holds(grid) for fact in facts)]
            assert sorted(session.run(Find(None, facts), Budget()).solutions) == wanted
            core = session.core(facts, Budget())
            assert (core is None) == bool(wanted)
            assert not core or not any(all(f.holds(grid) for f in core) for grid in all_4x4())


def test_large_grids_are_propagated_before_encoding():
    puzzle = puzzles("16x16")[0]
    for name in "sat", "cpsat":
        left, whole = (outcome_of(n, puzzle, Find(2)) for n in (name, f"{name}:propagate=false"))
        assert left.solutions == whole.solutions
        assert left.stats["variables"] < whole.stats["variables"]


def test_the_full_encodings_have_the_textbook_sizes():
    # Lynce and Ouaknine: 8,829 and 11,988 clauses. We add one Boolean and its unit clause.
    for encoding, clauses in ("minimal", 8829), ("extended", 11988):
        stats = outcome_of(f"sat:encoding={encoding}:amo=pairwise", empty(9), Find(1)).stats
        assert (stats["variables"], stats["clauses"]) == (729 + 1, clauses + 1)


def test_the_conflict_graph_is_the_sudoku_graph():
    stats = outcome_of("colouring", puzzles("easy")[0], Find(1)).stats
    graph = networkx.sudoku_graph(3)
    assert (stats["vertices"], stats["edges"]) == (len(graph), graph.number_of_edges())


def test_greedy_colouring_solves_some_and_proves_nothing():
    name = "colouring:greedy=DSATUR"
    stops = Counter(outcome_of(name, p, Find(1)).stop for p in puzzles(["easy", "hard"]))
    assert set(stops) == {"limit", "stuck"}
    assert {outcome_of(name, p, Find(2)).verdict for p in puzzles(["easy", "unsolvable"])} == {
        "unknown"
    }
    assert set(typing.get_args(Strategy)[1:]) == set(networkx.coloring.greedy_coloring.STRATEGIES)


@pytest.mark.parametrize("name", ["colouring", "dlx"])
def test_a_rule_that_cannot_be_taken_is_refused_by_name(name):
    model = Model([[1, 2]] * 2, [Linear.sum([0, 1], equals=3, label="cage r1c1")])
    outcome = ask(name, model, Find(2)).outcome
    assert (outcome.stop, outcome.verdict) == ("unsupported", "unknown")
    assert "cage r1c1" in outcome.message
    with pytest.raises(ValueError, match="cage r1c1"):
        get_solver(name).build(model)


def test_a_simple_solver_honours_assumptions():
    class Listed(SimpleSolver):
        def solutions(self, puzzle, budget):
            return all_4x4()

    outcome = ask(Listed(), empty(4), Find(None, [Literal(0, 1), ~Literal(1, 2)])).outcome
    assert (outcome.stop, outcome.count) == ("complete", 288 // 4 * 2 // 3)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("stat", "no solver is named 'stat'; choose from deduction"),
        ("sat:egine=x", "no option 'egine'; its options: engine"),
        ("sat:engine=x", "choose from auto, gluecard4"),
        ("sat:engine", "engine=VALUE"),
        ("deduction:guess=perhaps", "choose from false, true"),
    ],
)
def test_a_wrong_name_says_what_is_right(name, cause):
    with pytest.raises(InputError, match=cause):
        get_solver(name)


def test_a_sweep_is_every_combination():
    names = "sat:engine=glucose4|cadical195:amo=pairwise|seqcounter,b=sat:amo=ladder,=1+1=dlx"
    assert [(str(each), getattr(each, "amo", None)) for each in resolve(names)] == [
        ("sat:engine=glucose4:amo=pairwise", "pairwise"),
        ("sat:engine=glucose4:amo=seqcounter", "seqcounter"),
        ("sat:engine=cadical195:amo=pairwise", "pairwise"),
        ("sat:engine=cadical195:amo=seqcounter", "seqcounter"),
        ("b", "ladder"),
        ("=1+1", None),
    ]


def test_mip_refuses_numbers_that_floating_point_would_blur():
    model = Model([[0, 1]] * 2, [Linear([(10**9, 0), (1, 1)], at_least=10**9 + 1, label="big")])
    outcome = ask("mip", model, Find(None)).outcome
    assert outcome.stop == "unsupported" and "big" in outcome.message


def test_another_package_adds_a_backend(tmp_path, monkeypatch):
    (tmp_path / "guest.py").write_text(
        "from dataclasses import dataclass\n"
        "from puzzlebench.solvers import SimpleSolver\n"
        "@dataclass\n"
        "class Guest(SimpleSolver):\n"
        "    digit: int = 1\n"
        "    def solutions(self, puzzle, budget):\n"
        "        yield [self.digit]\n"
    )
    info = tmp_path / "guest-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: guest\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[puzzlebench.solvers]\nguest = guest:Guest\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert solver_names() == [*BACKENDS, "guest"]
    attempt = ask("guest:digit=7", Model([[7]]), Find(1), time_limit=60)
    assert (attempt.solver, attempt.outcome.solutions) == ("guest:digit=7", ((7,),))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sat", "cpsat", "deduction:guess=true"])
@pytest.mark.parametrize("file", ["4x4", "6x6", "8x8", "10x10", "12x12", "16x16", "latin"])
def test_outside_puzzles_of_many_sizes(name, file):
    for case in json_lines(shared(f"data/sizes/{file}.jsonl").read_text()):
        if case["solution_count"] is not None and (file != "latin" or case["n"] <= 10):
            box = case["box_rows"] and (case["box_rows"], case["box_cols"])
            outcome = outcome_of(name, Sudoku(case["givens"], box), Find(2))
            assert outcome.count == case["solution_count"]
            assert not case["solution"] or list(outcome.solutions[0]) == case["solution"]
