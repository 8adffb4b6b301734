"""`puzzlebench compare`"""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ..bench import Record, compare, table
from ..bench._compare import DEFAULT_SOLVERS, DEFAULT_TIME_LIMIT
from ..models import Entry
from ..models._entry import printable
from ..models._inputs import read, read_suite
from ._options import add_common, at_least, run_options
from ._output import Output

EXAMPLES = """\
  puzzlebench compare                 a mix of the bundled suites
  puzzlebench compare hard --task unique --time-limit 2
  puzzlebench compare mine.txt --solver sat,sat:engine=cadical195,cpsat --runs 5

It exits with 1 on a wrong answer, a disagreement or an invalid row."""

_MIX = ("easy", "hard", "adversarial", "multiple", "unsolvable", "4x4", "16x16")
_MIX_EACH = 5
_MIX_TIME_LIMIT = 0.5


def add_arguments(parser: ArgumentParser) -> None:
    add_common(
        parser,
        solvers=DEFAULT_SOLVERS.replace(",", ", "),
        time_limit=f"{DEFAULT_TIME_LIMIT:g}, or {_MIX_TIME_LIMIT:g} with no INPUT",
        inputs_needed=False,
    )
    add = parser.add_argument
    add(
        "--task",
        choices=["solve", "unique", "count", "optimise"],
        default="solve",
        metavar="TASK",
        help="solve, unique or count (default: solve)",
    )
    add("--limit", type=at_least(1), metavar="N", help="with --task count: stop at N solutions")
    add("--runs", type=at_least(1), default=1, metavar="N", help="recorded runs (default: 1)")
    add("--warmup", type=at_least(0), default=0, metavar="N", help="unrecorded runs before those")
    add("--out", type=Path, metavar="DIR", help="the run folder (default: a new one in results/)")


def run(arguments: Namespace) -> int:
    options = run_options(arguments)
    if arguments.inputs:
        entries = read(arguments.inputs, box=arguments.box)
    else:
        entries = [entry for name in _MIX for entry in read_suite(name, arguments.box)[:_MIX_EACH]]
        options.setdefault("time_limit", _MIX_TIME_LIMIT)
    options |= {key: getattr(arguments, key) for key in ("task", "limit", "runs", "warmup")}
    folder = arguments.out or _new_folder()
    recorded = False

    def show(entry: Entry, records: Sequence[Record]) -> None:
        nonlocal recorded
        recorded = True
        output.advance()
        if entry.error:
            output.warn(entry, entry.error)
        if arguments.json:
            head = {"suite": entry.suite, "message": entry.error}
            output.print_json(entry, head | {"records": list(map(vars, records))})

    try:
        with Output(len(entries)) as output:
            finished = compare(entries, out=folder, on_puzzle=show, **options)
    except KeyboardInterrupt:
        if recorded:
            print(f"The finished records are in {printable(str(folder))}", file=sys.stderr)
        raise
    if not arguments.json:
        print(table(finished), flush=True)
    print(f"Saved in {printable(str(folder))}", file=sys.stderr)
    return 0 if finished.ok else 1


def _new_folder() -> Path:
    # The random part keeps apart runs that start in the same second.
    return Path("results", f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}")
