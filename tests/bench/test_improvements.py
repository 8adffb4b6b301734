"""Runs that optimise a Model: improvements in records, killed workers, and the report."""

import os
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from puzzlebench.bench import compare, load_run, report, save_plots
from puzzlebench.models import Linear, Model, Objective
from puzzlebench.solvers import Built, Optimise, Solver, ask, judge
from puzzlebench.workshop import count, solve, verify
from support import is_running

KNAPSACK = Model(
    [(0, 1)] * 4,
    [Linear([(5, 0), (4, 1), (3, 2), (3, 3)], at_most=10)],
    objective=Objective([(9, 0), (7, 1), (5, 2), (5, 3)], offset=100, maximise=True),
)


class Dawdler(Solver, Built):
    """It reports two solutions, and then heeds no limit."""

    views = ("objective",)

    def __init__(self, folder, last):
        self.folder, self.last = folder, last

    def build(self, puzzle):
        return self

    def run(self, query, budget):
        budget.improved((1, 0, 0, 0), 109)
        budget.improved(self.last, 116)
        (self.folder / str(os.getpid())).touch()
        time.sleep(1000)


@contextmanager
def dawdling(folder, last=(1, 1, 0, 0)):
    """A Dawdler. Once it has reported, the supervisor's clock is 100 s ahead until it is killed."""

    def now():
        return time.perf_counter() + 100 * any(is_running(int(p.name)) for p in folder.iterdir())

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("puzzlebench.solvers.runner.pool.time", SimpleNamespace(perf_counter=now))
        yield Dawdler(folder, last)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("improvements") / "run"
    with dawdling(tmp_path_factory.mktemp("dawdler")) as dawdler:
        compare(KNAPSACK, ["backtrack", "sat", dawdler], time_limit=60, runs=1, warmup=0, out=out)
    return out


def test_records_keep_each_improvement_and_so_does_a_killed_worker(folder):
    run = load_run(folder)
    records = {record.solver: record for record in run.records}
    for record in records.values():
        times, costs = zip(*record.improvements, strict=True)
        assert list(times) == sorted(times) and list(costs) == sorted(set(costs))
        assert costs[-1] == record.cost
    assert [(records[n].cost, records[n].judgement) for n in ("backtrack", "sat")] == [
        (117, "correct")
    ] * 2
    killed = records["Dawdler"]
    assert (killed.stop, killed.judgement, killed.solutions) == (
        "timeout",
        "no_answer",
        ["1 1 0 0"],
    )
    assert [cost for _, cost in killed.improvements] == [109, 116]
    assert run.puzzles[0]["optimum"] == "most"


@pytest.mark.slow
def test_the_report_plots_cost_against_time(folder, tmp_path):
    run = load_run(folder)
    assert "Cost against time" in report(run, "html")
    save_plots(run, tmp_path / "plots")
    drawn = (tmp_path / "plots" / "cost-1.svg").read_text()
    assert "higher is better" in drawn and "Dawdler" in drawn


def test_what_a_killed_worker_reported_is_checked(tmp_path):
    with dawdling(tmp_path, last=(1, 1, 1, 1)) as dawdler:
        attempt = ask(dawdler, KNAPSACK, Optimise(), time_limit=60)
    assert judge(KNAPSACK, Optimise(), [attempt])[0].judgement == "wrong"


def test_solve_count_and_verify_are_about_the_best():
    [best], [counted], [verified] = (ask(KNAPSACK) for ask in (solve, count, verify))
    assert (best.verdict, best.cost, best.solution) == ("optimal", 117, (0, 1, 1, 1))
    assert (counted.count, verified.verdict) == (1, "unique")
    assert "the best solutions only" in verified.message
