"""Limits and crashes. Were a limit not to hold, the test would never end."""

import functools
import importlib.util
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from puzzlebench.bench import compare
from puzzlebench.models import InputError, Linear, Model
from puzzlebench.solvers import Find, Outcome, Stop, ask
from puzzlebench.solvers.runner.analysis import Analysis, Result
from puzzlebench.solvers.runner.limits import Limits, NoAnswer
from puzzlebench.solvers.runner.pickling import dumps
from puzzlebench.solvers.runner.scheduler import apply
from support import (
    ROOT,
    Scripted,
    empty,
    honest,
    is_running,
    leaves_a_child,
    puzzles,
    stuck_in_c,
    wait_until,
)

FIRST, SECOND, THIRD = puzzles("4x4")[:3]
pytestmark = pytest.mark.usefixtures("no_process_is_left")

WAITED_OUT = 4
"""A limit that a test waits for. It is long, so that a busy machine keeps a quick job within it."""


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def by_heart(*grids):
    """A script that answers at once, as it has no engine to load."""
    answers = {str(grid): honest(grid, Find(1)) for grid in grids}
    return lambda puzzle, query: answers[str(puzzle)]


def eats_memory(puzzle, query):
    hoard = b"x" * 400 * 2**20
    return stuck_in_c(hoard, query)


def spikes(puzzle, query):
    len(b"x" * 210 * 2**20)
    return honest(puzzle, query)


def child_eats_memory(puzzle, query):
    subprocess.run([sys.executable, "-c", "import time; x = b'x' * 400 * 2**20; time.sleep(60)"])


@pytest.mark.parametrize(
    ("misdeed", "limit", "stop", "message"),
    [
        slow(stuck_in_c, WAITED_OUT, "timeout", ""),
        slow(lambda *_: os.kill(os.getpid(), signal.SIGSTOP), WAITED_OUT, "timeout", ""),
        (eats_memory, 60, "memout", ""),
        (spikes, 60, "memout", ""),
        (child_eats_memory, 60, "memout", ""),
        (lambda *_: os.kill(os.getpid(), signal.SIGKILL), 60, "error", "signal 9"),
        (lambda *_: sys.exit(3), 60, "error", "status 3"),
        (lambda *_: 1 / 0, 60, "error", "ZeroDivisionError: division by zero (in <lambda>, line"),
        (lambda *_: "solved", 60, "error", "must return an Outcome"),
        (lambda *_: Outcome("limit", ["1234"]), 60, "error", "flat sequence of whole numbers"),
    ],
)
def test_a_limit_or_crash_costs_one_record(misdeed, limit, stop, message):
    right = by_heart(FIRST, THIRD)

    def script(puzzle, query):
        return (misdeed if puzzle == SECOND else right)(puzzle, query)

    run = compare(
        [FIRST, SECOND, THIRD], Scripted("s", script), time_limit=limit, mem_limit=200, rate=0
    )
    assert [record.stop for record in run.records] == ["limit", stop, "limit"]
    assert [record.judgement for record in run.records] == ["correct", "no_answer", "correct"]
    assert run.records[1].verdict == "unknown" and message in run.records[1].message


@pytest.mark.parametrize("then", [slow(stuck_in_c), honest, lambda *_: os._exit(1)])
def test_a_solvers_children_end_with_it(then, tmp_path):
    solver = Scripted("s", leaves_a_child(tmp_path / "pids", then))
    ask(solver, FIRST, Find(1), time_limit=WAITED_OUT)
    pids = list(map(int, (tmp_path / "pids").read_text().split()))
    assert wait_until(lambda: not any(map(is_running, pids)))


def test_a_detached_child_ends_when_its_solver_crashes(tmp_path):
    script = leaves_a_child(tmp_path / "pids", lambda *_: os._exit(1), start_new_session=True)
    ask(Scripted("s", script), FIRST, Find(1), time_limit=60)
    child = int((tmp_path / "pids").read_text().split()[1])
    assert wait_until(lambda: not is_running(child))


@pytest.mark.parametrize("misdeed", [slow(stuck_in_c), lambda *_: os._exit(1)])
def test_quick_attempts_go_in_batches_and_the_right_one_is_blamed(misdeed):
    def script(puzzle, query):
        return misdeed(puzzle, query) if puzzle == SECOND else Outcome("stuck")

    grids = [SECOND if number in (700, 1401) else FIRST for number in range(1500)]
    run = compare(grids, Scripted("s", script), time_limit=WAITED_OUT)
    assert [n for n, record in enumerate(run.records) if record.stop != "stuck"] == [700, 1401]


def test_with_no_limit_a_solver_is_stopped_before_it_starves_the_machine(monkeypatch):
    nearly_full = psutil.virtual_memory()._replace(total=2**30, available=2**20)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: nearly_full)
    outcome = ask(Scripted("s", eats_memory), FIRST, Find(1), time_limit=60).outcome
    assert (outcome.stop, outcome.message) == ("memout", "the machine was running out of memory")


@functools.cache
def factorial(n):
    return n * factorial(n - 1) if n else 1


def test_a_solver_may_use_cached_helpers():
    solver = Scripted("s", lambda *_: Outcome("stuck", stats={"n": factorial(4)}))
    assert ask(solver, FIRST, Find(1), time_limit=60).outcome.stats == {"n": 24}


def test_ctrl_c_is_not_put_off_by_a_slow_consumer():
    def stall(entry, records):
        signal.raise_signal(signal.SIGINT)
        threading.Event().wait()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            compare(FIRST, "backtrack", on_puzzle=stall)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a C call can hold up the watcher")
def test_workers_end_when_the_parent_is_killed(tmp_path):
    pid_file = tmp_path / "pids"
    code = (
        "from support import *; from puzzlebench.solvers import ask;"
        f"ask(Scripted('s', leaves_a_child({str(pid_file)!r}, stuck_in_c)), empty(4), Find(1),"
        "time_limit=100)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT / "tests") as parent:
        try:
            wait_until(lambda: pid_file.exists() and pid_file.read_text().endswith("\n"))
        finally:
            parent.kill()
    pids = list(map(int, pid_file.read_text().split()))
    assert wait_until(lambda: not any(map(is_running, pids)))


def test_an_engine_that_cannot_be_interrupted_is_stopped():
    pigeons = [Linear([(1, 19 * p + h) for h in range(19)], at_least=1) for p in range(20)]
    holes = [Linear([(1, 19 * p + h) for p in range(20)], at_most=1) for h in range(19)]
    model = Model([[0, 1]] * 380, pigeons + holes)
    outcome = ask("sat:engine=cadical195", model, Find(2), time_limit=0.5).outcome
    assert (outcome.stop, outcome.verdict) == ("timeout", "unknown")


def test_an_empty_25x25_is_unknown_to_backtrack():
    outcome = ask("backtrack", empty(25), Find(2), time_limit=0.3).outcome
    assert (outcome.stop, outcome.verdict) == ("timeout", "unknown")


def test_an_answer_after_the_limit_does_not_count():
    def late(puzzle, query):
        time.sleep(0.1)
        return honest(puzzle, query)

    assert ask(Scripted("s", late), FIRST, Find(2), time_limit=0.05).outcome.verdict == "unknown"


@pytest.mark.slow
def test_loading_is_not_charged_to_the_limit():
    class Slow(Scripted):
        def load(self):
            time.sleep(WAITED_OUT + 0.5)

    attempt = ask(Slow("s", by_heart(FIRST)), FIRST, Find(1), time_limit=WAITED_OUT)
    assert attempt.outcome.stop == "limit"


@pytest.mark.parametrize("time_limit", [None, 60], ids=["here", "in a worker"])
def test_an_error_names_the_users_frame_and_not_ours(time_limit):
    def mistaken(puzzle, query):
        return Outcome("limit", ["1234"])  # it raises inside solvers/, but outside runner/

    outcome = ask(Scripted("s", mistaken), FIRST, Find(1), time_limit=time_limit).outcome
    assert outcome.message.endswith(f"(in mistaken, line {mistaken.__code__.co_firstlineno + 1})")


def analyse(item, budget):
    if item == "partial":
        time.sleep(budget.remaining() + 0.01)
    elif item == "refused":
        raise NoAnswer(Stop.UNSUPPORTED, "not this one")
    elif item == "faulty":
        raise KeyError(item)
    elif item == "stuck":
        stuck_in_c(item, budget)
    elif item == "greedy":
        eats_memory(item, budget)
    return Result(Stop.COMPLETE, item.upper())


def analysed(items, setup=lambda: None, in_process=False, **limits):
    found = []
    analysis = Analysis(analyse, setup)
    apply([analysis], items, Limits(**limits), lambda *d: found.append(d), in_process=in_process)
    assert [index for index, _ in found] == list(range(len(items)))
    return [(r.stop, r.value, r.message.partition(",")[0]) for _, rs in found for r in rs]


@pytest.mark.slow
@pytest.mark.parametrize("in_process", [True, False])
def test_a_functions_failures_and_late_results_are_values(in_process, monkeypatch):
    monkeypatch.setattr("puzzlebench.solvers.runner.pool._GRACE_S", 60)
    items = ["partial", None, "refused", "faulty", "sound"]
    assert analysed(items, in_process=in_process, time_limit=WAITED_OUT, jobs=2) == [
        ("timeout", "PARTIAL", ""),
        ("unsupported", None, "not this one"),
        ("error", None, "KeyError: 'faulty' (in analyse"),
        ("complete", "SOUND", ""),
    ]
    missing = functools.partial(__import__, "no_such_engine")
    assert analysed(["sound"], missing, in_process) == [
        ("unavailable", None, "No module named 'no_such_engine'")
    ]


@pytest.mark.parametrize(
    ("item", "limits", "stop"),
    [
        slow("stuck", {"time_limit": WAITED_OUT}, "timeout"),
        ("greedy", {"mem_limit": 200}, "memout"),
    ],
)
def test_workers_hold_a_function_to_its_limits(item, limits, stop):
    assert analysed([item, "sound"], **limits) == [(stop, None, ""), ("complete", "SOUND", "")]


def test_an_unavailable_solver_says_why():
    class Absent(Scripted):
        def unavailable(self):
            return "install it"

    outcome = ask(Absent("s", honest), FIRST, Find(2), time_limit=60).outcome
    assert (outcome.stop, outcome.message) == ("unavailable", "install it")


def test_a_solver_that_cannot_be_copied_is_refused():
    with pytest.raises(InputError, match="cannot be copied"):
        ask(Scripted("s", threading.Lock()), FIRST, Find(2), time_limit=60)


def test_what_a_solver_prints_stays_out_of_the_results(capfd, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    ask(Scripted("s", lambda *_: print("noise") or os._exit(1)), FIRST, Find(1), time_limit=60)
    assert capfd.readouterr() == ("", "noise\n")


def test_a_module_loaded_by_path_is_not_taken_for_its_installed_namesake(tmp_path, monkeypatch):
    (path := tmp_path / "mine.py").write_text("def answer():\n    return 42\n")
    spec = importlib.util.spec_from_file_location("tabnanny", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "tabnanny", module)
        pickled = dumps(module.answer)
    assert pickle.loads(pickled)() == 42
