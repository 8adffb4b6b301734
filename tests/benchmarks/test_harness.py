"""`make bench`: what the harness itself costs, and what a long run's report does."""

import itertools
from random import Random

import pytest

from puzzlebench.bench import compare, report
from puzzlebench.solvers import Built, Outcome, Solver
from support import made_up_run, puzzles

RECORDS = 10_000


class Nothing(Solver, Built):
    def build(self, puzzle):
        return self

    def run(self, query, budget):
        return Outcome("stuck")


class NothingElse(Nothing):
    """In a worker of its own."""


@pytest.mark.parametrize("solvers", [[Nothing], [Nothing, NothingElse]], ids=["one", "two"])
def test_a_solver_that_does_nothing(benchmark, tmp_path, solvers):
    random, [puzzle] = Random(0), puzzles("easy")[:1]
    book = tmp_path / "book.txt"
    book.write_text(
        "\n".join(str(puzzle.isomorph(random)[0]) for _ in range(RECORDS // len(solvers)))
    )
    folders = (tmp_path / str(number) for number in itertools.count())
    benchmark.group = f"the harness: {RECORDS:,} records, from reading the file to saving them"
    run = benchmark.pedantic(lambda: compare(book, solvers, out=next(folders)), rounds=3)
    assert [record.stop for record in run.records] == ["stuck"] * RECORDS


def test_the_html_of_100_000_records(benchmark):
    random = Random(0)
    times = {name: [random.lognormvariate(-6, 1) for _ in range(10_000)] for name in "abcdefghij"}
    benchmark.group = "the HTML report: 10 solvers on 10,000 puzzles"
    html = benchmark.pedantic(report, (made_up_run(times), "html"), rounds=1)
    benchmark.name += f" ({len(html.encode()) / 1e6:.1f} MB)"
    assert len(html.encode()) < 5e6
