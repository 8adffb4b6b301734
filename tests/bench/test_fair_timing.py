"""Batches, clocks and withheld verdicts, on simulated clocks and made-up records."""

import json
import os
from dataclasses import replace
from types import SimpleNamespace

import pytest

from puzzlebench.bench import compare, diff, load_run, report, table
from puzzlebench.models import InputError, read
from puzzlebench.solvers import Find, Outcome, SimpleSolver, get_solver
from puzzlebench.solvers.runner import attempt, batches
from puzzlebench.solvers.runner.limits import Limits
from support import Scripted, honest, made_up_run, puzzles

GRIDS = puzzles("4x4")


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only when a test says so. `load` is wall time over CPU time."""
    now = SimpleNamespace(cpu=0.0, load=1)
    now.perf_counter = lambda: now.cpu * now.load
    for module in batches, attempt:
        monkeypatch.setattr(module, "time", now)
        monkeypatch.setattr(module, "cpu_clock", lambda: now.cpu)
    return now


class Batched(SimpleSolver):
    """Calls `each(puzzle)`, and then answers honestly."""

    def __init__(self, each):
        self.each = each

    def solutions(self, puzzle, budget):
        raise AssertionError("a comparison uses the batch path")

    def run_batch(self, puzzles, query, budget):
        for puzzle in puzzles:  # a generator, whose work must be on the clock all the same
            self.each(puzzle)
            yield puzzle

    def read_batch(self, answers, query):
        return [honest(puzzle, query) for puzzle in answers]


def costing(clock, seconds, remembers=False):
    seen = set()

    def each(puzzle):
        clock.cpu += 1e-7 if remembers and puzzle in seen else seconds
        seen.add(puzzle)

    return Batched(each)


def batch_of(solver, **limits):
    return batches.BatchSession(solver, Find(1), Limits(**limits)).answer(GRIDS)


def test_a_batch_shares_its_time_and_a_short_one_is_timed_as_copies(clock):
    for seconds, is_copied in (1e-3, False), (5e-6, True):
        for each in batch_of(costing(clock, seconds)):
            assert (each.solve_s, each.batch) == (pytest.approx(seconds), len(GRIDS))
            assert (each.first_s is not None) == is_copied


def test_a_cache_gains_nothing_from_copies(clock):
    assert batch_of(costing(clock, 1e-4, remembers=True))[0].solve_s == pytest.approx(1e-4)
    # One that is too quick to detect keeps its first time, as a bound.
    assert batch_of(costing(clock, 5e-6, remembers=True))[0].first_s == pytest.approx(5e-6)


@pytest.mark.parametrize(
    ("readings", "charged"), [([2e-4] * 2, 0), ([2.0, 2e-4], 0), ([0.05] * 2, 0.05)]
)
def test_solving_cannot_hide_in_reading_the_answers(clock, readings, charged):
    left = iter(readings)

    class Late(Batched):
        def read_batch(self, answers, query):
            clock.cpu += next(left)
            return super().read_batch(answers, query)

    attempts = batch_of(Late(costing(clock, 1e-5).each))
    assert sum(each.solve_s for each in attempts) == pytest.approx(1e-5 * len(GRIDS) + charged)


def test_a_batch_that_passes_the_limit_gives_no_answers(clock):
    clock.load = 3
    with pytest.raises(TimeoutError):
        batch_of(costing(clock, 0.01), time_limit=0.2)
    assert len(batch_of(costing(clock, 0.01), time_limit=0.2, clock="cpu")) == len(GRIDS)


@pytest.mark.parametrize(("needs", "stop"), [(0.9, "limit"), (1.1, "timeout")])
def test_a_cpu_limit_holds_on_a_busy_machine(clock, monkeypatch, needs, stop):
    clock.load = 3
    monkeypatch.setattr(attempt, "Budget", lambda seconds, seed: seconds)

    class Engine(Scripted):
        def run(self, query, wall_s):
            clock.cpu += min(needs, wall_s / clock.load)
            return (
                honest(self.puzzle, query) if needs <= wall_s / clock.load else Outcome("timeout")
            )

    def stop_by(name):
        limits = Limits(time_limit=1, clock=name)
        return attempt.measure(Engine("e", None), GRIDS[0], Find(1), limits).outcome.stop

    assert (stop_by("wall"), stop_by("cpu")) == ("timeout", stop)


@pytest.mark.parametrize(
    ("fault", "stop"), [(lambda: os._exit(3), "error"), (lambda: bytes(2**50), "memout")]
)
def test_only_the_puzzle_that_breaks_a_batch_is_blamed(fault, stop):
    run = compare(GRIDS, Batched(lambda puzzle: puzzle == GRIDS[4] and fault()), rate=0)
    assert [r.stop for r in run.records] == ["limit"] * 4 + [stop] + ["limit"] * 5


def test_fast_answers_alike_in_batches_and_resumes(tmp_path):
    entries = read(["hard", "multiple", "unsolvable", "4x4"])
    run = compare(entries, "fast,sat", task="unique", rate=0, out=tmp_path)
    pairs = list(zip(run.records[::2], run.records[1::2], strict=True))
    taken = [(ours, sat) for ours, sat in pairs if ours.stop != "unsupported"]
    assert {ours.verdict for ours, _ in taken} == {"unique", "multiple", "none"}
    assert all((r.verdict, r.judgement) == (sat.verdict, "correct") for r, sat in taken)
    assert all(ours.stats["shared_by"] for ours, _ in taken)
    path = tmp_path / "records.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:11]))
    again = compare(entries, "fast,sat", task="unique", rate=0, out=tmp_path, resume=True)
    assert again.records[:11] == run.records[:11] and load_run(tmp_path) == again
    assert [r.solutions for r in again.records] == [r.solutions for r in run.records]
    with pytest.raises(InputError, match="clock was"):
        compare(entries, "fast,sat", task="unique", out=tmp_path, resume=True, clock="cpu")


def test_a_subclass_with_its_own_build_is_not_given_batches():
    class Other(type(get_solver("fast"))):
        def build(self, puzzle): ...

    assert get_solver("fast").takes_batch(Find(2)) and not Other().takes_batch(Find(2))


def doctored(times, **changes):
    """A made-up run. `changes` has, for a solver, a function from a record to its new fields."""
    run = made_up_run(times)
    run.records[:] = [replace(r, **changes.get(r.solver, lambda _: {})(r)) for r in run.records]
    return run


def figures(run, **options):
    return json.loads(report(run, "json", **options))


def test_a_call_is_not_compared_with_a_batch_where_its_cost_could_be_the_gap():
    program = {"stats": {"startup_s": 0.001, "batch": 1000}}
    near, far = (
        figures(doctored({"call": [t] * 2000, "b": [5e-6] * 2000}, b=lambda _: program))
        for t in (43e-6, 1e-3)
    )
    assert near["finding"].startswith("No winner") and "timed by the call" in near["finding"]
    assert near["ratios"][0]["withheld"] and far["finding"].startswith("b is fastest")


def test_shares_of_a_batch_are_compared_by_totals():
    own = [0.001] * 990 + [1.0] * 10
    run = doctored(
        {"a": own, "b": [sum(own) / 1000] * 1000}, b=lambda _: {"stats": {"shared_by": 1000}}
    )
    [pair] = figures(run)["ratios"]
    assert (pair["speed"], pair["reading"]) == (pytest.approx(1), "no clear difference")
    assert "total times" in " ".join(report(run, table="ratios").split())
    assert "batches" not in report(made_up_run({"a": own, "b": own}), table="ratios")


def test_diff_does_not_take_a_new_way_of_timing_for_a_change():
    batched = doctored({"s": [1e-6] * 500}, s=lambda _: {"stats": {"shared_by": 500}})
    assert not diff(batched, made_up_run({"s": [4e-5] * 500})).changes


@pytest.mark.parametrize("how", ["repeats", "warm-up", "duplicates"])
def test_a_solver_that_remembers_does_not_win_by_it(how):
    memo = {"repeats": [[0.1, 1e-5, 1e-5]] * 20, "warm-up": [1e-5] * 20}.get(
        how, [0.1] + [1e-5] * 19
    )
    times = {"memo": memo, "plain": [[0.05] * 3 if how == "repeats" else 0.05] * 20}
    run = doctored(times, memo=lambda _: {"stats": {"warmup_s": 0.1 * (how == "warm-up")}})
    if how == "duplicates":
        run.records[:] = [replace(r, puzzle=f"p-{r.puzzle}") for r in run.records]
        run.puzzles[:] = [each | {"id": f"p-{each['id']}"} for each in run.puzzles]
    found = figures(run)
    assert [row["solver"] for row in found["ranking"][:2]] == ["plain", "memo"]
    assert "memo ran far faster on a puzzle seen before" in found["cautions"][0]


def test_a_warm_up_is_kept_beside_the_records():
    assert all(
        r.stats["warmup_s"] for r in compare(GRIDS[:2], "backtrack", warmup=1, rate=0).records
    )


def test_a_solvers_own_counters_do_not_pass_for_our_timing():
    own = {"first_s": 9, "warmup_s": 9, "shared_by": 4}
    solver = Scripted("s", lambda puzzle, query: replace(honest(puzzle, query), stats=own))
    [record] = compare(GRIDS[:1], [solver], rate=0).records
    assert record.stats == {f"own_{key}": value for key, value in own.items()}


def loaded(a, b):
    """`a` needs 1 s of CPU time and `b` 1.2 s. Their wall times are so many times that."""
    cpu = {"a": lambda _: {"cpu_s": 1.0}, "b": lambda _: {"cpu_s": 1.2}}
    return doctored({"a": [a] * 20, "b": [1.2 * b] * 20}, **cpu)


def test_a_busy_machine_is_named_and_cpu_time_gives_the_quiet_order():
    assert figures(loaded(1.02, 1.02))["cautions"] == []
    by_wall, by_cpu = (figures(loaded(2.9, 2.0), clock=clock) for clock in (None, "cpu"))
    assert "busy: wall time was 2.00 to 2.90 times CPU time for every" in by_wall["cautions"][0]
    assert by_wall["finding"].startswith("No winner") and "--clock cpu" in by_wall["finding"]
    assert by_cpu["finding"].startswith("a is fastest") and "1.20×" in by_cpu["finding"]


def test_a_lead_that_is_only_the_others_waiting_is_withheld():
    def finding(b_cpu):
        cpu = {"a": lambda _: {"cpu_s": 1.0}, "b": lambda _: {"cpu_s": b_cpu}}
        return figures(doctored({"a": [1.0] * 20, "b": [1.5 * b_cpu] * 20}, **cpu))["finding"]

    assert finding(1.0).startswith("No winner") and "--clock cpu" in finding(1.0)
    assert finding(2.0).startswith("a is fastest")


@pytest.mark.parametrize(
    ("slow", "is_program", "is_clear"),
    [("", True, True), ("ab", False, True), ("b", False, False), ("ab", True, False)],
)
def test_a_small_lead_is_not_clear_if_a_slower_core_may_explain_it(slow, is_program, is_clear):
    def paced(record):
        stats = {"startup_s": 0.01, "error_s": 1e-4} if is_program else {}
        is_slow = record.solver in slow and record.puzzle < "p17"
        return {"pace_s": 4.2e-5 if is_slow else 3e-5, "stats": stats}

    run = doctored({"a": [0.05] * 20, "b": [0.0575] * 20}, a=paced, b=paced)
    assert (figures(run)["ratios"][0]["reading"] == "faster") == is_clear


def test_a_solver_that_sleeps_loses_by_the_wall_and_is_doubted_by_cpu_time():
    assert figures(loaded(20.0, 1.0))["finding"].startswith("b is fastest")
    assert "leaves out waiting" in figures(loaded(20.0, 1.0), clock="cpu")["cautions"][0]


def test_repeats_settle_a_few_puzzles_and_the_finding_says_no_more():
    times = {"a": [[1.0, 1.1, 0.9]] * 2, "b": [[2.0, 2.1, 1.9], [30.0, 31.0, 29.0]]}
    assert "for these puzzles only" in figures(made_up_run(times))["finding"]


@pytest.mark.parametrize(
    "running, expected", [([3, 4, 3, 5], 2), ([3, 3, 1], None), ([2], None), ([1], None)]
)
def test_other_tasks_that_leave_no_core_free_bring_a_caution(monkeypatch, running, expected):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("puzzlebench.bench.running.machine._running_tasks", iter(running).__next__)
    assert compare("1234341221434...", "dlx", rate=0).info.get("other_work") == expected
    run = made_up_run({"a": [1.0, 2.0], "b": [2.0, 4.0]})
    run.info["other_work"] = expected
    assert ("busy with 2 other tasks" in " ".join(table(run).split())) == bool(expected)
    assert "busy" not in report(run, "md", clock="cpu")


def test_a_suite_does_not_share_its_time_with_another():
    class Batched(SimpleSolver):
        def solutions(self, puzzle, budget):
            yield from ()

        def run_batch(self, puzzles, query, budget):
            suites = len({puzzle.size for puzzle in puzzles})
            return [Outcome("stuck", stats={"suites": suites})] * len(puzzles)

    records = compare([*read("4x4"), *read("6x6")], Batched, rate=0).records
    assert {record.stats["suites"] for record in records} == {1}
    assert max(record.stats["shared_by"] for record in records) > 1
