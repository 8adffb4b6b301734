"""`puzzlebench generate`"""

from __future__ import annotations

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, get_args

from ...models import BaseSudoku, InputError
from ...models.families.sliding import FAMILY as SLIDING
from ...models.families.sudoku import FAMILY as SUDOKU
from ...models.families.sudoku.puzzle_json import to_json
from ...solvers import Verdict
from ...solvers.backends.deduction.difficulty.rating import LEVELS
from ...workshop import Generated, MethodSummary, generate, study_methods
from ...workshop.generating.sliding import (
    MOVES_A_CELL,
    Method,
    ShuffleSummary,
    generate_sliding,
    study_shuffles,
)
from ...workshop.generating.target import METHODS, ORDERS, VARIANTS
from ...workshop.solving.answers import DEFAULT_TIME_LIMIT
from ...workshop.symmetry import SYMMETRIES
from ..options import add_family_option, add_json, add_time_limit, at_least
from ..output import Output

EXAMPLES = """\
  puzzlebench generate --count 100 --level hard --symmetry rotational --seed 7 > book.txt
  puzzlebench generate --technique X-wing
  puzzlebench generate --variant killer
  puzzlebench generate --study
  puzzlebench generate --family sliding --size 3x4 --moves 30 | puzzlebench solve -
  puzzlebench generate --family sliding --size 3 --study

It prints one puzzle a line; a variant, as JSON. The same call gives the same puzzles:
change --seed for others. It exits with 1 if --time-limit passes with no new puzzle.
Without --level, a puzzle made for a --technique needs nothing harder."""

_TARGETS = "size", "variant", "level", "clues", "symmetry", "minimal", "technique", "method"
_OPTIONS = *_TARGETS, "order", "depth", "seed", "time_limit", "jobs"
_SUDOKU_ONLY = {*_TARGETS, "order", "depth", "box"} - {"size", "method"}
_SLIDING = "count", "size", "method", "moves", "goal", "seed"
_STUDIED = 1000
_HEADINGS = "shuffle", "mean distance", "least", "most", "no shorter way", "out of time"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", type=at_least(1), metavar="N", help="how many puzzles (default: 1)")
    sizes = "the side of the grid (default: 9), or a sliding puzzle's size (default: 4)"
    add("--size", type=_size, metavar="N|RxC", help=sizes)
    add_family_option(parser, SUDOKU.options[0])
    add("--family", metavar="sudoku|sliding", help="the kind of puzzle (default: sudoku)")
    add("--variant", choices=VARIANTS)
    add("--level", choices=LEVELS, help="as `rate` gives it")
    add("--clues", type=_clues, metavar="N|A-B", help="default: as few as digging leaves")
    add("--symmetry", metavar="S", help=f"of the clues: {', '.join(SYMMETRIES)} (the default)")
    add("--minimal", action="store_true", default=None, help="no single clue can be taken away")
    add("--technique", metavar="NAME", help="one that the solve must need")
    add(
        "--method",
        choices=[*METHODS, *get_args(Method)],
        help="only dig, the default, makes sure of one solution; "
        "sliding puzzles take shuffle, their default, or uniform",
    )
    add("--order", choices=ORDERS, help="in which rollback fills the cells (default: box)")
    add(
        "--depth", type=at_least(0), metavar="D", help="choices that rollback may undo (default: 6)"
    )
    shuffle = f"that shuffle a sliding puzzle (default: {MOVES_A_CELL} for each cell)"
    add("--moves", type=at_least(0), metavar="N", help=shuffle)
    add_family_option(parser, SLIDING.options[0])
    add(
        "--study",
        action="store_true",
        help=f"compare the methods, on {_STUDIED} puzzles each; "
        "for sliding puzzles, report how far shuffles get from the goal",
    )
    add("--seed", type=int, metavar="N", help="for all random choices (default: 0)")
    add_time_limit(parser, "puzzle", f"{DEFAULT_TIME_LIMIT:g}")
    add("--jobs", type=at_least(1), metavar="N", help="processes (default: 1)")
    add_json(parser, "puzzle")


def _clues(text: str) -> range:
    if match := re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", text):
        return range(int(match[1]), int(match[2] or match[1]) + 1)
    raise ArgumentTypeError(f"{text!r} is neither a number nor a range, as in 24-28")


def _size(text: str) -> int | tuple[int, int]:
    if match := re.fullmatch(r"([0-9]{1,5})[xX×]([0-9]{1,5})", text):
        return int(match[1]) if int(match[1]) == int(match[2]) else (int(match[1]), int(match[2]))
    return at_least(1)(text)


def _check_family(arguments: Namespace) -> None:
    given = {key for key, value in vars(arguments).items() if value not in (None, "auto")}
    given |= {"box"} if arguments.box is None else set()
    if arguments.family == "sliding":
        if stray := given & _SUDOKU_ONLY:
            raise InputError(f"--{min(stray)} is for Sudoku, not for sliding puzzles")
    elif arguments.family not in (None, "sudoku"):
        raise InputError(f"generate makes Sudoku and sliding puzzles, not {arguments.family}")
    elif stray := given & {"moves", "goal"}:
        raise InputError(f"--{min(stray)} is for --family sliding")
    elif arguments.method in get_args(Method):
        raise InputError(f"--method {arguments.method} is for --family sliding")
    elif isinstance(arguments.size, tuple):
        raise InputError("a Sudoku is square: give --size its side, and --box the boxes")


def run(arguments: Namespace) -> int:
    _check_family(arguments)
    if arguments.family == "sliding":
        return _run_sliding(arguments)
    options = {key: value for key in _OPTIONS if (value := getattr(arguments, key)) is not None}
    if arguments.method != "rollback" and (stray := options.keys() & {"order", "depth"}):
        raise InputError(f"--{min(stray)} is for --method rollback")
    if arguments.study:
        if stray := options.keys() & set(_TARGETS):
            raise InputError(f"--study takes no --{min(stray)}: it runs every method on 9×9")
        summaries = study_methods(arguments.count or _STUDIED, seed=arguments.seed or 0)
        rows = [json.dumps(asdict(each) | {"verdicts": dict(each.verdicts)}) for each in summaries]
        print("\n".join(rows if arguments.json else _table(summaries)))
        return 0
    if isinstance(arguments.box, tuple):
        options.setdefault("size", arguments.box[0] * arguments.box[1])
    count, verdicts, status = arguments.count or 1, Counter[Verdict](), 0
    puzzles = generate(count, box=arguments.box, **options)
    try:
        with Output(count) as output:
            for made in puzzles:
                verdicts[made.verdict] += 1
                output.print(json.dumps(_as_json(made)) if arguments.json else _line(made.puzzle))
                output.advance()
    except TimeoutError as error:
        print(f"puzzlebench: made {verdicts.total()} of {count}: {error}", file=sys.stderr)
        status = 1
    if arguments.method not in (None, "dig"):
        found = ", ".join(f"{number} {verdict}" for verdict, number in verdicts.most_common())
        unrated = ", and its level is only a number of blanks" if arguments.level else ""
        print(
            f"puzzlebench: warning: {arguments.method} does not ensure a unique solution{unrated}. "
            f"Verdicts: {found or 'no puzzles'}",
            file=sys.stderr,
        )
    return status


def _line(puzzle: BaseSudoku) -> str:
    return json.dumps(to_json(puzzle)) if puzzle.rule_names() else str(puzzle)


def _as_json(made: Generated) -> dict[str, Any]:
    puzzle = made.puzzle
    return {
        "puzzle": str(puzzle),
        "solution": made.solution and puzzle.format(made.solution),
        "verdict": made.verdict,
        "clues": len(puzzle.given_digits()),
        "attempts": made.attempts,
    } | ({"variant": to_json(puzzle)} if puzzle.rule_names() else {})


def _table(summaries: list[MethodSummary]) -> list[str]:
    rows = [["method", "attempts a grid", "stored", "ms a puzzle", "none", "one", "several"]]
    for each in summaries:
        filled = each.puzzles - each.stored
        kinds = Verdict.NONE, Verdict.UNIQUE, Verdict.MULTIPLE
        rows.append(
            [
                each.method + (f", {each.order} order, depth {each.depth}" if each.order else ""),
                f"{each.attempts / filled:.1f}" if filled else f"over {each.attempts}",
                f"{each.stored / each.puzzles:.1%}",
                f"{1000 * each.seconds / each.puzzles:.2f}",
                *(f"{each.verdicts.get(kind, 0) / each.puzzles:.1%}" for kind in kinds),
            ]
        )
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, rest, others)]) for name, *rest in rows]


def _run_sliding(arguments: Namespace) -> int:
    options = {key: value for key in _SLIDING if (value := getattr(arguments, key)) is not None}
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
            print(_aligned(_HEADINGS))
        print(
            json.dumps(asdict(summary)) if arguments.json else _aligned(_shuffle_row(summary)),
            flush=True,
        )
    return 0


def _shuffle_row(summary: ShuffleSummary) -> list[str]:
    # To leave out the boards that ran out of time would be to leave out the farthest.
    lengths, plus = summary.distances + summary.bounds, "+" * bool(summary.bounds)
    exact = lengths.count(summary.moves) / len(lengths)
    return [
        "uniform" if summary.moves is None else str(summary.moves),
        f"{sum(lengths) / len(lengths):.1f}{plus}",
        f"{min(lengths)}{plus}",
        f"{max(lengths)}{plus}",
        "" if summary.moves is None else f"{exact:.0%}{plus}",
        str(len(summary.bounds)),
    ]


def _aligned(cells: Sequence[str]) -> str:
    return "  ".join(map(str.rjust, cells, map(len, _HEADINGS)))
