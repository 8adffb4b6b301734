"""What a report says first: who failed, who is to blame, and the one screen."""

import json
from dataclasses import replace

import pytest

from puzzlebench.bench import compare, diff, load_run, report, table
from puzzlebench.bench.running.plan import default_solvers
from puzzlebench.models import read
from puzzlebench.solvers import Judgement, Stop
from support import made_up_run, puzzles


def figures(run):
    return json.loads(report(run, "json"))


@pytest.mark.parametrize(
    ("results", "words", "mark"),
    [
        ([1.0, 1.0], "No wrong answer in 4 attempts.", "✓"),
        (["error"] * 2, "mine failed in 2 of 2 attempts and went unchecked. Of the 2 answers", "✗"),
        (["error", 1.0], "mine failed in 1 of 2 attempts. Of the 3 answers", "✗"),
        (["unavailable"] * 2, "mine never ran (unavailable).", "✗"),
        (["unsupported"] * 2, "mine never ran (unsupported).", "!"),
        (["timeout"] * 2, "mine gave no answer to check (timeout).", "!"),
    ],
)
def test_only_solvers_that_were_checked_get_the_all_clear(results, words, mark):
    run = made_up_run({"sat": [1.0, 1.0], "mine": results})
    assert words in " ".join(table(run, full=False).split())
    assert f">{mark}</span>" in report(run, "html")


def test_a_run_of_no_attempts_gets_no_all_clear():
    run = made_up_run({"sat": [1.0]})
    run.records.clear()
    assert figures(run)["correctness"] == "No answer was checked in 0 attempts. sat never ran."
    assert "✓" not in report(run, "html") and "No answer" in table(run, full=False)


def test_the_screen_counts_the_failures_that_it_leaves_out():
    run = made_up_run({"sat": [1.0] * 6, "a": ["error"] * 6, "b": ["error"] * 2 + [1.0] * 4})
    assert "And 7 more, by a and b; see the report." in " ".join(table(run, full=False).split())


def test_an_unconfirmed_claim_of_no_solution_is_not_stated_as_a_fact():
    run = made_up_run({"mine": [1.0]})
    run.records[0] = replace(run.records[0], count=0, solutions=[])
    assert "1 has no solution" in report(run)
    run.records[0] = replace(run.records[0], judgement=Judgement.UNCONFIRMED)
    assert "has no solution" not in report(run) and "(no solution)" not in report(run, "html")


def test_an_answer_key_that_is_no_solution_is_reported():
    first, second = read("4x4")[:2]
    entries = [first, replace(second, known_solutions=first.known_solutions)]
    said = figures(compare(entries, "dlx", rate=0))["correctness"]
    assert said.endswith("The input's own solution is no solution on 1 puzzle.")


def test_a_dead_solver_fails_only_on_request(cli):
    words = "compare", "4x4", "--solver", "dlx", "--external", "mine=exit 3", "--rate", "0"
    assert (cli(*words)[0], cli(*words, "--require-answers")[0]) == (0, 1)
    old, new = made_up_run({"a": [1.0], "b": [1.0]}), made_up_run({"a": [1.0]})
    assert diff(old, new).ok and not diff(old, new, require_solvers=True).ok


def test_the_input_is_blamed_where_it_is_the_odd_one_out_or_refuted():
    one, many = puzzles("4x4")[0], "1" + "." * 15
    entries = [replace(read([one])[0], known_count=3), replace(read(many)[0], known_count=1)]
    run = compare(entries, "dlx,backtrack", task="count", rate=0)
    found = figures(run)
    assert "odd one out on 1 puzzle: dlx and backtrack agree" in found["correctness"]
    assert "refutes the input's known answer on 1 puzzle" in found["correctness"]
    assert "in dispute" not in found["correctness"] and found["ranking"][0]["solved"] == 2
    assert not run.ok and "the input gives 1 solution, but 72 were found" in table(run)
    alone = figures(compare(entries[:1], "dlx", task="count", rate=0))
    assert "in dispute" in alone["correctness"]


def optimising(costs, optimum="least"):
    """One puzzle, on which "proof" finishes and the others end with these costs."""
    run = made_up_run({"proof": [9.0]} | {name: ["timeout"] for name in costs})
    run.info["options"]["task"], run.puzzles[0]["optimum"] = "optimise", optimum
    best = {"stop": Stop.COMPLETE, "cost": -20 if optimum == "least" else 20}
    run.records[:] = [
        replace(r, cost=costs[r.solver]) if r.solver in costs else replace(r, **best)
        for r in run.records
    ]
    return run


@pytest.mark.parametrize(("optimum", "low", "high"), [("least", 3, 1.5), ("most", 1, 2.5)])
def test_borda_follows_the_minizinc_challenge(optimum, low, high):
    run = optimising({"low": -12, "high": -3, "twin": -3, "none": None}, optimum)
    scores = {row["solver"]: row["borda"] for row in figures(run)["ranking"]}
    assert scores == {"proof": 4, "low": low, "high": high, "twin": high, "none": 0}


def test_costs_sort_as_numbers_and_no_solution_is_said():
    assert '<td data-s="-20">-20</td>' in report(optimising({}), "html")
    run = optimising({})
    run.records[0] = replace(run.records[0], count=0, solutions=[], cost=None)
    assert run.records[0].judgement is Judgement.CORRECT
    assert "no solution" in report(run, table="optima") and "of which 1 has no" in table(run)


def test_what_auto_chose_is_recorded_and_shown_where_it_differs():
    run = compare([puzzles("4x4")[0], puzzles("16x16")[0]], "sat,sat:propagate=true", rate=0)
    assert ["propagate=false" in r.auto for r in run.records] == [True, False, False, False]
    note = "sat: propagate=auto chose false at size 4; true at size 16."
    assert note in figures(run)["notes"] and note in report(run, "html")


@pytest.mark.parametrize("count", [2, 40])
def test_one_screen(count):
    times = {f"s{n}": [n + 1.0, "error" if n % 2 else 1.0] for n in range(count)}
    lines = table(made_up_run(times), full=False).splitlines()
    assert len(lines) <= 28 and max(map(len, lines)) <= 80 and lines[0].startswith("s0 ")
    assert any("█" in line for line in lines) and any("Failures" in line for line in lines)


def test_what_says_nothing_is_left_out():
    run = made_up_run({"a": [1.0], "b": [2.0]})
    assert not {"wrong", "stuck", "timeout"} & {*report(run, table="ranking").split()}
    assert "Speed ratios" not in report(run) and figures(run)["ranking"][0]["timeout"] == 0


@pytest.mark.parametrize("form", ["text", "md", "latex", "html"])
def test_a_sweep_is_shown_by_what_differs(form):
    run = made_up_run({f"sat:amo=ladder:engine={name}": [1.0, 2.0] for name in "xy"})
    assert "sat:engine=x" in report(run, form) and "also has amo=ladder" in report(run, form)
    assert figures(run)["labels"]["sat:amo=ladder:engine=x"] == "sat:engine=x"


def test_fast_is_a_default_only_if_it_takes_every_puzzle():
    usual = default_solvers(puzzles(["hard", "4x4"]), {})
    assert "fast" not in usual and default_solvers(puzzles("hard"), {}) == [*usual, "fast"]
    assert default_solvers(puzzles("hard"), {"solvers": usual}) == usual


def test_one_puzzle_is_repeated_and_that_run_resumes(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("puzzlebench.bench.running.repeats._BUDGET_S", 600)
    words = "compare", str(puzzles("4x4")[0]), "--solver", "dlx,backtrack", "--rate", "0"
    assert cli(*words, "--out", "run")[0] == 0
    run = load_run(tmp_path / "run")
    assert len(run.records) == 2 * run.info["options"]["runs"] > 2
    path = tmp_path / "run/records.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert cli(*words, "--out", "run", "--resume")[0] == 0
    assert len(load_run(tmp_path / "run").records) == len(run.records)
    cli(*words, "--runs", "1", "--out", "once")
    assert len(load_run(tmp_path / "once").records) == 2
