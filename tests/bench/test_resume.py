"""Runs that are cut off, on one machine or a cluster."""

import json
import os
import resource
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial

import distributed
import psutil
import pytest

from puzzlebench import bench
from puzzlebench.bench import load_run
from puzzlebench.models import InputError, read
from puzzlebench.solvers import External
from support import (
    COMMAND,
    ROOT,
    Gate,
    Scripted,
    always_impossible,
    command,
    is_running,
    json_lines,
    lookup_program,
    puzzles,
    wait_until,
)

compare = partial(bench.compare, rate=0)  # rating would start one more worker in each test

MEASURED = {"build_s", "solve_s", "cpu_s", "peak_mb", "pace_s", "stats", "host"}


def facts(folder):
    lines = json_lines((folder / "records.jsonl").read_text())
    return [{key: line[key] for key in line.keys() - MEASURED} for line in lines]


def count(folder):
    path = folder / "records.jsonl"
    return path.read_text().count("\n") if path.exists() else 0


@contextmanager
def started(*words, **options):
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


BOOK = read(["easy", "unsolvable"])


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    """It keeps a run from ending before a test has cut it off."""
    return Gate(tmp_path_factory.mktemp("gate"))


@pytest.fixture(scope="module")
def study(tmp_path_factory, gate):
    """A command line that takes a few seconds, and the records of an unbroken run of it."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "book.txt").write_text("".join(f"{entry.puzzle}\n" for entry in BOOK))
    external = lookup_program(folder, BOOK, each="time.sleep(0.03)")
    words = ["compare", folder / "book.txt", "--solver", "sat", "--solver", gate.solver]
    words += ["--external", f"x={external}", "--runs", 2, "--rate", 1, "--time-limit", 600]
    assert command(*words, "--out", folder / "whole").returncode == 0
    assert len(facts(folder / "whole")) == 240
    return words, facts(folder / "whole")


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_kill_9_at_several_points(study, gate, tmp_path, jobs):
    words = [*study[0], "--jobs", jobs, "--out", tmp_path, "--resume"]
    kept = set()
    gate.hold(BOOK[-1:])
    for point in 0, 1, 70, 150:
        with started(*COMMAND, *words) as process:
            wait_until(lambda: (tmp_path / "run.json").exists() and count(tmp_path) >= point)  # noqa: B023
            family = psutil.Process(process.pid).children(recursive=True)
        wait_until(lambda: not any(is_running(each.pid) for each in family))  # noqa: B023
        assert count(tmp_path) < 240
        if count(tmp_path):
            kept |= set((tmp_path / "records.jsonl").read_text().split("\n")[:-1])
    gate.open()
    assert command(*words).returncode == 0
    assert facts(tmp_path) == study[1]
    assert kept <= set((tmp_path / "records.jsonl").read_text().splitlines())


@pytest.mark.slow
def test_a_cut_at_any_line_or_inside_one(tmp_path):
    options = {"solvers": [Scripted("liar", always_impossible), "dlx"], "task": "unique"}
    grids = [*puzzles("4x4")[:2], "11" + "." * 14]
    compare(grids, out=tmp_path / "whole", **options)
    data = (tmp_path / "whole/records.jsonl").read_bytes()
    ends = [at + 1 for at, byte in enumerate(data) if byte == ord("\n")]
    shown = []

    def show(entry, records):
        shown.extend(records)

    for cut in 0, 9, ends[0] - 1, ends[0], ends[1] + 30, ends[4], ends[5] - 1, ends[5]:
        folder = shutil.copytree(tmp_path / "whole", tmp_path / str(cut))
        (folder / "records.jsonl").write_bytes(data[:cut])
        shown.clear()
        run = compare(grids, out=folder, resume=True, on_puzzle=show, **options)
        assert facts(folder) == facts(tmp_path / "whole")
        whole_lines = data[: data.rfind(b"\n", 0, cut) + 1]
        assert (folder / "records.jsonl").read_bytes().startswith(whole_lines)
        assert load_run(folder) == run and shown == run.records


def test_a_record_that_was_judged_alone_is_judged_again(tmp_path):
    options = {"solvers": [Scripted("liar", always_impossible), "dlx", "sat"], "task": "unique"}
    compare(puzzles("4x4")[0], out=tmp_path, **options)
    whole, alone = facts(tmp_path), json_lines((tmp_path / "records.jsonl").read_text())
    for kept in alone[:2]:
        text = json.dumps(kept | {"judgement": "unconfirmed", "message": "nobody else"}) + "\n"
        (tmp_path / "records.jsonl").write_text(text)
        compare(puzzles("4x4")[0], out=tmp_path, resume=True, **options)
        assert facts(tmp_path) == whole


@pytest.mark.parametrize("lost", [["records.jsonl"], ["records.jsonl", "puzzles.jsonl"]])
def test_a_folder_that_was_cut_off_as_it_was_made(tmp_path, lost):
    whole = compare("4x4", "dlx", out=tmp_path)
    for name in lost:
        (tmp_path / name).unlink()
    (tmp_path / ".puzzlebench-part").write_text('{"id": "')
    compare("4x4", "dlx", out=tmp_path, resume=True)
    assert load_run(tmp_path).puzzles == whole.puzzles and count(tmp_path) == 10
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("4x4 --solver a=dlx", "holds a run already"),
        ("6x6 --solver a=dlx --resume", "its puzzles are not these"),
        ("4x4 --solver a=dlx --resume --box none", "its puzzles are not these"),
        (f"4x4 {'1' * 80} --solver a=dlx --resume", "invalid rows was 0 and is now 1"),
        ("4x4 --solver a=dlx,sat --resume", "solvers was"),
        ("4x4 --solver a=sat --resume", 'a was "dlx" and is now "sat"'),
        ("4x4 --solver a=dlx --resume --time-limit 3", "time_limit was 10.0 and is now 3.0"),
        ("4x4 --solver a=dlx --resume --seed 1", "seed was 0"),
        ("4x4 --solver a=dlx --resume --task unique", "task was"),
        ("4x4 --solver a=dlx --resume --runs 2", "runs was"),
        ("4x4 --solver a=dlx --resume --permute 1", "permute was"),
    ],
)
def test_another_set_up_is_refused_and_nothing_is_touched(cli, tmp_path, words, cause):
    compare("4x4", "a=dlx", out="run")
    before = {path: path.read_bytes() for path in (tmp_path / "run").iterdir()}
    status, _, err = cli("compare", *words.split(), "--out", "run")
    assert status == 2 and cause in err
    assert before == {path: path.read_bytes() for path in (tmp_path / "run").iterdir()}


def test_the_same_command_in_another_folder_is_another_solver(tmp_path):
    compare("4x4", External("mine", "cat", folder=str(tmp_path)), out=tmp_path / "run")
    with pytest.raises(InputError, match="the folder of mine was"):
        compare("4x4", External("mine", "cat", folder="."), out=tmp_path / "run", resume=True)


def test_two_runs_cannot_share_a_folder(tmp_path):
    def intrude(entry, records):
        with pytest.raises(InputError, match="another run is writing"):
            compare("4x4", "dlx", out=tmp_path, resume=True)

    compare("4x4", "dlx", out=tmp_path, on_puzzle=intrude)
    assert count(tmp_path) == 10


def test_a_format_1_folder_with_no_hashes_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests/bench/format-1", tmp_path / "run")
    info = json.loads((folder / "run.json").read_text()) | {"versions": {}}
    (folder / "run.json").write_text(json.dumps(info))
    (folder / "records.jsonl").write_text((folder / "records.jsonl").read_text()[:-50])
    run = compare("1" + "." * 15, "deduction,sat", task="unique", out=folder, resume=True)
    assert [record.judgement for record in run.records] == ["no_answer", "correct"]


def test_a_full_disk_is_a_clear_error_and_the_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep a file that is cut short
    words = ["compare", "4x4", "--solver", "dlx", "--runs", 5, "--out", tmp_path]
    full = command(
        *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert full.returncode == 2 and "Traceback" not in full.stderr
    assert "records.jsonl: File too large; the finished records are kept" in full.stderr
    assert 0 < count(tmp_path) < 50
    assert command(*words, "--resume").returncode == 0 and len(facts(tmp_path)) == 50


@pytest.mark.slow
def test_a_cluster_of_two_with_one_killed_midway(study, gate, tmp_path):
    dask, address = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    quiet = {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    with ExitStack() as stack:
        scheduler = [*dask, "scheduler", *loopback, "--port", 0, "--scheduler-file", address]
        stack.enter_context(started(*scheduler, **quiet))
        wait_until(lambda: address.exists() and address.read_text().endswith("}"))
        url = json.loads(address.read_text())["address"]
        workers = [
            stack.enter_context(
                started(
                    *(*dask, "worker", url, *loopback, "--nthreads", 1, "--no-nanny"),
                    env=os.environ | {"PUZZLEBENCH_HOST": host},
                    **quiet,
                )
            )
            for host in ("one", "two")
        ]
        with distributed.Client(url) as client:
            client.wait_for_workers(2, 120)
        out = tmp_path / "run"
        gate.hold(BOOK[-1:])
        run = stack.enter_context(started(*COMMAND, *study[0], "--cluster", url, "--out", out))
        wait_until(lambda: count(out) and '"one"' in (out / "records.jsonl").read_text())
        workers[0].kill()
        workers[0].wait()
        assert count(out) < 240
        gate.open()
        assert run.wait(120) == 0
        wait_until(lambda: not psutil.Process(workers[1].pid).children())
    assert facts(out) == study[1] and len(load_run(out).ratings) == 1
    hosts = {(record.puzzle, record.host) for record in load_run(out).records}
    assert len(hosts) == 40 and {host for _, host in hosts} == {"one", "two"}


@pytest.mark.slow
def test_a_local_cluster_stays_on_loopback_and_ends_with_its_run(study, gate, tmp_path):
    words = [*study[0], "--cluster", "local", "--jobs", 2, "--out", tmp_path, "--resume"]
    gate.hold(BOOK[20:])
    with started(*COMMAND, *words) as process:
        wait_until(lambda: count(tmp_path))
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
        listening = [c for p in family for c in p.net_connections() if c.status == "LISTEN"]
        family += family[0].children(recursive=True)
    assert len(listening) >= 3 and {each.laddr.ip for each in listening} == {"127.0.0.1"}
    wait_until(lambda: not any(is_running(each.pid) for each in family))
    before = count(tmp_path)
    gate.hold(BOOK[-1:])
    with started(*COMMAND, *words) as process:
        wait_until(lambda: count(tmp_path) > before)
        psutil.Process(process.pid).children()[0].kill()
        gate.open()
        assert process.wait(120) == 0
    assert facts(tmp_path) == study[1]


def test_a_cluster_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[cluster\]"):
        compare("4x4", "dlx", cluster="local")


def test_a_cluster_with_another_python_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr("platform.python_version", lambda: "3.99.1")
    theirs = "{}.{}".format(*sys.version_info)
    with pytest.raises(InputError, match=f"has Python {theirs}, but this machine has 3.99; inst"):
        compare("4x4", "dlx", cluster="local", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
