import json
from dataclasses import replace

import pytest

from puzzlebench.bench import compare, load_run, table
from puzzlebench.models import InputError, read
from support import (
    ROOT,
    Scripted,
    always_impossible,
    always_unique,
    changes_a_given,
    honest,
    invalid_grid,
    json_lines,
    puzzles,
    shared,
)


@pytest.mark.parametrize(
    ("script", "suite", "task", "reason"),
    [
        (invalid_grid, "easy", "solve", "is not a solution: row 1 has more than one"),
        (changes_a_given, "easy", "solve", "is not a solution: it changes the given"),
        (always_impossible, "easy", "solve", "it claims no solution"),
        (always_unique, "multiple", "unique", "it claims only one solution"),
    ],
)
def test_the_judge_catches_a_wrong_solver(script, suite, task, reason):
    # Bare puzzles, with no known answer to help.
    run = compare(puzzles(suite)[:3], [Scripted("liar", script), "sat"], task=task)
    assert [record.judgement for record in run.records] == ["wrong", "correct"] * 3
    assert all(reason in record.message for record in run.records[::2])
    assert not run.ok
    report = " ".join(table(run).split())
    assert "3 wrong answers in 6 attempts" in report and "liar on <input 1>" in report
    assert "liar" not in report.partition("by total time:")[2]


def test_a_bundled_suite_catches_a_wrong_solver_that_runs_alone():
    run = compare("multiple", Scripted("liar", always_unique), task="unique")
    assert {record.judgement for record in run.records} == {"wrong"}


def test_a_count_in_the_input_that_is_too_high_is_a_disagreement():
    run = compare(f"{puzzles('easy')[0]}:3", "sat,cpsat", task="count")
    assert [(r.judgement, r.disputed) for r in run.records] == [("unconfirmed", True)] * 2
    assert not run.ok and "the input has exactly 3" in table(run)


def test_the_run_folder(tmp_path):
    book = tmp_path / "book.txt"
    a, b = puzzles("4x4")[:2]
    book.write_text(f"{a} first\n{b}\n{str(a)[1:]}\n{a}\n")
    run = compare(book, "sat,backtrack", task="unique", runs=2, warmup=1, out=tmp_path / "run")

    info = json.loads((tmp_path / "run/run.json").read_text())
    assert info["format"] == 1 and info["options"]["runs"] == 2 and info["machine"]["cores"] >= 1
    assert [row["source"] for row in info["invalid"]] == [f"{book}:3"] and not run.ok
    stored = json_lines((tmp_path / "run/puzzles.jsonl").read_text())
    assert [(p["suite"], p["source"], p["puzzle"]) for p in stored] == [
        ("book", f"{book}:{line}", str(puzzle)) for line, puzzle in [(1, a), (2, b), (4, a)]
    ]
    records = json_lines((tmp_path / "run/records.jsonl").read_text())
    assert [(r["puzzle"], r["solver"], r["repeat"]) for r in records] == [
        (p["id"], solver, repeat)
        for p in stored
        for solver in ("sat", "backtrack")
        for repeat in (0, 1)
    ]
    assert len({p["id"] for p in stored}) == 3
    assert set(records[0]) >= {
        *("stop", "verdict", "judgement", "count", "solutions", "cost"),
        *("build_s", "solve_s", "cpu_s", "peak_mb", "stats"),
    }
    assert {(r["verdict"], r["judgement"]) for r in records} == {("unique", "correct")}
    assert load_run(tmp_path / "run") == run


def test_an_id_depends_on_the_puzzle_alone():
    grid = "1" + "." * 15
    entries = [*read(f"{grid} name"), *read(grid, box=None)]
    ids = [each["id"] for each in compare(entries, "backtrack").puzzles]
    assert ids[0] == "d4c72e39b8c6b23c" != ids[1][:16]


def test_jobs_keep_the_input_order():
    def key(run):
        return [(r.puzzle, r.solver, r.count, r.judgement) for r in run.records]

    one, three = (compare("multiple", "sat,colouring", task="count", jobs=n) for n in (1, 3))
    assert key(one) == key(three)
    assert [r.count for r in one.records[::2]] == [entry.known_count for entry in read("multiple")]


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        compare("4x4", "sat", out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_torn_last_record_is_left_out_but_damage_is_named(tmp_path):
    run = compare("4x4", "backtrack", out=tmp_path)
    path = tmp_path / "records.jsonl"
    path.write_bytes(path.read_bytes()[:-20])
    assert load_run(tmp_path).records == run.records[:-1]
    assert "unfinished" in table(load_run(tmp_path))
    path.write_bytes(path.read_bytes() + b"\n")
    with pytest.raises(InputError, match=r"records\.jsonl:10: damaged"):
        load_run(tmp_path)
    (tmp_path / "run.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="format 99"):
        load_run(tmp_path)


def test_a_format_1_folder_opens():
    run = load_run(ROOT / "tests/bench/format-1")
    assert [(r.solver, r.verdict, r.judgement) for r in run.records] == [
        ("deduction", "unknown", "no_answer"),
        ("sat", "multiple", "correct"),
    ]
    assert run.puzzles[0]["puzzle"] == "1" + "." * 15 and run.ok


def test_the_table_counts_and_keeps_timeouts_in_the_times():
    run = compare(read("4x4")[:4], Scripted("\x1b[2J", honest))
    ends = [
        ("limit", "correct"),
        ("limit", "wrong"),
        ("stuck", "no_answer"),
        ("timeout", "no_answer"),
    ]
    run.records[:] = [
        replace(
            record,
            stop=stop,
            judgement=type(record.judgement)(judged),
            build_s=n / 1e3,
            solve_s=n**3,
        )
        for n, (record, (stop, judged)) in enumerate(zip(run.records, ends, strict=True), 1)
    ]
    rows = [line.split() for line in table(run).splitlines()]
    assert ["\\x1b[2J", "1", "1", "1", "1", "2.50", "4.00", "17500", "64000"] in rows


def test_top95_is_proved():
    solvers = "cpsat,sat,deduction:guess=true"
    run = compare(shared("data/sudoku/top95.txt"), solvers, task="unique", time_limit=60)
    assert [(r.verdict, r.judgement) for r in run.records] == [("unique", "correct")] * 285
