"""`puzzlebench generate --family sliding`"""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from ...models import InputError
from ...workshop.generating.sliding import ShuffleSummary, generate_sliding, study_shuffles
from ..output import Output

_OPTIONS = "count", "size", "method", "moves", "goal", "seed"
_HEADINGS = "shuffle", "mean distance", "least", "most", "no shorter way", "out of time"


def run(arguments: Namespace) -> int:
    options = {key: value for key in _OPTIONS if (value := getattr(arguments, key)) is not None}
    if not arguments.study:
        boards = generate_sliding(**options)
        with Output(arguments.count or 1) as output:
            for board in boards:
                output.print(json.dumps(board.to_dict()) if arguments.json else str(board))
                output.advance()
        return 0
    if arguments.method:
        raise InputError("--study takes no --method: it runs both")
    if arguments.moves is not None:
        options["moves"] = [arguments.moves, None]
    if arguments.time_limit is not None:
        options["time_limit"] = arguments.time_limit
    for number, summary in enumerate(study_shuffles(**options)):
        if number == 0 and not arguments.json:
            print(_line(_HEADINGS))
        print(json.dumps(asdict(summary)) if arguments.json else _line(_row(summary)), flush=True)
    return 0


def _row(summary: ShuffleSummary) -> list[str]:
    # To leave out the boards that ran out of time would be to leave out the farthest.
    lengths, at_least = summary.distances + summary.bounds, "+" * bool(summary.bounds)
    exact = lengths.count(summary.moves) / len(lengths)
    return [
        "uniform" if summary.moves is None else str(summary.moves),
        f"{sum(lengths) / len(lengths):.1f}{at_least}",
        f"{min(lengths)}{at_least}",
        f"{max(lengths)}{at_least}",
        "" if summary.moves is None else f"{exact:.0%}{at_least}",
        str(len(summary.bounds)),
    ]


def _line(cells: Sequence[str]) -> str:
    return "  ".join(map(str.rjust, cells, map(len, _HEADINGS)))
