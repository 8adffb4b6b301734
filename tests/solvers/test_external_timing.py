"""Timing and batching of external programs, with simulated programs on a simulated clock."""

import math
import shlex
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from puzzlebench.bench import table
from puzzlebench.models import read
from puzzlebench.solvers import External, Find
from puzzlebench.solvers.backends.external import command, session
from puzzlebench.solvers.runner.limits import Limits
from puzzlebench.solvers.runner.program import Line
from support import made_up_run

ENTRIES = read(["easy", "unsolvable"])[5:25]
ANSWERS = {
    str(e.puzzle): e.puzzle.format(e.known_solutions[0]) if e.known_solutions else "none"
    for e in ENTRIES
}
BAD = 11
BAD_LINE = str(ENTRIES[BAD].puzzle)
STYLES = ["flush", "at the end", "file"]
CRASH, HANG = None, math.inf


@dataclass
class Machine:
    """A clock that moves only when a program is waited for, and what that program does."""

    style: str = "flush"
    start_up: float = 0.01
    start_up_cpu: float = 0.01
    work: object = lambda line, earlier: 1e-5
    """Seconds for a line, given the process's earlier lines; or CRASH or HANG."""
    wait: object = lambda count, elapsed: 0
    """Idle seconds before it ends, given the number of lines and the time that they took."""
    waking: float = 0.0
    """What a round trip adds, each time that it is sent lines."""
    now: float = 0.0
    starts: int = 0
    begun: set = field(default_factory=set)
    """The lines on which work had begun, in the processes that have ended."""

    def perf_counter(self):
        return self.now


class Process:
    """Stands in for `Program`."""

    torn, pid, peak_mb = False, None, 2.0

    def __init__(self, machine, words):
        machine.starts += 1
        self.machine, self.files, self.tree = machine, shlex.split(words[-1])[1:], self
        self.born, self.busy_until = machine.now, machine.now + machine.start_up
        self.cpu_s, self.status, self.code, self.ends = machine.start_up_cpu, None, 0, math.inf
        self.earlier, self.held, self.printed, self.begins = [], [], [], []

    def send(self, data, last=False):
        if self.ends < math.inf:
            return
        self.busy_until = max(self.busy_until, self.machine.now) + self.machine.waking
        lines = (Path(self.files[0]).read_bytes() if self.files else data).decode().split()
        if self.machine.style == "one only":
            lines, last = lines[:1], True
        for line in lines:
            if (seconds := self.machine.work(line, self.earlier)) is CRASH:
                self.code, self.ends = 1, self.busy_until
                return
            self.earlier.append(line)
            self.begins.append((self.busy_until, line))
            self.busy_until += seconds
            self.cpu_s += seconds if self.busy_until < HANG else 0
            self.held.append(ANSWERS[line])
            if self.machine.style != "at the end":
                self.flush()
        if last:
            self.flush()
            idle = self.machine.wait(len(self.earlier), self.busy_until - self.born)
            self.ends = self.busy_until + idle

    def flush(self):
        self.printed += [(self.busy_until, text) for text in self.held]
        self.held = []

    def reach(self, moment, deadline):
        """Move the clock on to `moment`, if that is not after the deadline."""
        self.machine.now = max(self.machine.now, min(moment, deadline))
        assert self.machine.now < math.inf, "it would wait for ever"
        return moment <= self.machine.now

    def read(self, deadline, longest=0):
        if not self.reach(self.printed[0][0] if self.printed else self.ends, deadline):
            raise TimeoutError
        lines = [Line(text, when) for when, text in self.printed if when <= self.machine.now]
        del self.printed[: len(lines)]
        return lines or None

    def wait(self, seconds):
        self.status = self.code if self.reach(self.ends, self.machine.now + seconds) else None
        return self.status is not None

    def ending(self):
        return f"its process ended (status {self.status})"

    def members(self, root):
        return [self]

    def close(self, *exception):
        self.machine.begun |= {line for when, line in self.begins if when <= self.machine.now}

    def __enter__(self):
        return self

    __exit__ = close


class Usage:
    def __init__(self, processes):
        self.processes = processes

    def start(self):
        self.before = self.processes[0].cpu_s

    def since_start(self):
        return self.processes[0].cpu_s - self.before, Process.peak_mb

    def close(self):
        pass


@pytest.fixture
def simulate(monkeypatch):
    def install(**behaviour):
        machine = Machine(**behaviour)
        monkeypatch.setattr(command, "Program", lambda words, **_: Process(machine, words))
        monkeypatch.setattr(command, "Usage", Usage)
        for module in command, session:
            monkeypatch.setattr(module, "time", machine)
        return machine

    return install


def attempts_on(machine, entries=ENTRIES, time_limit=10):
    solver, attempts = External("mine", "solve" + " {file}" * (machine.style == "file")), []
    with closing(solver._open(Find(1), Limits(time_limit=time_limit))) as opened:
        while left := entries[len(attempts) :]:
            attempts += opened.answer([entry.puzzle for entry in left[: opened.size]])
    return attempts


def are_right(attempts, entries=ENTRIES):
    return all(
        attempt.outcome.stop in ("limit", "complete")
        and tuple(attempt.outcome.solutions) == tuple(entry.known_solutions)
        for attempt, entry in zip(attempts, entries, strict=True)
    )


@pytest.mark.parametrize("style", STYLES)
def test_start_up_is_paid_a_few_times_and_charged_to_no_puzzle(simulate, style):
    machine, entries = simulate(style=style, start_up=0.7), ENTRIES * 10
    attempts = attempts_on(machine, entries, time_limit=0.6)
    assert are_right(attempts, entries) and machine.starts <= len(entries) / 10
    assert attempts[0].outcome.stats["startup_s"] == pytest.approx(0.7, abs=1e-4)
    assert sum(attempt.solve_s for attempt in attempts) < 0.02


@pytest.mark.parametrize("style", [*STYLES, "one only"])
def test_work_cannot_hide_in_start_up(simulate, style):
    attempts = attempts_on(simulate(style=style, start_up=0.3, work=lambda *_: 0.02))
    assert {attempt.outcome.stats["startup_s"] for attempt in attempts} == {0.3}
    assert [attempt.solve_s for attempt in attempts] == pytest.approx([0.02] * len(ENTRIES))
    assert [attempt.cpu_s for attempt in attempts] == pytest.approx([0.02] * len(ENTRIES))


@pytest.mark.parametrize("style", STYLES)
def test_the_limit_is_for_each_puzzle_and_a_slow_one_gets_its_own_time(simulate, style):
    machine = simulate(style=style, work=lambda line, _: 0.5 if line == BAD_LINE else 0.08)
    attempts = attempts_on(machine, time_limit=1.5)
    assert are_right(attempts) and attempts[BAD].outcome.stats["batch"] == 1
    assert attempts[BAD].solve_s == pytest.approx(0.5)


@pytest.mark.parametrize(
    "wait",
    [
        pytest.param(lambda count, elapsed: 0.7, id="after the work"),
        pytest.param(lambda count, elapsed: max(0.7 - elapsed, 0), id="during the work"),
        pytest.param(lambda count, elapsed: 0 if count else 0.7, id="only with no puzzles"),
    ],
)
def test_waiting_is_not_taken_for_start_up(simulate, wait):
    for limit, stop in (0.2, "timeout"), (10, "limit"):
        machine = simulate(style="file", work=lambda *_: 0.3, wait=wait)
        attempts = attempts_on(machine, ENTRIES[:2], limit)
        assert [attempt.outcome.stop for attempt in attempts] == [stop] * 2
        assert min(attempt.solve_s for attempt in attempts) > min(limit, 0.3) * 0.999


def test_a_stall_before_one_exit_costs_that_start_its_allowance_and_no_other(simulate):
    stalls = []

    def work(line, earlier):
        stalls.extend([0.1] * (line == BAD_LINE))
        return 0.02

    machine = simulate(style="one only", work=work, wait=lambda *_: stalls.pop() if stalls else 0)
    costs = [(each.outcome.stats["startup_s"], each.solve_s) for each in attempts_on(machine)]
    assert costs.pop(BAD) == pytest.approx((0, 0.03))
    assert costs == [pytest.approx((0.01, 0.02))] * len(costs)


@pytest.mark.parametrize("style", STYLES)
def test_setting_up_at_the_first_puzzle_is_not_paid_for_each(simulate, style):
    machine = simulate(style=style, work=lambda _, earlier: 1e-5 if earlier else 0.4)
    assert are_right(attempts_on(machine, ENTRIES * 3), ENTRIES * 3) and machine.starts <= 12


@pytest.mark.parametrize("style", STYLES)
def test_a_quick_program_gets_many_puzzles_at_a_time(simulate, style):
    attempts = attempts_on(simulate(style=style), ENTRIES * 25)
    assert are_right(attempts, ENTRIES * 25)
    assert max(attempt.outcome.stats["batch"] for attempt in attempts) > 20


@pytest.mark.parametrize("caches", [False, True])
def test_a_short_batch_is_timed_again_in_many_copies_unless_a_cache_would_gain(simulate, caches):
    simulate(
        start_up=0.08,
        start_up_cpu=0.08,
        work=lambda line, earlier: 0 if caches and line in earlier else 0.005,
    )
    program = command.Command("solve", None)
    program.measure_start_up(10)
    reply = program.ask(list(ANSWERS), 10)
    assert reply.seconds == pytest.approx([0.005] * len(ANSWERS))
    assert (reply.error_s < program.noise_s / len(ANSWERS)) != caches


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("fault", "stop"), [(HANG, "timeout"), (CRASH, "error")])
def test_the_puzzle_to_blame_is_found_and_the_rest_are_kept(simulate, style, fault, stop):
    machine = simulate(style=style, work=lambda line, _: fault if line == BAD_LINE else 1e-5)
    attempts = attempts_on(machine)
    assert attempts.pop(BAD).outcome.stop == stop
    assert are_right(attempts, ENTRIES[:BAD] + ENTRIES[BAD + 1 :])


@pytest.mark.parametrize("fault", [HANG, CRASH])
@pytest.mark.parametrize("work", [3e-4, 0.002, 0.02])
def test_a_failure_that_no_puzzle_causes_is_reported(simulate, fault, work):
    attempts = attempts_on(simulate(work=lambda _, earlier: work if len(earlier) < 14 else fault))
    assert are_right(attempts)
    [stats] = [each.outcome.stats for each in attempts if "unblamed" in each.outcome.stats]
    run = made_up_run({"mine": [0.002]}, stats={"mine": stats})
    assert "mine failed 1 time on puzzles that it then answered" in " ".join(table(run).split())


@pytest.mark.parametrize("style", STYLES)
def test_a_program_may_stay_on_after_its_last_answer(simulate, style):
    assert are_right(attempts_on(simulate(style=style, wait=lambda *_: 100), time_limit=2))


def test_a_program_that_never_starts_is_tried_once_for_each_puzzle_and_once_with_none(simulate):
    machine = simulate(start_up=HANG)
    outcomes = [each.outcome for each in attempts_on(machine, ENTRIES[:2], time_limit=0.3)]
    assert [outcome.stop for outcome in outcomes] == ["timeout"] * 2 and machine.starts == 3
    assert "even on no puzzles" in outcomes[0].message


@pytest.mark.slow
def test_a_cache_on_disk_does_not_hide_a_programs_first_times(simulate):
    machine = simulate(
        work=lambda line, earlier: 1e-5 if line in machine.begun or line in earlier else 0.05
    )
    attempts = attempts_on(machine, ENTRIES[:12])
    # The first puzzle is given again, to learn how the program can be timed.
    assert sum(attempt.solve_s for attempt in attempts) > 0.05 * 12 / 2


@pytest.mark.parametrize("start_up", [0.01, 2.0])
def test_a_cached_first_puzzle_keeps_its_first_time_as_a_bound(simulate, start_up):
    machine = simulate(
        start_up=start_up,
        start_up_cpu=start_up,
        work=lambda line, earlier: 1e-6 if line in earlier else 0.2,
    )
    [attempt] = attempts_on(machine, ENTRIES[:1])
    assert max(attempt.solve_s, attempt.first_s or 0) > 0.19


@pytest.mark.parametrize("work", [1e-4, 5e-4, 6e-4, 1e-3, 2.4e-3, 2.6e-3, 0.05])
def test_waking_a_running_program_is_a_small_part_of_its_time(simulate, work):
    machine = simulate(work=lambda *_: work, waking=1.5e-4)
    attempts = attempts_on(machine, ENTRIES * 5)
    excess = sum(attempt.solve_s - work for attempt in attempts)
    assert 0 < excess < 0.07 * work * len(attempts)
    assert excess < sum(attempt.outcome.stats["error_s"] for attempt in attempts)


def test_a_slow_puzzle_among_quick_ones_does_not_cost_a_program_its_warm_up(simulate):
    def starts(slow_s):
        machine = simulate(work=lambda line, _: slow_s if line == BAD_LINE else 1e-3)
        assert attempts_on(machine)[BAD].solve_s == pytest.approx(slow_s)
        return machine.starts

    assert starts(0.5) == starts(1e-3)
