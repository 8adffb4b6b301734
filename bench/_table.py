"""A run as plain text: a table for each suite, then what it comes to."""

from __future__ import annotations

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from ..models._entry import printable
from ..solvers import Judgement, Stop
from ._run import Record, Run

_ALWAYS = ("correct", "wrong", "stuck", "timeout")
_NOT_RUN = (Stop.UNSUPPORTED, Stop.UNAVAILABLE)
_MOST_LISTED = 10
_WIDTH = 80


def table(run: Run) -> str:
    """For each suite and solver: how its answers were judged, and its median and worst times."""
    options = run.info["options"]
    limit = f"{options['time_limit']:g} s" if options["time_limit"] else "none"
    repeats = f" Each puzzle counts {options['runs']} times." if options["runs"] > 1 else ""
    head = (
        f"Task: {options['task']}. Time limit: {limit}.{repeats} "
        "Times are in ms, and include attempts that were stuck or cut off."
    )
    parts = [_wrap(head), "\n".join(_grid(run)), *_problems(run), *map(_wrap, _conclusion(run))]
    return "\n\n".join(filter(None, parts))


def _result(record: Record) -> str:
    return str(record.stop if record.judgement is Judgement.NO_ANSWER else record.judgement)


def _grid(run: Run) -> Iterator[str]:
    suite_of = {puzzle["id"]: puzzle["suite"] for puzzle in run.puzzles}
    suites: dict[str, list[Record]] = defaultdict(list)
    for record in run.records:
        suites[suite_of[record.puzzle]].append(record)
    sections = list(suites.items()) + ([("all suites", run.records)] if len(suites) > 1 else [])
    results = list(dict.fromkeys([*_ALWAYS, *map(_result, run.records)]))
    header = ["", *results, "median", "worst", "median", "worst"]
    blocks = [
        (
            f"{printable(suite)} ({_plural(len({record.puzzle for record in records}), 'puzzle')})",
            [_row(name, own, results) for name, own in _by_solver(run, records).items()],
        )
        for suite, records in sections
    ]
    rows = [header, *(row for _, block in blocks for row in block)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(row: Sequence[str]) -> str:
        return " ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])

    if blocks:
        spans = [sum(widths[:-4]) + len(widths) - 5, sum(widths[-4:-2]) + 1, sum(widths[-2:]) + 1]
        yield f"{'':{spans[0]}} {' build ':-^{spans[1]}} {' solve ':-^{spans[2]}}"
        yield line(header)
    for title, block in blocks:
        yield title
        yield from map(line, block)


def _by_solver(run: Run, records: Sequence[Record]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {name: [] for name in run.info["options"]["solvers"]}
    for record in records:
        groups[record.solver].append(record)
    return groups


def _row(solver: str, records: Sequence[Record], results: Sequence[str]) -> list[str]:
    counts = Counter(map(_result, records))
    ran = [record for record in records if record.stop not in _NOT_RUN]
    times = [
        _milliseconds(statistic(seconds)) if ran else "-"
        for seconds in ([r.build_s for r in ran], [r.solve_s for r in ran])
        for statistic in (median, max)
    ]
    return [f"  {printable(solver)}", *(str(counts[result]) for result in results), *times]


def _problems(run: Run) -> Iterator[str]:
    source = {puzzle["id"]: puzzle["source"] for puzzle in run.puzzles}
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for record in run.records:
        where = f"{record.solver} on {source[record.puzzle]}: {record.message}"
        if record.judgement is Judgement.WRONG:
            found["Wrong answers"][where] = None
        elif record.disputed:
            found["Disagreements"][where] = None
        elif record.stop is Stop.ERROR:
            found["Failures"][where] = None
        elif record.stop in _NOT_RUN:
            found["Not run"][f"{record.solver}: {record.message}"] = None
    for row in run.info["invalid"]:
        found["Invalid rows, left out"][f"{row['source']}: {row['message']}"] = None
    for title, lines in found.items():
        shown = list(map(printable, list(lines)[:_MOST_LISTED]))
        more = [f"and {len(lines) - len(shown)} more"] if len(lines) > len(shown) else []
        yield "\n  ".join([f"{title}:", *shown, *more])


def _conclusion(run: Run) -> Iterator[str]:
    options = run.info["options"]
    each = len(run.puzzles) * options["runs"]
    planned = each * len(options["solvers"])
    counts = Counter(record.judgement for record in run.records)
    wrong = counts[Judgement.WRONG]
    text = f"{_plural(wrong, 'wrong answer') if wrong else 'No wrong answer'}"
    text += f" in {_plural(len(run.records), 'attempt')}."
    if len(run.records) < planned:
        yield f"{text} The run is unfinished: {planned} were planned."
        return
    totals = {
        name: sum(record.build_s + record.solve_s for record in records) / options["runs"]
        for name, records in _by_solver(run, run.records).items()
        if records and all(record.judgement is Judgement.CORRECT for record in records)
    }
    ranked = [
        f"{printable(name)} ({_milliseconds(totals[name])}\u00a0ms)"
        for name in sorted(totals, key=totals.__getitem__)
    ]
    if ranked:
        text += f" Correct on every puzzle, by total time: {', '.join(ranked)}."
    yield text
    if any(r.judgement is Judgement.UNCONFIRMED and not r.disputed for r in run.records):
        yield (
            "Unconfirmed: a claim that there are no more solutions needs a known answer or another "
            "backend to agree; other options of the same one do not count. Add one with --solver."
        )


def _milliseconds(seconds: float) -> str:
    value = seconds * 1000
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def _plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _wrap(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_long_words=False).replace("\u00a0", " ")
