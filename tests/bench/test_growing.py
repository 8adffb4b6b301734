"""Runs that are extended, joined and filtered."""

import json
import shutil
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from functools import partial

import pytest

from puzzlebench import bench
from puzzlebench.bench import load_run, report
from puzzlebench.models import InputError, read
from puzzlebench.solvers import External, Find, Outcome
from support import (
    COMMAND,
    ROOT,
    Gate,
    Scripted,
    always_unique,
    empty,
    honest,
    json_lines,
    lookup_program,
    made_up_run,
    wait_until,
)

compare = partial(bench.compare, rate=0)
MEASURED = {"build_s", "solve_s", "cpu_s", "peak_mb", "pace_s", "host"}
SMALL = [*read("4x4")[:2], *read("multiple")[:1], *read("8-puzzle")[:1]]
UNKNOWN = [replace(each, known_count=None, known_solutions=()) for each in SMALL[:3]]


def facts(folder):
    lines = json_lines((folder / "records.jsonl").read_text())
    return [{key: line[key] for key in line.keys() - MEASURED} for line in lines]


def times(run):
    return {(r.puzzle, r.solver, r.repeat, r.solve_s) for r in run.records}


def saved(folder, times, limit=10.0, first=0, host="a", pace_s=None):
    """A made-up run as a folder. Its puzzles are of no known family."""
    run = made_up_run(times, limit=limit)
    ids = {p["id"]: f"p{first + n}" for n, p in enumerate(run.puzzles)}
    lines = [p | {"id": ids[p["id"]], "family": "custom"} for p in run.puzzles]
    records = [replace(r, puzzle=ids[r.puzzle], pace_s=pace_s).to_dict() for r in run.records]
    folder.mkdir()
    (folder / "run.json").write_text(json.dumps(run.info | {"machine": {"host": host}}))
    for name, objects in ("puzzles", lines), ("records", records):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(o) + "\n" for o in objects))
    return folder


def cautions(run):
    return " ".join(json.loads(report(run, "json"))["cautions"])


def test_an_extended_run_has_the_records_of_a_fresh_one(tmp_path):
    liar, inputs = Scripted("liar", always_unique), [*UNKNOWN, SMALL[3]]
    options = {"task": "unique", "out": tmp_path / "grown"}
    first = compare(UNKNOWN[1:], [liar], **options)
    assert {r.judgement for r in first.records} == {"unconfirmed"}
    compare(inputs, [liar], extend=True, **options)
    last = compare([], [liar, "dlx"], runs=2, extend=True, **options)
    compare(inputs, [liar, "dlx"], task="unique", runs=2, out=tmp_path / "fresh")
    assert facts(tmp_path / "grown") == facts(tmp_path / "fresh")
    assert {r.judgement for r in last.records} == {"correct", "wrong", "no_answer"}
    assert times(first) < times(last)


def test_solutions_that_were_not_stored_still_refute(tmp_path):
    short = Scripted("short", lambda p, q: Outcome("complete", honest(p, Find(20)).solutions))
    options = {"task": "count", "out": tmp_path / "grown"}
    compare([empty(4)], "deduction:guess=true", **options)
    run = compare([], [short], extend=True, **options)
    assert [(r.judgement, r.disputed) for r in run.records] == [
        ("unconfirmed", False),
        ("wrong", False),
    ]


@pytest.mark.slow
def test_the_command_takes_what_is_left_out_from_the_run(cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"{SMALL[0].puzzle}\n")
    (tmp_path / "b.txt").write_text(f"{SMALL[1].puzzle}\n")
    program = f"mine={lookup_program(tmp_path, SMALL[:2])}"
    start = "compare a.txt --solver dlx --time-limit 7 --runs 1 --rate 0 --out run --external"
    assert cli(*start.split(), program)[0] == 0
    (tmp_path / "a.txt").unlink()
    extend = "--out", "run", "--extend"
    assert cli("compare", "--solver", "backtrack", *extend)[0] == 0
    status, _, errors = cli("compare", "b.txt", *extend)
    assert status == 2 and "give the solver mine again" in errors
    assert cli("compare", "b.txt", "--external", program, *extend)[0] == 0
    run = load_run("run")
    assert run.info["options"]["solvers"] == ["dlx", "mine", "backtrack"]
    assert [r.judgement for r in run.records] == ["correct"] * 6
    for words, message in [
        ("--time-limit 3", "time_limit was 7.0 and is now 3.0"),
        ("--task unique", "task was"),
        ("--solver dlx=sat", 'dlx was "dlx" and is now "sat"'),
        ("--out nowhere", "not a run folder"),
    ]:
        status, _, errors = cli("compare", "--extend", "--out", "run", *words.split())
        assert status == 2 and message in errors
    assert load_run("run").records == run.records


@pytest.mark.slow
def test_an_extension_that_is_killed_is_finished_by_the_same_command(cli, tmp_path):
    entries = read("4x4")[:6]
    (tmp_path / "few.txt").write_text("".join(f"{e.puzzle}\n" for e in entries[:3]))
    (tmp_path / "all.txt").write_text("".join(f"{e.puzzle}\n" for e in entries))
    gate, program = Gate(tmp_path), "mine=" + lookup_program(tmp_path, entries)
    common = ["--solver", "dlx", "--time-limit", "60", "--runs", "1", "--rate", "0"]
    cli("compare", "few.txt", *common, "--out", "grown")
    whole = ["compare", "all.txt", *common, "--solver", gate.solver, "--external", program]
    gate.hold(entries[4:])
    with subprocess.Popen([*COMMAND, *whole, "--out", "grown", "--extend"]) as process:
        wait_until(lambda: "mine" in (tmp_path / "grown/records.jsonl").read_text())
        process.kill()
    assert process.returncode == -signal.SIGKILL and len(load_run("grown").records) < 18
    gate.open()
    assert cli(*whole, "--out", "grown", "--extend")[0] == cli(*whole, "--out", "fresh")[0] == 0
    grown, fresh = ([r | {"stats": 0} for r in facts(tmp_path / n)] for n in ("grown", "fresh"))
    assert grown == fresh


def test_a_crash_between_the_two_files_loses_nothing(tmp_path):
    run = compare(SMALL[:1], "dlx", out=tmp_path)
    kept = {name: (tmp_path / name).read_bytes() for name in ("run.json", "records.jsonl")}
    compare(SMALL[1:2], out=tmp_path, extend=True)
    for name, data in kept.items():
        (tmp_path / name).write_bytes(data)
    assert load_run(tmp_path).records == run.records
    assert len(compare(SMALL[1:2], out=tmp_path, extend=True).records) == 2


def test_a_released_run_can_be_extended(cli, tmp_path):
    shutil.copytree(ROOT / "tests/bench/format-1", tmp_path / "run")
    before = load_run("run")
    # Its engines may have been of other versions, which is refused.
    (tmp_path / "run/run.json").write_text(json.dumps(before.info | {"versions": {}}))
    assert cli("compare", "--extend", "--out", "run", "--solver", "dlx")[0] == 0
    assert times(before) < times(load_run("run"))


def test_a_solver_added_on_another_machine_is_cautioned(tmp_path, monkeypatch):
    compare(SMALL[:1], "dlx", out=tmp_path)
    monkeypatch.setenv("PUZZLEBENCH_HOST", "elsewhere")
    run = compare([], "backtrack", out=tmp_path, extend=True)
    assert "different machines, so perhaps not comparable with the rest: backtrack" in cautions(run)


@pytest.mark.parametrize(("pace_s", "is_named"), [(1e-5, True), (3e-5, False)])
def test_a_lead_that_the_machines_speed_explains_is_withheld(tmp_path, pace_s, is_named):
    one = saved(tmp_path / "one", {"a": [1.0] * 20}, pace_s=1e-5)
    other = saved(tmp_path / "other", {"b": [2.0] * 20}, pace_s=pace_s)
    finding = json.loads(report(load_run(one, other), "json"))["finding"]
    assert finding.startswith("a is fastest" if is_named else "No winner is named")


def test_finished_runs_of_other_families_join_as_finished(tmp_path):
    compare(SMALL[:1], "dlx", out=tmp_path / "a")
    compare(SMALL[-1:], "idastar", out=tmp_path / "b")
    run = load_run(tmp_path / "a", tmp_path / "b")
    assert json.loads(report(run, "json"))["finished"] and "unfinished" not in repr(run)
    (tmp_path / "b/records.jsonl").write_text("")
    assert not json.loads(report(load_run(tmp_path / "a", tmp_path / "b"), "json"))["finished"]


def test_a_run_of_a_bundled_suite_resumes_by_its_folder_alone(cli, tmp_path):
    compare("4x4", "dlx,backtrack", runs=2, time_limit=7, out=(folder := tmp_path / "run"))
    whole, records = facts(folder), folder / "records.jsonl"
    records.write_text("".join(records.read_text().splitlines(keepends=True)[:5]))
    assert cli("compare", "--resume", "--out", folder)[0] == 0
    assert facts(folder) == whole


def test_entries_that_wait_on_disk_give_the_same_run(tmp_path, monkeypatch):
    monkeypatch.setattr("puzzlebench.bench.storage.spill._ROWS_IN_MEMORY", 1)
    seen = []
    compare(UNKNOWN, "sat", out=tmp_path / "a", compact=True, on_puzzle=lambda e, _: seen.append(e))
    compare(UNKNOWN, "sat", out=tmp_path / "b")
    assert seen == UNKNOWN and facts(tmp_path / "a") == facts(tmp_path / "b")


@pytest.mark.slow
def test_a_long_run_is_streamed_and_made_in_parts_with_the_same_result(tmp_path, monkeypatch):
    lines = [json.dumps(e.puzzle.to_dict() | {"parameters": {"n": 1}}) for e in read("easy")] * 11
    lines.insert(215, '{"puzzle": "123"}')
    (path := tmp_path / "list.jsonl").write_text("\n".join(lines))
    whole = compare(path, "dlx", rate=1, jobs=2, warmup=1, out=tmp_path / "a")
    for name, value in {
        "models.formats.inputs._STREAMED": 1,
        "models.formats.inputs._parse": None,
        "models.formats.long_list._ENTRY_BLOCK": 5000,
        "bench.storage.spill._ROWS_IN_MEMORY": 3,
        "bench.storage.spill._MOST_SHAPES": 2,
        "bench.storage.run._LONG": 1,
        "bench.running.compare._ATTEMPTS_AT_ONCE": 50,
        "bench.running.rating_sample._BATCH": 5,
    }.items():
        monkeypatch.setattr(f"puzzlebench.{name}", value)
    long = compare(path, "dlx", rate=1, jobs=2, warmup=1, out=tmp_path / "b", compact=True)
    assert long.puzzles == whole.puzzles and long.ratings.keys() == whole.ratings.keys()
    assert all(long.info[key] == whole.info[key] != [] for key in ("inputs", "invalid"))
    assert [(r.puzzle, r.solutions, r.judgement) for r in long.records] == [
        (r.puzzle, r.solutions, r.judgement) for r in whole.records
    ]
    assert long.records == load_run(tmp_path / "b").records


@pytest.mark.slow
def test_a_long_run_loads_no_compiler():
    code = (
        "import sys, puzzlebench.bench as b; b.storage.run._LONG = 1;"
        "run = b.compare('hard', 'fast', rate=1);"
        "sys.exit('llvmlite' in sys.modules or any(r.judgement != 'correct' for r in run.records))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_the_command_extends_a_run_whose_old_answers_it_then_confirms(cli, tmp_path):
    compare(UNKNOWN, "dlx", task="unique", out=(folder := tmp_path / "run"))
    assert "unconfirmed" in {record.judgement for record in load_run(folder).records}
    status, out, _ = cli("compare", "--extend", "--out", folder, "--solver", "sat", "--json")
    compare(UNKNOWN, "dlx,sat", task="unique", out=tmp_path / "fresh")
    assert status == 0 and len(json_lines(out)) == len(UNKNOWN)
    assert facts(folder) == facts(tmp_path / "fresh")


def test_joined_runs_are_judged_together(tmp_path):
    liar = Scripted("liar", always_unique)
    for name, solvers in ("a", [liar]), ("b", ["dlx"]), ("both", [liar, "dlx"]):
        compare(UNKNOWN, solvers, task="unique", out=tmp_path / name)
    assert load_run(tmp_path / "a").ok
    joined, fresh = load_run(tmp_path / "a", tmp_path / "b"), load_run(tmp_path / "both")
    assert [r.judgement for r in joined.records] == [r.judgement for r in fresh.records]
    assert not joined.ok
    only = load_run(tmp_path / "a", tmp_path / "b", solvers=["liar"], suites=["multiple"])
    assert [r.judgement for r in only.records] == ["wrong"]


def test_runs_of_two_families_are_each_ranked(tmp_path):
    compare(SMALL[:1], "dlx", out=tmp_path / "a")
    compare(SMALL[3:], "astar", out=tmp_path / "b")
    run = load_run(tmp_path / "a", tmp_path / "b")
    ranking = json.loads(report(run, "json", table="ranking"))
    assert [(each["solver"], each["solved"]) for each in ranking] == [("dlx", 1), ("astar", 1)]
    assert "unfinished" not in cautions(run)
    for kind in "text", "md", "latex", "csv", "html":
        assert "astar" in report(run, kind)


def test_joined_runs_are_held_to_the_same_limits(tmp_path):
    a = saved(tmp_path / "a", {"x": [0.5, "timeout"]}, limit=1.0, pace_s=1.0)
    results = {"y": [[0.6, 0.6], [5.0, 5.0]], "z": [[0.1, "wrong"], [0.1, 0.1]]}
    run = load_run(a, saved(tmp_path / "b", results, host="b", pace_s=2.0))
    ranking = {each["solver"]: each for each in json.loads(report(run, "json", table="ranking"))}
    assert [(ranking[n]["rank"], ranking[n]["solved"]) for n in "xy"] == [(1, 1), (2, 1)]
    assert ranking["z"]["wrong"] == 1
    for words in "different machines", "time limits: 1 s in", "of repeats", "2.00× as slow for y":
        assert words in cautions(run)


def test_a_name_is_one_solver_only_on_other_puzzles(tmp_path):
    a, b = (saved(tmp_path / name, {"x": [1.0]}) for name in "ab")
    assert load_run(a, b).info["options"]["solvers"] == ["x@a", "x@b"]
    run = load_run(a, saved(tmp_path / "c", {"x": [1.0]}, first=1))
    assert (run.info["options"]["solvers"], len(run.records)) == (["x"], 2)
    assert "different" not in cautions(run)
    paced = [saved(tmp_path / "p", {"x": [1.0]}, pace_s=1.0)]
    paced += [saved(tmp_path / "q", {"x": [1.0], "y": [1.0]}, first=1, pace_s=3.0)]
    assert "as slow for" not in cautions(load_run(*paced))
    wider = load_run(a, saved(tmp_path / "d", {"y": [1.0, 1.0]}))
    assert "Not every solver tried 1 of the 2 puzzles" in cautions(wider)


def test_claims_about_a_puzzle_that_cannot_be_rebuilt_are_still_compared(tmp_path):
    a, b = saved(tmp_path / "a", {"x": [1.0]}), saved(tmp_path / "b", {"y": [1.0]})
    [line] = json_lines((b / "records.jsonl").read_text())
    none = {"stop": "complete", "verdict": "none", "count": 0, "solutions": []}
    (b / "records.jsonl").write_text(json.dumps(line | none) + "\n")
    assert all(record.disputed for record in load_run(a, b).records)


def test_what_cannot_be_joined_or_selected_is_refused(cli, tmp_path):
    a = saved(tmp_path / "a", {"x": [1.0]})
    compare(SMALL[:1], [External("e", "true")], task="unique", out=tmp_path / "b")
    with pytest.raises(InputError, match="different questions: task is solve in"):
        load_run(a, tmp_path / "b")
    assert "named twice" in cli("report", "a", "./a")[2]
    assert "no solver 'y'; it has x" in cli("report", "a", "--solver", "x,y")[2]
    saved(tmp_path / "c", {"y": [1.0]}, host="c")
    assert "different machines" in cli("report", "a", "c", "--format", "csv")[2]
    saved(tmp_path / "d", {"x": [1.0], "liar": ["wrong"]})
    assert "1 wrong answer" in cli("report", "d", "--by", "suite", "--format", "md")[2]


def test_a_compact_run_gives_the_same_reports(tmp_path, monkeypatch):
    monkeypatch.setattr("puzzlebench.bench.storage.spill._IN_MEMORY", 100)
    solvers = [Scripted("liar", always_unique), "sat:amo=ladder:simplify=true|false"]
    made = compare(SMALL[1:], solvers, task="unique", permute=2, out=tmp_path, compact=True)
    plain, compact = load_run(tmp_path), load_run(tmp_path, compact=True)
    assert plain.records == compact.records == made.records
    assert plain.puzzles == compact.puzzles == made.puzzles
    for kind in "text", "csv", "json":
        assert report(compact, kind) == report(plain, kind)


def test_a_compact_run_holds_little_for_each_record(tmp_path, monkeypatch):
    monkeypatch.setattr("puzzlebench.bench.storage.spill._IN_MEMORY", 100)
    folder = saved(tmp_path / "run", {name: [0.5] * 500 for name in "abcd"})
    # What is paid once stays out of it: imports, and the growth of Python's table of names.
    first = load_run(folder, compact=True)
    tracemalloc.start()
    try:
        run = load_run(folder, compact=True)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert run == first and held / len(run.records) < 100
