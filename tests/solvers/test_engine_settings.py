"""CP-SAT's own parameters, and repeats that vary the search."""

import pytest

from puzzlebench.bench import compare
from puzzlebench.models import AllDifferent, InputError, Linear, Model, Table
from puzzlebench.solvers import Find, Stop, ask, get_solver
from puzzlebench.solvers.registry import resolve
from support import brute_force, outcome_of, puzzles

MODEL = Model(
    [range(4)] * 5,
    [
        AllDifferent([0, 1, 2, 4]),
        Linear.sum([1, 2, 3], equals=5),
        Table([0, 3], [(0, 1), (1, 1), (2, 0), (3, 3), (2, 2)]),
    ],
)
HARD = puzzles("adversarial")[:2] + puzzles("hard")[:2]


@pytest.mark.parametrize(
    "name",
    [
        "cpsat:preset=default",
        "cpsat:model=int:preset=light",
        "cpsat:model=int:shuffle=true",
        "cpsat:shuffle=true:search_branching=fixed_search:random_branches_ratio=0.5",
        "cpsat:restart_algorithms=luby_restart+fixed_restart",
        "cpsat:model=int:interleave_search=true",
        "cpsat:model=int:subsolvers=no_lp+quick_restart",
        "sat:shuffle=true",
        "sat:shuffle=true:engine=cadical195:amo=ladder:simplify=false",
    ],
)
def test_settings_change_no_solution(name):
    outcome = ask(name, MODEL, Find(None), seed=3).outcome
    assert outcome.complete
    assert sorted(outcome.solutions) == sorted(brute_force(MODEL))


def test_a_parameter_reaches_the_engine_and_can_be_swept():
    tight, ample = resolve("cpsat:max_number_of_conflicts=1|1000000")
    assert outcome_of(str(tight), HARD[-1], Find(2)).stop is Stop.STUCK
    assert outcome_of(str(ample), HARD[-1], Find(2)).verdict == "unique"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("symetry_level=1", "did you mean symmetry_level"),
        ("symmetry_level=high", "must be a whole number"),
        ("symmetry_level=1 num_workers 8", "must be a whole number"),
        ("symmetry_level=9999999999", "as large as"),
        ("search_branching=best", "choose from AUTOMATIC_SEARCH"),
        ("feasibility_jump_decay=3", r"should be in \[0,1\]"),
        ("num_workers=8", "use threads"),
        ("enumerate_all_solutions=false", "verdict wrong"),
        ("fill_tightened_domains_in_response=true", "verdict wrong"),
        ("max_presolve_iterations=0", "loses solutions"),
        ("relative_gap_limit=0.1", "called optimal"),
        ("cut_level=1:cut_level=2", "once"),
    ],
)
def test_a_parameter_that_cannot_be_used_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        get_solver(f"cpsat:{setting}")


@pytest.mark.parametrize("name", ["sat:shuffle=true", "cpsat:shuffle=true"])
def test_each_repeat_is_another_search_that_its_seed_gives_again(name):
    run = compare(HARD, name, task="unique", runs=3, seed=5, rate=0)
    conflicts = [[r.stats["conflicts"] for r in run.records if r.repeat == n] for n in range(3)]
    assert len(set(map(tuple, conflicts))) == 3
    assert conflicts[2] == [ask(name, p, Find(2), seed=7).outcome.stats["conflicts"] for p in HARD]
