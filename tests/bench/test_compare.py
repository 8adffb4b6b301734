import hashlib
import json
import math
import shutil
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from puzzlebench import bench
from puzzlebench.bench import load_run, table
from puzzlebench.models import InputError, Sudoku, read
from support import (
    ROOT,
    Scripted,
    all_4x4,
    always_impossible,
    always_unique,
    changes_a_given,
    honest,
    invalid_grid,
    json_lines,
    puzzles,
    shared,
    wait_until,
)

compare = partial(bench.compare, rate=0)  # rating would start one more worker in each test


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
    assert "liar is not ranked" in report and "sat, the only solver that is ranked" in report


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
    assert r"\x1b[2J 1 1 1 1 2.50 ms 4.00 ms 17.5 s 64.0 s" in map(" ".join, rows)


def test_solvers_take_turns_in_a_seeded_order(tmp_path):
    def order(seed):
        log = tmp_path / "log"
        log.write_text("")

        def noting(name):
            def script(puzzle, query):
                with log.open("a") as file:
                    file.write(name)
                return honest(puzzle, query)

            return Scripted(name, script)

        compare("4x4", map(noting, "abc"), seed=seed, runs=2, warmup=1)
        return [log.read_text()[at : at + 3] for at in range(0, len(log.read_text()), 3)]

    rounds = order(1)
    assert len(rounds) == 30 and {"".join(sorted(each)) for each in rounds} == {"abc"}
    assert len(set(rounds)) == 6 and rounds == order(1) != order(2)


def test_a_slow_puzzle_does_not_hold_back_the_records_of_later_ones(tmp_path):
    first, records = puzzles("4x4")[0], tmp_path / "records.jsonl"

    def script(puzzle, query):
        if puzzle == first:
            wait_until(lambda: records.read_text().count("\n") == 9)
        return honest(puzzle, query)

    run = compare("4x4", Scripted("s", script), jobs=2, time_limit=60, out=tmp_path)
    assert [(r.puzzle, r.judgement) for r in run.records] == [
        (p["id"], "correct") for p in run.puzzles
    ]
    assert load_run(tmp_path) == run


@pytest.mark.parametrize("suite", ["multiple", "6x6", "unsolvable"])
def test_permuted_copies_keep_their_counts_and_follow_the_seed(suite):
    entries = read(suite)[:3]
    run = compare(entries, "dlx", task="count", permute=4)
    assert [r.count for r in run.records] == [e.known_count for e in entries for _ in range(4)]
    assert {r.judgement for r in run.records} == {"correct"}
    assert [p["copy"] for p in run.puzzles] == [1, 2, 3, 4] * 3
    assert len({p["original"] for p in run.puzzles}) == 3
    grids = [p["puzzle"] for p in run.puzzles]
    assert len({*grids, *(str(e.puzzle) for e in entries)}) == 15
    for line in run.puzzles:
        [puzzle] = puzzles(line["puzzle"])
        assert all(puzzle.check(puzzle.parse(known)) for known in line["known_solutions"])
    again, other = (compare(entries, "dlx", permute=4, seed=seed) for seed in (0, 1))
    assert grids == [p["puzzle"] for p in again.puzzles] != [p["puzzle"] for p in other.puzzles]


def test_permuting_reaches_the_whole_symmetry_group():
    # The 288 grids fall into two classes, of 96 and 192; the 576 Latin squares into 144 and 432.
    for box, sizes in ("auto", {96, 192}), (None, {144, 432}):
        random = Random(0)
        grids = all_4x4(boxes=bool(box))[:4]
        orbits = [{Sudoku(g, box).isomorph(random)[0].givens for _ in range(4000)} for g in grids]
        assert set(map(len, orbits)) == sizes
        assert set.union(*orbits) == set(all_4x4(boxes=bool(box)))


def test_the_inputs_hashes_are_recorded(tmp_path):
    (tmp_path / "book.txt").write_bytes(b"1...............\n")
    [found] = compare(tmp_path / "book.txt", "dlx").info["inputs"]
    assert found["name"] == str(tmp_path / "book.txt")
    assert found["sha256"] == hashlib.sha256(b"1...............\n").hexdigest()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return compare("4x4", "dlx", out=tmp_path_factory.mktemp("run"))


def test_unknown_keys_and_all_that_json_dumps_writes_are_read(saved, tmp_path):
    odd = {"stats": {"a": math.inf, "\udc80": [None]}, "message": "\udc80", "count": 10**30}
    info, line = saved.info | {"later": [1]}, saved.puzzles[0] | {"name": "\udc80", "later": {}}
    (tmp_path / "run.json").write_text(json.dumps(info))
    (tmp_path / "puzzles.jsonl").write_text(json.dumps(line))
    record = saved.records[0].to_dict() | odd
    (tmp_path / "records.jsonl").write_text(json.dumps(record | {"later": 1}))
    run = load_run(tmp_path)
    assert (run.info, run.puzzles, run.records[0].to_dict()) == (info, [line], record)
    del record["cpu_s"]
    (tmp_path / "records.jsonl").write_text(json.dumps(record))
    with pytest.raises(InputError, match=r"records\.jsonl:1: damaged \(.*missing.*cpu_s"):
        load_run(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [
        {"solve_s": "1"},
        {"solve_s": -1},
        {"solve_s": float("nan")},
        {"cpu_s": float("inf")},
        {"count": True},
        {"solutions": [1]},
        {"solver": "x"},
        {"repeat": 1},
        {"stop": "x"},
        {"disputed": "no"},
        {"pace_s": []},
    ],
)
def test_a_damaged_record_is_named(saved, tmp_path, damage):
    shutil.copytree(saved.folder, tmp_path, dirs_exist_ok=True)
    lines = json_lines((tmp_path / "records.jsonl").read_text())
    lines[2] |= damage
    (tmp_path / "records.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    with pytest.raises(InputError, match=rf"records\.jsonl:3: damaged \(.*{next(iter(damage))}"):
        load_run(tmp_path)


@pytest.mark.parametrize("key", ["options", "definitions", "inputs", "invalid", "resumed"])
def test_a_damaged_run_json_is_named(saved, tmp_path, key):
    (tmp_path / "run.json").write_text(json.dumps(saved.info | {key: [1]}))
    with pytest.raises(
        InputError, match=rf"run\.json: damaged \({key}(\[0\])?: expected `object`, got"
    ):
        load_run(tmp_path)


@pytest.mark.slow
def test_top95_is_proved():
    solvers = "cpsat,sat,deduction:guess=true"
    run = compare(shared("data/sudoku/top95.txt"), solvers, task="unique", time_limit=60)
    assert [(r.verdict, r.judgement) for r in run.records] == [("unique", "correct")] * 285
