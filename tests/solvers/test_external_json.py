"""External programs that take and give JSON."""

import json
import shlex
import sys

import pytest

from puzzlebench.bench import compare, load_run
from puzzlebench.models import AllDifferent, Clause, Linear, Literal, Model, Objective, Table
from puzzlebench.solvers import External, Find, Optimise
from puzzlebench.solvers.backends.external.json_protocol import line_for, read_answer
from support import all_4x4, brute_force, empty, puzzles

# Two programs that know only the protocol. Each defines `solutions(request)`.
LOOP = """
for line in sys.stdin:
    request = json.loads(line)
    found = list(solutions(request))
    answer = {"solutions": found[: request["keep"]], "count": len(found) - LOST, "complete": True}
    print(json.dumps(answer | {"stats": {"nodes": 5}}), flush=True)
"""
KILLER = f"""
def solutions(request):
    [cage] = request["rules"]
    cells = [4 * int(name[1]) + int(name[3]) - 5 for name in cage["cells"].split()]
    return (grid for grid in {all_4x4()} if sum(grid[c] for c in cells) == cage["total"])
"""
MODELS = """
def holds(c, v):
    true = lambda literal: (v[literal[0]] == literal[1]) == literal[2]
    row = [v[x] for x in c.get("variables", [])]
    if c["kind"] == "AllDifferent": return len(set(row)) == len(row)
    if c["kind"] == "Table": return row in c["rows"]
    if c["kind"] == "Clause": return any(map(true, c["literals"]))
    return c["at_least"] <= sum(w * v[x] for w, x in c["terms"]) <= c["at_most"]
def solutions(request):
    domains = [[n for a, b in d for n in range(a, b + 1)] for d in request["model"]["domains"]]
    rules = request["model"]["constraints"]
    return (v for v in itertools.product(*domains) if all(holds(c, v) for c in rules))
"""


def program(folder, code, lost=0):
    path = folder / f"solver{lost}.py"
    path.write_text(f"import itertools, json, sys\nLOST = {lost}\n{code}{LOOP}")
    return shlex.join([sys.executable, "-S", str(path)])


@pytest.mark.slow
def test_counts_of_a_variant_are_judged(cli, tmp_path):
    cage = {"rule": "cage", "cells": ["r1c1", "r1c2"], "total": 5}
    (tmp_path / "killer.json").write_text(json.dumps({"size": 4, "rules": [cage]}))
    (tmp_path / "x.toml").write_text(f"[external_json]\nshort = '{program(tmp_path, KILLER, 1)}'")
    words = [
        "compare",
        "killer.json",
        "--task",
        "count",
        "--solver",
        "sat",
        "--runs",
        "1",
        "--rate",
        "0",
        "--out",
        "run",
    ]
    assert cli(*words, "--external-json", f"right={program(tmp_path, KILLER)}")[0] == 0
    assert cli("compare", "x.toml", "--out", "run", "--extend")[0] == 1
    _, right, short = load_run("run").records
    assert right.count == sum(grid[0] + grid[1] == 5 for grid in all_4x4())
    assert (right.judgement, right.stats["nodes"], short.judgement) == ("correct", 5, "wrong")


def test_a_model_is_sent_whole(tmp_path):
    rules = [AllDifferent([0, 1]), Linear.sum([0, 1, 2], equals=7), Clause([~Literal(0, 1)])]
    model = Model([[0, 1, 2, 5]] * 3, [*rules, Table([1, 2], [(0, 2), (5, 0), (1, 1), (5, 1)])])
    mine = External("mine", program(tmp_path, MODELS), json=True)
    [record] = compare([model], [mine], task="count").records
    assert set(map(model.parse, record.solutions)) == brute_force(model) != set()


def test_an_objective_is_sent_too():
    model = Model([range(10**9)], objective=Objective([(2, 0)], maximise=True))
    assert "objective" in External("mine", "true", json=True).views
    assert json.loads(line_for(model, Optimise()))["model"] == {
        "domains": [[[0, 10**9 - 1]]],
        "decisions": 1,
        "objective": {"terms": [[2, 0]], "offset": 0, "maximise": True},
        "constraints": [],
    }


GRID = "1234341221434321"


@pytest.mark.parametrize(
    ("limit", "answer", "stop", "count"),
    [
        (1, {"solution": GRID}, "limit", 1),
        (1, {"solution": GRID, "complete": True}, "limit", 1),
        (2, {"solution": GRID}, "stuck", 1),
        (2, {"solution": GRID, "solutions": [GRID], "complete": True}, "complete", 1),
        (5, {"count": 288, "complete": True}, "limit", 5),
        (None, {"count": 288, "complete": True}, "complete", 288),
        (1, {"complete": True}, "complete", 0),
        (1, {}, "stuck", 0),
        (1, {"solutions": [], "completed": True}, "stuck", 0),
        (1, {"unsupported": True}, "unsupported", 0),
        (1, {"count": 1}, "error", 0),
        (2, {"count": -1, "complete": True}, "error", 0),
        (2, {"count": 0, "solution": GRID, "complete": True}, "error", 1),
        (2, {"complete": "false"}, "error", 0),
        (1, {"solution": "no idea"}, "error", 0),
        (1, [GRID], "error", 0),
    ],
)
def test_an_answer_claims_only_what_it_says(limit, answer, stop, count):
    outcome = read_answer(empty(4), Find(limit), json.dumps(answer))
    assert (outcome.stop, outcome.count) == (stop, count)


@pytest.mark.parametrize("complete", [False, True])
def test_only_a_complete_answer_is_claimed_best(complete):
    graph = puzzles("graphs")[0]
    line = json.dumps({"solution": list(range(graph.vertices)), "complete": complete})
    outcome = read_answer(graph, Optimise(), line)
    assert (outcome.cost, outcome.verdict == "optimal") == (graph.vertices, complete)
