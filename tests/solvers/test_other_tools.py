"""Exported files, read by the real programs; and the backends that run programs."""

import re
import subprocess

import networkx
import pytest
from hypothesis import given, settings

from cases import small_model
from puzzlebench.bench import compare
from puzzlebench.models import InputError, Linear, Model, Sudoku, read
from puzzlebench.solvers import Find, ask, encode
from support import all_4x4, brute_force, empty, json_lines, program, puzzles


def output_of(*words):
    return subprocess.run(
        [program(words[0]), *map(str, words[1:])], capture_output=True, text=True
    ).stdout


def by_cadical(path):
    said = output_of("cadical", path)
    true = " ".join(re.findall(r"^v (.*)", said, re.MULTILINE)).split()
    assert bool(true) != ("s UNSATISFIABLE" in said)
    meanings = re.findall(r"^c (\d+) \w+=(-?\d+)$", path.read_text(), re.MULTILINE)
    return tuple(int(value) for number, value in meanings if number in true) if true else None


def by_glpk(path):
    said = output_of("glpsol", "--lp", path, "--output", f"{path}.out")
    if "INTEGER OPTIMAL SOLUTION FOUND" not in said:
        assert re.search("NO (PRIMAL|INTEGER) FEASIBLE|NO FEASIBLE", said), said
        return None
    with open(f"{path}.out") as result:
        chosen = re.findall(r"^ *\d+ (\w+)_(\w+)\s+\* +1 ", result.read(), re.MULTILINE)
    chosen.sort(key=lambda pair: list(map(int, re.findall(r"\d+", pair[0]))))
    return tuple(int(value.replace("minus", "-")) for _, value in chosen)


@pytest.mark.parametrize("suite", ["hard", "6x6", "16x16", "unsolvable"])
def test_exports_solved_by_the_real_programs(cli, tmp_path, suite):
    entry = read(suite)[0]
    wanted = entry.known_solutions[0] if entry.known_count else None

    def exported(kind, name):
        status, out, _ = cli("encode", entry.puzzle, "--format", kind)
        assert status == 0
        (tmp_path / name).write_text(out)
        return tmp_path / name

    assert by_cadical(exported("dimacs", "a.cnf")) == wanted
    assert output_of("minizinc", exported("minizinc", "a.mzn")).splitlines()[0] == (
        entry.puzzle.format(wanted) if wanted else "=====UNSATISFIABLE====="
    )
    if suite != "16x16":
        assert by_glpk(exported("lp", "a.lp")) == wanted


def test_dimacs_has_the_usual_numbers():
    text = encode(puzzles("hard")[0], "dimacs")
    assert "\np cnf 729 " in text and "\nc 1 r1c1=1\n" in text and "\nc 83 r2c1=2\n" in text


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "solver"), [("dimacs", by_cadical), ("lp", by_glpk)])
def test_exports_of_random_models(tmp_path, kind, solver):
    program("cadical"), program("glpsol")

    @settings(max_examples=150)
    @given(small_model())
    def check(case):
        (tmp_path / "model").write_text(encode(case[0], kind))
        assert solver(tmp_path / "model") in (brute_force(case[0]) or {None})

    check()


def graph_of(puzzle):
    lines = [line.split() for line in encode(puzzle, "col").splitlines()]
    [(vertices, edges)] = [map(int, words[2:]) for words in lines if words[0] == "p"]
    graph = networkx.Graph([(int(w[1]), int(w[2])) for w in lines if w[0] == "e"])
    assert (len(graph), graph.number_of_edges()) == (vertices, edges)
    return graph


def test_the_graph_has_just_the_puzzles_solutions():
    assert graph_of(empty(9)).number_of_edges() == 810
    graph = graph_of(Sudoku([1, 0, 0, 0, 0, 0, 2] + [0] * 9))
    proper = [
        grid
        for grid in all_4x4(boxes=False)
        if all((*grid, 1, 2, 3, 4)[a - 1] != (*grid, 1, 2, 3, 4)[b - 1] for a, b in graph.edges)
    ]
    assert proper == [grid for grid in all_4x4() if (grid[0], grid[6]) == (1, 2)]
    assert graph.subgraph(range(17, 21)).number_of_edges() == 6
    with pytest.raises(InputError, match="cage"):
        encode(Model([[1, 2]], [Linear.sum([0], equals=1, label="cage")]), "col")


def test_several_puzzles_make_a_file_each(cli, tmp_path):
    status, _, err = cli("encode", "4x4", "1" * 80, "--format", "col", "--out", "graphs")
    assert status == 1 and "80 cells" in err
    assert sorted(p.name for p in (tmp_path / "graphs").iterdir()) == [
        f"{n:02}.col" for n in range(1, 11)
    ]
    assert cli("encode", "4x4", "--format", "col", "--out", "graphs")[0] == 2


def test_solvers_says_how_to_get_a_missing_program(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    reasons = {row["name"]: row["reason"] for row in json_lines(cli("solvers", "--json")[1])}
    assert (
        "apt install cadical" in reasons["dimacs"] and "apt install minizinc" in reasons["minizinc"]
    )
    assert {r.stop for r in compare("4x4", "dimacs,minizinc").records} == {"unavailable"}


@pytest.mark.parametrize(
    "says", ["echo s UNKNOWN", "echo s UNSATISFIABLE; kill -9 $$", "echo s SATISFIABLE; echo v 1"]
)
def test_a_dimacs_program_that_fails_gives_no_verdict(tmp_path, says):
    script = tmp_path / "flaky"
    trial = f'grep -q "p cnf 2 2" "$1" && exec {program("cadical")} "$1"'
    script.write_text(f"#!/bin/sh\n{trial}\n{says}\n")
    script.chmod(0o755)
    outcome = ask(f"dimacs:program={script}", empty(4), Find(2), time_limit=60).outcome
    assert (outcome.stop, outcome.verdict) == ("error", "unknown")


def test_what_is_no_solver_is_unavailable():
    program("minizinc")
    for name in "dimacs:program=true", "minizinc:solver=absent":
        assert ask(name, empty(4), Find(1), time_limit=60).outcome.stop == "unavailable"


@pytest.mark.usefixtures("no_process_is_left")
@pytest.mark.parametrize(("name", "needs"), [("dimacs", "cadical"), ("minizinc", "minizinc")])
def test_a_program_is_stopped_at_the_limit_and_its_time_is_counted(name, needs):
    program(needs)
    outcome = ask(name, empty(9), Find(None), time_limit=1).outcome
    assert outcome.stop == "timeout" and not outcome.complete
    assert ask(name, empty(4), Find(1), time_limit=60).outcome.stats["program_mb"] > 1


def test_dimacs_and_sat_share_an_encoding_so_do_not_confirm_each_other():
    program("cadical")
    run = compare(puzzles("4x4")[0], "sat,dimacs", task="unique")
    assert [record.judgement for record in run.records] == ["unconfirmed"] * 2
    assert run.info["versions"]["cadical"] != "unknown"
