"""Features, generated inputs, studies and notebooks."""

import csv
import io
import json
import re
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from puzzlebench.bench import compare, load_run, report
from puzzlebench.models import InputError, get_family, read
from puzzlebench.solvers import Verdict
from puzzlebench.workshop.generating.series import generate_series
from support import ROOT, all_4x4, made_up_run, puzzles


def with_parameter(run, values, name="n"):
    for puzzle, value in zip(run.puzzles, values, strict=True):
        puzzle["parameters"] = {name: value}
    return run


def study(run, by, metric=None):
    return json.loads(report(run, "json", by=by, metric=metric))


def test_features_are_those_of_the_puzzle():
    for puzzle in *puzzles("hard")[:2], *puzzles("16x16")[:2]:
        for each in puzzle, puzzle.as_variant():
            features = get_family("sudoku").features(each.to_dict())
            assert features == {"size": puzzle.size, "clues": sum(map(bool, puzzle.givens))}
    graph, board, game = (puzzles(name)[0] for name in ("graphs", "15-puzzle", "endgames"))
    assert [get_family(p.family).features(p.to_dict()) for p in (graph, board, game)] == [
        {"vertices": graph.vertices, "edges": len(graph.edges)},
        {"size": 4, "tiles": 15},
        {"empties": game.position.empties},
    ]


def test_unsolved_attempts_count_as_the_highest_and_wrong_solvers_not_at_all():
    times = {"a": [1.0, 3.0, "timeout", 2.0, "timeout", "timeout"], "liar": ["wrong", *[1.0] * 5]}
    run = with_parameter(made_up_run(times, stats={"a": {"nodes": 7}}), [10, 10, 10, 9, 9, 9])
    rows = study(run, "n", "time,nodes")
    assert [(r["n"], r["solver"], r["time_median"], r["nodes_median"]) for r in rows] == [
        (9, "a", None, None),
        (10, "a", 3.0, 7),
    ]
    text = " ".join(report(run, by="n").split())
    assert "timeout" in text and "wrong answer or for solving nothing: liar" in text


def test_a_time_out_is_neither_solvable_nor_unsolvable():
    run = with_parameter(made_up_run({"a": [1.0, 1.0, "timeout", "timeout"]}), [1] * 4)
    run.records[1] = replace(run.records[1], verdict=Verdict.NONE, count=0, solutions=[])
    [row] = study(run, "n")
    assert (row["solvable"], row["undecided"]) == (0.25, 0.5)
    assert "25% to 75%" in report(run, by="n")


def test_the_share_solvable_is_that_of_brute_force():
    entries = generate_series({"method": "random", "size": 4, "clues": [3, 6], "count": 15})
    rows = study(compare(entries, "dlx", rate=0), "clues")
    fits = [
        any(
            all(g in (0, d) for g, d in zip(e.puzzle.givens, grid, strict=True))
            for grid in all_4x4()
        )
        for e in entries
    ]
    assert [row["solvable"] for row in rows] == [sum(fits[:15]) / 15, sum(fits[15:]) / 15]
    assert 0 < sum(fits) < 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "sise"}, "choose --by from size, clues, n, suite"),
        ({"by": "n", "metric": "node"}, "choose --metric from time, .*, nodes"),
        ({"metric": "nodes"}, "--by"),
        ({"by": "n", "table": "ranking"}, "not both"),
    ],
)
def test_a_study_that_cannot_be_made_says_what_there_is(options, message):
    run = with_parameter(made_up_run({"a": [1.0]}, stats={"a": {"nodes": 1}}), [1])
    with pytest.raises(InputError, match=message):
        report(run, **options)


def test_names_and_values_stay_text():
    run = made_up_run({"a": [1.0, "timeout"]}, stats={"a": {"count": 0, "=x": 1}})
    with_parameter(run, ["<i>$x$", "=1+1"], name="solver")
    assert "<i>" not in report(run, "html", by="solver", metric="=x")
    row = list(csv.DictReader(io.StringIO(report(run, "csv"))))[1]
    keys = "solver", "parameter_solver", "counter_count", "'=x", "size", "clues"
    assert [row[key] for key in keys] == ["a", "'=1+1", "0", "1", "4", "0"]


def test_random_clues_never_clash():
    for size, box in (6, "auto"), (6, (3, 2)), (5, None), (9, "auto"):
        puzzle = get_family("sudoku").random(Random(size), size=size, box=box, density=0.5)
        high, wide = puzzle.box or (1, size)
        clues = [(*divmod(cell, size), digit) for cell, digit in puzzle.given_digits().items()]
        assert len(clues) == round(size**2 / 2)
        for (r, c, d), (s, e, f) in combinations(clues, 2):
            assert d != f or (
                r != s and c != e and (r // high, c // wide) != (s // high, e // wide)
            )


def test_a_series_grows_without_changing_its_puzzles():
    graphs = {"family": "colouring", "vertices": 10, "colours": 3}
    few = generate_series(graphs | {"degree": [1.4], "count": 2})
    more = generate_series(graphs | {"degree": {"from": 1, "to": 1.6, "step": 0.2}, "count": 3})
    assert [e.parameters["degree"] for e in more[::3]] == [1, 1.2, 1.4, 1.6]
    assert [len(e.puzzle.edges) for e in more[::3]] == [5, 6, 7, 8]
    assert few == more[6:8] and few[0].puzzle != few[1].puzzle
    boards = generate_series({"family": "sliding", "size": [2, 3], "moves": 5})
    assert [e.puzzle.rows for e in boards] == [2, 3]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("density = 0.3", "no key 'density' among size, .*method = \"random\""),
        ('method = "random"', "either clues or density"),
        ('method = "random"\ndensity = [0.5, 1.5]', "density=1.5: a 9×9 grid cannot have 122"),
        ('size = "big"', "size cannot be 'big'"),
        ("size = { from = 9, to = 4 }", "must rise"),
        ("size = { start = 4, to = 9 }", "write a range as"),
        ("size = [[4]]", "a number or a text"),
        ("count = 1000000000", "more than 1,000,000"),
        ('family = "othello"', "cannot be generated; these can: sudoku"),
        ('family = "colouring"', "needs vertices"),
        ("runs = 3", r"runs is under \[generate\]"),
    ],
)
def test_a_faulty_generate_table_is_named(cli, tmp_path, lines, message):
    (tmp_path / "x.toml").write_text(f"[generate]\n{lines}\n")
    status, _, errors = cli("compare", "x.toml")
    assert status == 2 and re.search(f"x.toml: .*{message}", errors)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "size"), [("transition", "9"), ("encodings", "[4, 9]")])
def test_the_manuals_studies_run(cli, tmp_path, name, size):
    manual = (ROOT / "docs/comparing.md").read_text(encoding="utf-8")
    [text] = re.findall(rf"(?s)```toml\n# {name}\.toml\n(.*?)```", manual)
    small = re.sub(r"(?m)^size = .*", f"size = {size}", re.sub(r"count = \d+", "count = 3", text))
    (tmp_path / f"{name}.toml").write_text(small)
    assert cli("compare", f"{name}.toml", "--time-limit", 60)[0] == 0
    [words] = re.findall(rf"(?m)^puzzlebench (report {name} .*)", manual)
    assert cli(*words.split())[0] == 0
    assert (tmp_path / "figures/study.pdf").exists()
    if name == "transition":
        rows = study(load_run(name), "density")
        assert (rows[0]["solvable"], rows[-1]["solvable"]) == (1, 0)
    else:
        rows = study(load_run(name), "size", "conflicts")
        conflicts = {
            "minimal" in r["solver"]: r["conflicts_median"] for r in rows if r["size"] == 9
        }
        assert conflicts[True] > conflicts[False]


def test_a_run_in_a_notebook():
    entries = [replace(e, name="same", parameters={"n": 3}) for e in read("4x4")[:2]]
    run = compare([*entries, replace(read("4x4")[2], name="own")], "<b>=sat", rate=0)
    frame = run.to_frame()
    assert list(frame["puzzle"]) == [*(f"same ({e.source})" for e in entries), "own"]
    assert list(frame["time_s"]) == [r.build_s + r.solve_s for r in run.records]
    assert list(frame["conflicts"]) == [r.stats["conflicts"] for r in run.records]
    assert frame["n"].sum() == 6 and frame["solved"].all() and set(frame["size"]) == {4}
    assert repr(run) == "<Run: solve, 1 solver, 3 puzzles, 3 records>"
    assert "<b>&lt;b&gt; solved 3 of 3 puzzles.</b>" in run._repr_html_()
    assert "<td>1</td><td>&lt;b&gt;</td><td>3</td>" in run._repr_html_()
