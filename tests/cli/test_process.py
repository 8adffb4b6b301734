"""What only a real process shows."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from puzzlebench.models import read
from support import (
    COMMAND,
    PATIENT_COMMAND,
    Gate,
    command,
    empty,
    is_running,
    json_lines,
    puzzles,
    wait_until,
)

ENGINES = {"ortools", "pysat", "networkx", "numpy", "rich"}


def test_standard_input():
    done = command("verify", "-", "--json", input=f"# one\n{puzzles('easy')[0]}\n")
    [row] = json_lines(done.stdout)
    assert (done.returncode, row["source"], row["verdict"]) == (0, "<stdin>:2", "unique")
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("words", "used"),
    [
        ("--help", set()),
        ("compare --help", set()),
        ("solvers", set()),
        ("solve 4x4 --solver backtrack,deduction", set()),
        ("solve 4x4", {"pysat"}),
    ],
)
def test_no_engine_is_imported_until_it_is_used(words, used):
    done = command(*words.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.split("\n")
    }
    assert done.returncode == 0 and "argparse" in imported
    assert imported & ENGINES == used


def test_ctrl_c_keeps_the_finished_records(tmp_path):
    words = ["compare", "4x4", str(empty(25)), "--solver", "backtrack", "--time-limit", "600"]
    records = tmp_path / "records.jsonl"
    with subprocess.Popen(
        [*PATIENT_COMMAND, *words, "--out", tmp_path],
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs ignore Ctrl-C, and would hand that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: records.exists() and records.read_text().count("\n") == 10)
            workers = [child.pid for child in psutil.Process(process.pid).children()]
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and "Traceback" not in errors and str(tmp_path) in errors
    assert [record["judgement"] for record in json_lines(records.read_text())] == ["correct"] * 10
    assert workers and not any(map(is_running, workers))


def test_a_terminal_gets_a_progress_bar_and_the_results_stay_clean(tmp_path):
    entry, gate = read("4x4")[0], Gate(tmp_path)
    gate.hold([entry])
    screen, terminal = pty.openpty()
    words = ["solve", str(entry.puzzle), "--solver", gate.solver]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [*COMMAND, *words], stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as reader, suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
                if b"0/1" in shown:
                    gate.open()
        assert process.stdout.read().decode() == f"{entry.puzzle.format(*entry.known_solutions)}\n"
    assert b"0/1" in shown


@pytest.mark.parametrize(
    ("stream", "source", "status"), [(0, "-", 2), (1, "4x4", 0), (2, "4x4", 0)]
)
def test_a_closed_stream(stream, source, status):
    done = command("verify", source, preexec_fn=lambda: os.close(stream))
    assert done.returncode == status and "Traceback" not in done.stderr


def test_a_closed_pipe_is_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "solve", "4x4"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "solve", "4x4"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"No space left" in done.stderr
    assert b"Traceback" not in done.stderr
