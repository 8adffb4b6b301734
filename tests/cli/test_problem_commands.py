"""Users' own problems, as the commands show them."""

import itertools

import pytest

from puzzlebench.cli.main import main
from puzzlebench.models.families.problems.stated import StatedProblem, Variable
from puzzlebench.solvers import Find
from support import outcome_of


def test_arrays_are_laid_out_only_when_asked(capsys):
    main(["solve", "knapsack 10 5:10 6:40"])
    assert capsys.readouterr().out == "cost 40: item1=0 item2=1\n"
    main(["solve", "knapsack 10 5:10 6:40", "--draw"])
    assert capsys.readouterr().out.endswith("cost 40:\nitem1..2 = 0 1\n")


def test_a_row_ends_where_the_names_stop_counting_up():
    names = ["m[0,0]", "m[0,1]", "m[1,0]", "m[1,2]", "y", "x09", "x10"]
    problem = StatedProblem(tuple(Variable(name, -9, 9) for name in names), ())
    assert problem.format_lines([1, -2, 3, 4, 5, 6, 7]) == [
        "m[0,0..1] =  1 -2",
        "m[1,0]    =  3",
        "m[1,2]    =  4",
        "y         =  5",
        "x09       =  6",
        "x10       =  7",
    ]


def test_verify_shows_the_best_cost_and_the_values_that_differ(capsys):
    main(["verify", "knapsack 5 5:10 5:10 9:99"])
    out = capsys.readouterr().out
    assert "(cost 10)" in out and ("item1=0/1 item2=1/0\n" in out or "item1=1/0 item2=0/1\n" in out)


def test_many_items_that_differ_but_for_some_values_give_a_small_model():
    variables = [Variable(f"x{n}", *((-1, 2) if n < 3 else (0, 0))) for n in range(600)]
    items = tuple(("var", n) for n in range(600))
    problem = StatedProblem.translated(variables, [("alldifferent", items, (0, 2))])
    assert len(problem.full_model().constraints) < 6000
    expected = list(filter(problem.check, itertools.product(*problem.domains)))
    assert sorted(outcome_of("cpsat", problem, Find(None)).solutions) == expected


def test_a_translation_that_would_grow_with_the_square_is_refused_at_once():
    items = tuple(("var", n) for n in range(20_000))
    variables = [Variable(f"x{n}", 0, 9) for n in range(20_000)]
    with pytest.raises(ValueError, match="constraint 1: nvalue takes at most 500 items"):
        StatedProblem.translated(variables, [("<", ("nvalue", items, ()), 3)])
