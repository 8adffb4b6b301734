"""Races and saved runs, through the server's routes."""

import json
import os
import shutil
from dataclasses import replace

import psutil
import pytest
from racing import ENDLESS, SMALL, next_race, raced, racing, until

from puzzlebench.bench import load_run, report
from puzzlebench.models import read
from puzzlebench.solvers import Judgement, Stop, Verdict, get_solver
from puzzlebench.web.race.comparison import verdict_of
from puzzlebench.web.race.saved_runs import id_of


def folder_of(server, run):
    [folder] = [each for each in server.results.iterdir() if id_of(each) == run]
    return folder


def listed(server):
    return {run["name"]: run for run in server.request("/api/race/runs")[1]["runs"]}


def solver_processes(server):
    return [each for w in psutil.Process(server.process.pid).children() for each in w.children()]


@pytest.mark.parametrize(
    "suite, task, takers, refuser",
    [
        ("4x4", "solve", {"dlx", "sat"}, "fast"),
        ("8-puzzle", "optimise", {"idastar", "sat"}, "dlx"),
        ("endgames", "optimise", {"minimax", "alphabeta"}, "sat"),
        ("graphs", "optimise", {"colouring", "cpsat"}, "idastar"),
    ],
)
def test_each_family_is_told_which_backends_apply(server, suite, task, takers, refuser):
    assert suite in [each["name"] for each in server.request("/api/race/suites")[1]["suites"]]
    _, answer = server.request("/api/race/entrants", {"suite": suite})
    refusals = {each["name"]: each["refusal"] for each in answer["backends"]}
    assert answer["task"] == task and refusals[refuser]
    assert {refusals[name] for name in takers} == {None}
    for each in answer["backends"]:
        assert each["description"] == type(get_solver(each["name"])).__doc__.splitlines()[0]


@pytest.mark.slow
def test_a_race_tells_of_each_attempt_and_saves_a_run(server):
    *events, judged, ended = raced(server)
    assert [each["event"] for each in events] == ["planned", *["started", "stopped"] * 2]
    assert (judged["verdict"], judged["standing"]) == ("unique", "confirmed")
    assert ended["finished"] and ended["correctness"] == "No wrong answer in 2 attempts."
    records = load_run(folder_of(server, ended["run"])).records
    assert [each.judgement for each in records] == ["correct", "correct"]


def test_a_time_out_is_unknown(server):
    *_, judged, ended = raced(server, text=ENDLESS, solvers=["backtrack"], time_limit=0.005)
    assert (judged["verdict"], judged["attempts"][0]["result"]) == ("unknown", "timeout")
    assert ended["ranking"] == [{"solver": "backtrack", "rank": None}]


@pytest.mark.slow
def test_cancelling_ends_the_work_and_keeps_what_was_finished(server):
    with racing(server, text=ENDLESS) as socket:
        until(socket, event="started", solver="backtrack")
        assert "busy" in raced(server)[-1]["error"]
        assert solver_processes(server)
        socket.send("cancel")
        *_, judged, ended = until(socket, event="ended")
    assert solver_processes(server) == []
    assert (judged["verdict"], ended["finished"]) == ("no solution (unconfirmed)", False)
    folder = folder_of(server, ended["run"])
    assert [each.solver for each in load_run(folder).records] == ["dlx"]
    assert listed(server)[folder.name]["finished"] is False
    _, html = server.request(f"/api/race/runs/{ended['run']}/report")
    assert "The run is unfinished" in html and html == report(load_run(folder), "html")


def test_a_race_that_is_cancelled_before_any_answer_saves_nothing(server, saved):
    before = set(server.results.iterdir())
    with racing(server, text=ENDLESS, solvers=["backtrack"]) as socket:
        until(socket, event="started")
        socket.send("cancel")
        assert until(socket, event="ended")[-1]["run"] is None
    assert set(server.results.iterdir()) == before


def test_a_cancelled_race_counts_what_its_report_counts(server):
    with racing(server, text=f"{SMALL}\nslitherlink 1 2 / 3 3\n{ENDLESS}") as socket:
        events = until(socket, event="started", solver="backtrack", puzzle=2)
        socket.send("cancel")
        *events, ended = events + until(socket, event="ended")
    judged = {each["puzzle"]: each["attempts"] for each in events if each["event"] == "judged"}
    assert sum(map(len, judged.values())) == len(load_run(folder_of(server, ended["run"])).records)
    assert (ended["compared"], ended["solved"]) == (2, {"backtrack": 2, "dlx": 1})
    assert ended["tried"] == ended["solved"]  # dlx takes no Slitherlink


def test_bad_rows_are_all_named_and_the_others_race_whatever_their_family(server):
    text = f"{SMALL[1:]}x\n{SMALL}\nslitherlink 1 2 / 3 q\nslitherlink 1 2 / 3 3"
    planned, *events, ended = raced(server, text=text, solvers=["sat"])
    assert [row.split(": ")[0] for row in planned["invalid"]] == ["pasted:1", "pasted:3"]
    assert [each["source"] for each in planned["puzzles"]] == ["pasted:2", "pasted:4"]
    assert [each["puzzle"] for each in events if each["event"] == "judged"] == [0, 1]
    assert {each["puzzle"] for each in events} == {0, 1} and ended["finished"]
    assert listed(server)[folder_of(server, ended["run"]).name]["faults"] == ["2 invalid rows"]
    assert "2 rows of the input could not be read." in ended["cautions"]


def test_no_solver_is_ranked_where_no_winner_is_named(disputed):
    assert disputed["finding"].startswith("No winner is named")
    assert (disputed["winner"], {each["rank"] for each in disputed["ranking"]}) == (None, {None})


def test_leaving_ends_the_work_and_frees_the_server(server):
    with racing(server, text=ENDLESS) as socket:
        until(socket, event="started", solver="backtrack")
    assert next_race(server)["finished"] and solver_processes(server) == []


@pytest.mark.parametrize(
    "change",
    [
        *({"solvers": [name]} for name in ["os:system", "dimacs:program=true", "minizinc"]),
        *({"solvers": each} for each in [["sat:threads=9"], ["dlx,sat"], [["dlx"]], [], "dlx"]),
        *({"time_limit": each} for each in [0, 61, float("nan"), None]),
        *({"task": each} for each in ["optimise", "rate", []]),
        {"suite": "../results", "text": None},
        {"suite": "4x4"},
    ],
)
def test_an_order_outside_the_lists_is_refused(server, change):
    [ended] = raced(server, **change)
    assert next(iter(change)) in ended["error"] and ended["run"] is None


def test_text_is_never_taken_for_a_path_or_a_suite(server):
    (server.folder / "book.txt").write_text(SMALL)
    for text in str(server.folder / "book.txt"), "book.txt", "easy", "-":
        status, answer = server.request("/api/race/entrants", {"text": text})
        assert status == 200 and answer["error"].startswith("pasted")
        assert raced(server, text=text)[-1]["error"] == answer["error"]


def test_too_many_puzzles_are_refused(server):
    assert "100 puzzles at most" in raced(server, text=f"{SMALL}\n" * 101)[-1]["error"]


def test_a_verdict_claims_only_what_was_judged(saved):
    [entry], [record] = read(SMALL), saved.records
    right = replace(record, judgement=Judgement.CORRECT)
    wrong = replace(record, judgement=Judgement.WRONG, count=0, verdict=Verdict.NONE)
    late = replace(wrong, judgement=Judgement.NO_ANSWER, stop=Stop.TIMEOUT)
    for task, records, verdict in [
        ("solve", [right], "solved"),
        ("count", [right], "solutions: 1"),
        ("unique", [record], "unique (unconfirmed)"),
        ("unique", [wrong, late, right], "unique"),
        ("unique", [wrong, late], "unknown"),
        ("unique", [right, replace(record, disputed=True)], "disputed"),
    ]:
        assert verdict_of(entry.puzzle, task, records)["verdict"] == verdict


def test_only_an_id_from_the_listing_opens_a_run(server, saved):
    assert listed(server)["by-hand"]["puzzles"] == 1
    outside = shutil.copytree(saved.folder, server.folder / "outside")
    (server.results / "link").symlink_to(outside)
    assert "link" not in listed(server)
    for run in "by-hand", "..", "../outside", "..%2Foutside", id_of(server.results / "link"):
        assert server.request(f"/api/race/runs/{run}/report")[0] == 404


@pytest.mark.parametrize(
    "name, spoil, error",
    [
        ("torn", lambda path, _: path.write_text("[]\n"), "torn/records.jsonl:1: damaged"),
        ("linked", lambda path, other: path.symlink_to(other), "links are not followed"),
        ("piped", lambda path, _: os.mkfifo(path), "not a regular file"),
    ],
)
def test_a_damaged_run_is_listed_and_refused_with_its_error(server, saved, name, spoil, error):
    records = shutil.copytree(saved.folder, server.results / name) / "records.jsonl"
    spoil(records, records.rename(server.folder / f"{name}.jsonl"))
    run = listed(server)[name]
    status, text = server.request(f"/api/race/runs/{run['id']}/report")
    assert status == 400 and error in text and error in run["error"]


def test_opening_a_run_runs_nothing_that_it_names(server, saved):
    folder, trace = shutil.copytree(saved.folder, server.results / "sly"), server.folder / "ran"
    (server.folder / "planted.py").write_text(f"open({str(trace)!r}, 'w')")
    named = {"class": "planted:Solver", "external": f"touch {trace}", "solver": "planted"}
    (folder / "run.json").write_text(json.dumps(saved.info | {"definitions": {"dlx": named}}))
    (folder / "puzzles.jsonl").write_text(json.dumps(saved.puzzles[0] | {"family": "planted"}))
    record = saved.records[0].to_dict() | {"judgement": "wrong"}
    (folder / "records.jsonl").write_text(json.dumps(record))
    run = listed(server)["sly"]
    status, text = server.request(f"/api/race/runs/{run['id']}/report")
    assert (run["ok"], status, trace.exists()) == (False, 200, False)
    assert "1 wrong answer" in text
