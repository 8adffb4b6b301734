"""Real programs that speak the line protocol, well or badly.

These tests hold under any load. What depends on times is in test_external_timing.py.
"""

import re
import shlex
import sys

import psutil
import pytest

from puzzlebench.bench import compare, table
from puzzlebench.models import read
from puzzlebench.solvers import Budget, External, Find, ask
from support import ROOT, all_4x4, is_running, json_lines, lookup_program, program, puzzles

pytestmark = pytest.mark.usefixtures("no_process_is_left")

ENTRIES = read(["easy", "unsolvable"])[5:25]
BAD = 11
IS_BAD = f"line == {str(ENTRIES[BAD].puzzle)!r}"
STYLES = ["flush", "buffered", "at the end", "file"]
GRID = "".join(map(str, all_4x4()[0]))


def run_of(command, entries=ENTRIES, **options):
    return compare(entries, External("mine", command), rate=0, **options).records


@pytest.mark.slow
@pytest.mark.parametrize("style", [*STYLES, "one only"])
def test_a_right_program_is_correct_however_it_reads_and_prints(tmp_path, style):
    records = run_of(lookup_program(tmp_path, ENTRIES, style=style), runs=2, warmup=1)
    assert [record.judgement for record in records] == ["correct"] * 40
    assert [record.count for record in records[::2]] == [e.known_count for e in ENTRIES]
    assert all("startup_s" in record.stats and record.peak_mb > 1 for record in records)


@pytest.mark.parametrize("task", ["solve", "unique"])
def test_cat_is_wrong_and_not_ranked(cli, task):
    options = "--external", "cat=cat", "--task", task, "--rate=0"
    status, out, _ = cli("compare", "4x4", "easy", "16x16", *options)
    assert status == 1 and re.search(r"^- +cat +0 +40 ", out, re.MULTILINE)
    assert "40 wrong answers in 80 attempts: cat is not ranked." in out


@pytest.mark.slow
@pytest.mark.parametrize("style", ["flush", "at the end"])
@pytest.mark.parametrize(
    ("misdeed", "stop", "message"),
    [
        ("os.abort()", "error", "no answer"),
        ("sys.exit('bad luck')", "error", "(status 1): bad luck"),
        ("print('1234', end='', flush=True); os._exit(3)", "error", "status 3"),
        ("print('thinking')", "error", "more than a line for a puzzle ('thinking'"),
        ("[print('y') for _ in iter(int, 1)]", "error", "more than a line"),
        ("[print('y' * 999, end='') for _ in iter(int, 1)]", "error", "far more"),
        ("[print() for _ in iter(int, 1)]", "error", "far more"),
        ("return 'no idea'", "error", "it printed 'no idea', not a solution or none"),
        pytest.param(
            "hoard = b'x' * 400 * 2**20; time.sleep(100)", "memout", "", marks=pytest.mark.slow
        ),
    ],
)
def test_the_puzzle_to_blame_is_found_and_the_rest_are_kept(
    tmp_path, style, misdeed, stop, message
):
    command = lookup_program(tmp_path, ENTRIES, each=f"if {IS_BAD}: {misdeed}", style=style)
    records = run_of(command, time_limit=60, mem_limit=200)
    blamed = records.pop(BAD)
    assert (blamed.stop, blamed.judgement, blamed.verdict) == (stop, "no_answer", "unknown")
    assert message in blamed.message
    assert {record.judgement for record in records} == {"correct"}


@pytest.mark.parametrize(
    "misdeed", ["time.sleep(100)", "[print('y' * 999, file=sys.stderr) for _ in iter(int, 1)]"]
)
def test_a_program_that_hangs_is_stopped_at_the_limit(tmp_path, misdeed):
    entries = ENTRIES[BAD - 1 : BAD + 2]
    command = lookup_program(tmp_path, entries, each=f"if {IS_BAD}: {misdeed}")
    records = run_of(command, entries, time_limit=0.3)
    assert (records[1].stop, records[1].verdict) == ("timeout", "unknown")
    assert all(record.judgement == "correct" or record.stop == "timeout" for record in records)


@pytest.mark.parametrize("answer", ["line.replace('.', '1')", "'none'"])
def test_a_fault_in_the_first_answer_of_a_process_is_seen(tmp_path, answer):
    command = lookup_program(
        tmp_path, ENTRIES, first="new = [1]", each=f"if new and new.pop(): return {answer}"
    )
    assert run_of(command)[0].judgement == "wrong"


def test_the_worker_is_not_charged_to_a_small_program():
    for command in "sed 's/.*/none/'", "sleep 0.1; sed 's/.*/none/' {file}":
        assert {record.stop for record in run_of(command, ENTRIES[-2:], mem_limit=12)} == {
            "complete"
        }


def test_a_skipped_line_does_not_shift_the_answers(tmp_path):
    each = f"if {IS_BAD}: return ''"
    records = run_of(lookup_program(tmp_path, ENTRIES, each=each, style="file"))
    assert records.pop(BAD).stop == "error"
    assert {record.judgement for record in records} == {"correct"}


@pytest.mark.slow
def test_a_program_that_never_ends_is_stopped_with_all_that_it_started(tmp_path):
    pids = shlex.quote(str(tmp_path / "pids"))
    command = f"(setsid env -i sleep 100 & echo $! >> {pids}); sleep 100 & echo $! >> {pids}; wait"
    records = run_of(command, ENTRIES[:2], time_limit=0.3)
    assert [(record.stop, record.verdict) for record in records] == [("timeout", "unknown")] * 2
    assert "even on no puzzles" in records[0].message
    started = list(map(int, (tmp_path / "pids").read_text().split()))
    assert started and not any(map(is_running, started))


def test_the_memory_of_a_detached_child_counts(tmp_path):
    code = "import time; x = b'x' * 400 * 2**20; time.sleep(99)"
    hog = shlex.join([sys.executable, "-c", code, str(tmp_path)])
    [record] = run_of(
        f"(setsid env -i {hog} &); sleep 100", ENTRIES[:1], mem_limit=200, time_limit=60
    )
    assert record.stop == "memout"
    assert not any(
        str(tmp_path) in (p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"])
    )


def test_a_program_may_stay_on_after_its_last_answer(tmp_path, monkeypatch):
    monkeypatch.setattr("puzzlebench.solvers.backends.external.command._START_UP_S", (0.1, 0.1))
    monkeypatch.setattr("puzzlebench.solvers.backends.external.command._LINGER_S", 0.05)
    solver = External("mine", lookup_program(tmp_path, ENTRIES) + "; sleep 100")
    with solver.build(ENTRIES[0].puzzle) as built:
        assert built.run(Find(1), Budget(60)).solutions == ENTRIES[0].known_solutions


@pytest.mark.parametrize(
    ("limit", "line", "stop", "count"),
    [
        (1, GRID, "limit", 1),
        (1, f" {' '.join(GRID)}\r", "limit", 1),
        (1, f"2 {GRID}", "limit", 1),
        (1, "NONE", "complete", 0),
        (2, f"1 {GRID}", "complete", 1),
        (2, f"2\t{GRID}", "limit", 2),
        (2, f"288 {GRID}", "limit", 2),
        (2, "0", "complete", 0),
        (2, GRID, "error", 1),
        (2, " ".join(GRID), "error", 1),
        (2, "1", "error", 0),
        (2, f"0 {GRID}", "error", 0),
        (2, f"-1 {GRID}", "error", 0),
        (3, f"2 {GRID}", "unsupported", 0),
    ],
)
def test_what_a_line_claims(limit, line, stop, count):
    solver = External("mine", f"while read puzzle; do echo {shlex.quote(line)}; done")
    outcome = ask(solver, puzzles("." * 16)[0], Find(limit)).outcome
    assert (outcome.stop, outcome.count) == (stop, count)
    assert set(outcome.solutions) <= {all_4x4()[0]}


def test_a_large_grid_is_spaced_numbers(tmp_path):
    entries = read("16x16")[:2]
    command = lookup_program(tmp_path, entries)
    assert {r.judgement for r in run_of(f"{command} | sed 's/^/1 /'", entries, task="unique")} == {
        "correct"
    }


def test_external_programs_do_not_confirm_each_other():
    solvers = [External(name, f"sed 's/.*/none/' # {name}") for name in "ab"]
    assert {r.judgement for r in compare(puzzles("4x4"), solvers).records} == {"unconfirmed"}
    assert "unconfirmed answers can be trusted" in " ".join(
        table(compare(puzzles("4x4"), solvers[0])).split()
    )


@pytest.mark.parametrize("command", ["./absent --flag", "./absent | cat"])
def test_a_missing_program_is_named(command):
    [record] = run_of(command, ENTRIES[:1])
    assert record.stop == "unavailable" and "./absent" in record.message


@pytest.mark.slow
def test_qqwing_is_correct_by_the_commands_in_the_docs(cli):
    program("qqwing")
    manual = (ROOT / "docs/comparing.md").read_text(encoding="utf-8").replace("\\\n", "")
    commands = re.findall(r"^puzzlebench (compare .*qqwing.*)$", manual, re.MULTILINE)
    assert len(commands) == 2
    solved = read("easy")[0].puzzle.format(read("easy")[0].known_solutions[0])
    for line in commands:
        more = ["multiple", "unsolvable", "11" + "." * 79, solved, "--json", "--rate=0"]
        status, out, _ = cli(*shlex.split(line), *more)
        records = [record for row in json_lines(out) for record in row["records"]]
        assert status == 0 and {record["judgement"] for record in records} == {"correct"}
        assert sum(record["solver"] == "qqwing" for record in records) == 62
