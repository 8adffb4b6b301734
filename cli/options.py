"""The arguments that mean the same in every command."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any, get_args

from ..models.families.sudoku.classic import BoxChoice
from ..models.families.sudoku.readers.symbols import FamilyName, Goal


def add_common(
    parser: ArgumentParser, *, solvers: str, time_limit: str, inputs_needed: bool = True
) -> None:
    add = parser.add_argument
    add_inputs(parser, needed=inputs_needed, families=True)
    add(
        "--solver",
        action="append",
        metavar="A,B",
        help=f"backends, as `puzzlebench solvers` lists them (default: {solvers})",
    )
    add_limits(parser, each="puzzle and solver", time_limit=time_limit)
    add("--seed", type=int, metavar="N", help="for all random choices (default: 0)")
    add_json(parser, "puzzle")


def add_analysis(parser: ArgumentParser, *, time_limit: float) -> None:
    """The common arguments of a command that has no choice of solver."""
    add_inputs(parser)
    add_limits(parser, each="puzzle", time_limit=f"{time_limit:g}")
    parser.add_argument("--seed", type=int, metavar="N", help="accepted, but nothing is random")
    add_json(parser, "puzzle")


def add_limits(parser: ArgumentParser, *, each: str, time_limit: str) -> None:
    add = parser.add_argument
    add(
        "--time-limit",
        type=above_zero,
        metavar="SECONDS",
        help=f"for each {each}; inf for none (default: {time_limit})",
    )
    add("--mem-limit", type=above_zero, metavar="MB", help="for each worker (default: none)")
    add("--jobs", type=at_least(1), metavar="N", help="attempts at a time (default: 1)")


def add_inputs(parser: ArgumentParser, *, needed: bool = True, families: bool = False) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+" if needed else "*",
        metavar="INPUT",
        help="a file, a folder, - for standard input, a bundled suite, or a puzzle typed in place",
    )
    add_box(parser, families=families)
    add(
        "--symbols",
        metavar="DIGITS",
        help="what stands for the digits, in order, as 0-F or A-P (default: as the file shows)",
    )
    if families:
        add_goal(parser)
        add(
            "--colours",
            "--colors",
            type=at_least(1),
            metavar="K",
            help="colour a graph with K colours (default: with as few as can be)",
        )
        add(
            "--reconstruct",
            action="store_true",
            default=None,
            help="find the games that lead to an Othello position, not its endgame",
        )


def add_goal(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--goal", choices=get_args(Goal), help="of a sliding puzzle (default: blank-last)"
    )


def add_box(parser: ArgumentParser, *, families: bool = False) -> None:
    parser.add_argument(
        "--box",
        type=_box,
        default="auto",
        metavar="RxC|none",
        help="rows and columns of a box, or none for Latin squares (default: as square as can be)",
    )
    choices = get_args(FamilyName) if families else ["sudoku"]
    parser.add_argument("--family", choices=choices, help="the kind of puzzle")


def add_json(parser: ArgumentParser, thing: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"print a JSON object for each {thing}")


def read_options(arguments: Namespace) -> dict[str, Any]:
    """Those of `add_inputs` with all the families, as keywords for `read`."""
    keys = "box", "symbols", "family", "goal", "colours"
    options = {key: getattr(arguments, key) for key in keys}
    return options | {"reconstruct": bool(arguments.reconstruct)}


def run_options(arguments: Namespace) -> dict[str, Any]:
    """The common options that were given, as keywords for the Python functions."""
    options = {key: getattr(arguments, key) for key in ("time_limit", "mem_limit", "jobs", "seed")}
    options["solvers"] = arguments.solver
    return {key: value for key, value in options.items() if value is not None}


def limit_options(arguments: Namespace) -> dict[str, Any]:
    """Those of `add_limits` that were given, likewise."""
    options = {key: getattr(arguments, key) for key in ("time_limit", "mem_limit", "jobs")}
    return {key: value for key, value in options.items() if value is not None}


def at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return parse


def above_zero(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number above 0")


def _box(text: str) -> BoxChoice:
    if text.lower() in ("none", "auto"):
        return None if text.lower() == "none" else "auto"
    if match := re.fullmatch(r"([1-9][0-9]?)[xX×]([1-9][0-9]?)", text):
        return int(match[1]), int(match[2])
    raise ArgumentTypeError(f"{text!r} is neither ROWSxCOLUMNS, as in 2x3, nor none")
