"""The arguments that mean the same in every command."""

from __future__ import annotations

from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from typing import Any

from ..models import FamilyOption, InputError, family_names, get_family
from ..models.core.registry import all_options, check_encoding, default_family

_READ = "read_"
"""The prefix of the `dest` of an option of any family but the default one."""


def add_common(
    parser: ArgumentParser, *, solvers: str, time_limit: str, inputs_needed: bool = True
) -> None:
    add = parser.add_argument
    add_inputs(parser, needed=inputs_needed, families=True)
    backends = f"those that `puzzlebench solvers` lists, or file.py:Class (default: {solvers})"
    add("--solver", action="append", metavar="A,B", help=backends)
    add_limits(parser, each="puzzle and solver", time_limit=time_limit)
    add("--seed", type=int, metavar="N", help="for all random choices (default: 0)")
    add_json(parser, "puzzle")


def add_analysis(parser: ArgumentParser, families: bool = False) -> None:
    """Add the common arguments of a command that has no choice of solver."""
    from ..workshop.solving.answers import DEFAULT_TIME_LIMIT  # `report` and `diff` do without

    add_inputs(parser, families=families)
    add_limits(parser, each="puzzle", time_limit=f"{DEFAULT_TIME_LIMIT:g}")
    parser.add_argument("--seed", type=int, metavar="N", help="accepted, but nothing is random")
    add_json(parser, "puzzle")


def add_time_limit(parser: ArgumentParser, each: str, default: str) -> None:
    text = f"for each {each}; inf for none (default: {default})"
    parser.add_argument("--time-limit", type=above_zero, metavar="SECONDS", help=text)


def add_limits(parser: ArgumentParser, *, each: str, time_limit: str) -> None:
    from ..solvers.runner.limits import MOST_JOBS

    add = parser.add_argument
    add_time_limit(parser, each, time_limit)
    add("--mem-limit", type=above_zero, metavar="MB", help="for each worker (default: none)")
    add("--jobs", type=at_least(1, MOST_JOBS), metavar="N", help="attempts at a time (default: 1)")


def add_inputs(parser: ArgumentParser, *, needed: bool = True, families: bool = False) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+" if needed else "*",
        metavar="INPUT",
        help="a file, a folder, - for standard input, a bundled suite, a puzzle typed in "
        "place, or file.py:name",
    )
    text = "of text files, as cp1250 or shift-jis (default: UTF-8, -16 or -32, cp1252 or cp1251)"
    add("--encoding", type=_argument(check_encoding), metavar="NAME", help=text)
    for option in default_family().options:
        add_family_option(parser, option)
    if families:
        flag = add("--family", type=_argument(_family), metavar="NAME")
        parser.set_defaults(family_flag=flag)
    else:
        add("--family", choices=[default_family().name], help="the kind of puzzle")


def add_family_option(parser: ArgumentParser, option: FamilyOption, prefix: str = "") -> None:
    flags = [f"--{name.replace('_', '-')}" for name in (option.name, *option.aliases)]
    value: dict[str, Any] = {"action": "store_true"}
    if option.parse:
        value = {"type": _argument(option.parse), "metavar": option.metavar or option.name.upper()}
    default = None if prefix else option.default
    text = option.help.replace("%", "%%")
    parser.add_argument(*flags, dest=prefix + option.name, default=default, help=text, **value)


def parse(parser: ArgumentParser, words: Sequence[str]) -> Namespace:
    """Parse a command line. Other families are loaded only if it may use their options."""
    if parser.get_default("family_flag"):
        if {"-h", "--help"}.isdisjoint(words):
            arguments, unknown = parser.parse_known_intermixed_args(words)
            if not unknown:
                return arguments
        add_other_families(parser)
    return parser.parse_intermixed_args(words)


def add_other_families(parser: ArgumentParser) -> None:
    """Add their options to a parser that `add_inputs` has set up for all families."""
    names = ", ".join(family_names())
    parser.get_default("family_flag").help = f"{names} (default: as the input shows)"
    added = {option.name for option in default_family().options}
    for option in all_options():
        if option.name not in added:  # families may share an option
            added.add(option.name)
            try:
                add_family_option(parser, option, _READ)
            except ArgumentError:
                raise InputError(
                    f"a family's option {option.name!r} is the command's own"
                ) from None


def add_json(parser: ArgumentParser, thing: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"print a JSON object for each {thing}")


def read_options(arguments: Namespace) -> dict[str, Any]:
    """The options of `add_inputs`, as keywords for `read`."""
    keys = "family", "encoding", *(option.name for option in default_family().options)
    others = {k: v for k, v in vars(arguments).items() if k.startswith(_READ) and v is not None}
    named = {key: getattr(arguments, key) for key in keys}
    return named | {key.removeprefix(_READ): value for key, value in others.items()}


def run_options(arguments: Namespace) -> dict[str, Any]:
    """The common options that were given, as keywords for the Python functions."""
    options = limit_options(arguments) | {"seed": arguments.seed, "solvers": arguments.solver}
    return {key: value for key, value in options.items() if value is not None}


def limit_options(arguments: Namespace) -> dict[str, Any]:
    """The options of `add_limits` that were given, as keywords."""
    options = {key: getattr(arguments, key) for key in ("time_limit", "mem_limit", "jobs")}
    return {key: value for key, value in options.items() if value is not None}


def at_least(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        if most is not None and int(text) > most:
            raise ArgumentTypeError(f"{text!r} is more than the most, {most:,}")
        return int(text)

    return parse


def above_zero(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number above 0")


def _family(name: str) -> str:
    return get_family(name).name


def _argument(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """Wrap a parser so that argparse shows the ValueError's own message."""

    def parsed(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    return parsed
