"""`puzzlebench diff`"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from ...bench import diff, load_run
from ...bench.regressions.run_diff import DEFAULT_TOLERANCE
from ...models.core.wording import plural, printable
from ..options import above_zero, add_json

EXAMPLES = """\
  puzzlebench diff results/main results/branch
  puzzlebench diff results/main results/branch --tolerance 10 --json

It exits with 1 on a changed, lost or worse answer, a slowdown, or an unfinished new run."""

_MOST_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("old", type=Path, metavar="OLD", help="a run folder")
    add("new", type=Path, metavar="NEW", help="a later one, with the same task")
    add(
        "--tolerance",
        type=above_zero,
        default=100 * DEFAULT_TOLERANCE,
        metavar="PERCENT",
        help="the slowdown that passes even if it is clear (default: %(default)g)",
    )
    add("--require-solvers", action="store_true", help="fail if a solver of OLD is not in NEW")
    add_json(parser, "change")


def run(arguments: Namespace) -> int:
    old, new = load_run(arguments.old), load_run(arguments.new)
    tolerance = arguments.tolerance / 100
    found = diff(old, new, tolerance=tolerance, require_solvers=arguments.require_solvers)
    seen: Counter[tuple[str, str]] = Counter()
    for change in found.changes:
        seen[change.kind, change.solver] += 1
        if arguments.json:
            print(json.dumps(asdict(change) | {"regression": change.regression}))
        elif seen[change.kind, change.solver] <= _MOST_LISTED:
            who = " on ".join(filter(None, [change.solver, change.source]))
            print(printable(": ".join(filter(None, [change.kind, who, change.message]))))
    if not arguments.json:
        if unlisted := sum(max(count - _MOST_LISTED, 0) for count in seen.values()):
            print(f"and {unlisted} more; --json lists them all")
        count = sum(change.regression for change in found.changes)
        verdict = plural(count, "regression") if count else "No changed answer and no slowdown"
        print(f"{verdict} in {plural(found.compared, 'result')} that both runs have.")
    return int(not found.ok)
