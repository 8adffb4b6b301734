"""Picks the command, and turns what goes wrong into a message and an exit status."""

from __future__ import annotations

import argparse
import atexit
import gc
import importlib
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

# Each is a module with EXAMPLES, add_arguments() and run(), imported only when it is called.
_COMMANDS = {
    "compare": "run solvers on the same puzzles; check every answer and compare speed",
    "report": "write a saved run as HTML, Markdown, LaTeX, CSV or JSON",
    "diff": "list changed answers and slowdowns between two saved runs",
    "verify": "say whether each puzzle has exactly one solution",
    "solve": "print a solution of each puzzle",
    "count": "count the solutions of each puzzle",
    "explain": "solve a Sudoku step by step, as a person would tell it",
    "rate": "say how hard each Sudoku is",
    "why": "say why a puzzle is broken, or what a sound one could do without",
    "repair": "mend a Sudoku: correct a typing error, or add and remove the fewest givens",
    "duplicates": "find Sudoku that repeat an earlier one, however disguised",
    "certify": "write a proof, which others can check, that a Sudoku has one solution",
    "check-proof": "check a proof from certify, with no SAT engine",
    "generate": "make Sudoku that have exactly one solution, or sliding puzzles",
    "print": "typeset puzzles as a PDF book, or one as SVG",
    "convert": "write puzzles in another format: text, links, JSON, CSV or XLSX",
    "encode": "write a puzzle as DIMACS CNF, MiniZinc, LP or a graph",
    "serve": "a local page: watch the solvers think, race them, and play",
    "solvers": "list the backends and their options",
    "techniques": "list the techniques that explain can use",
    "suites": "list the bundled suites of puzzles",
}

_EPILOG = """\
examples:
  puzzlebench compare                 several Sudoku solvers, side by side
  puzzlebench verify book.txt         which puzzles have exactly one solution?
  puzzlebench explain puzzle.txt      the solve, a sentence for each step
  puzzlebench verify --help           a command's options

exit status: 0 all is well, 1 a finding, 2 a wrong call or an unreadable file,
130 interrupted"""

# A puzzle whose blanks are dashes would pass for an option.
_DASHED_PUZZLE = re.compile(r"-[-0-9A-Z._*\s,|]{8}|-[-0-9a-z._*]{80}")


class _StandardOutput(io.BufferedWriter):
    """Names itself in the error when it cannot be written to."""

    def write(self, data: Any, /) -> int:
        return self._named(super().write, data)

    def flush(self) -> None:
        self._named(super().flush)

    def _named(self, method: Callable[..., Any], *arguments: object) -> Any:
        try:
            return method(*arguments)
        except OSError as error:
            error.filename = "standard output"
            raise


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    for stream, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, stream) is None:  # closed by the shell
            setattr(sys, stream, open(os.devnull, mode))  # noqa: SIM115
    if sys.stdout is sys.__stdout__ and isinstance(old := sys.stdout, io.TextIOWrapper):
        old.flush()
        # Always with a buffer: without, a signal would cut a long write short and lose the rest.
        sys.stdout = io.TextIOWrapper(
            _StandardOutput(io.FileIO(old.fileno(), "w", closefd=False)),
            old.encoding,
            line_buffering=old.line_buffering or old.write_through,
        )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            status = _run(list(sys.argv[1:] if argv is None else argv))
        except SystemExit:  # after --help
            sys.stdout.flush()
            raise
        sys.stdout.flush()
        if argv is None:
            atexit.register(gc.freeze)  # collecting cycles at exit takes a tenth of a short run
        return status
    except KeyboardInterrupt:
        print("puzzlebench: interrupted", file=sys.stderr)
        return 130
    except OSError as error:
        is_closed = isinstance(error, BrokenPipeError)
        with suppress(OSError):
            if not is_closed:
                _fail(f"{error.filename or 'cannot go on'}: {error.strerror or error}")
        for output in sys.stdout, sys.stderr:
            try:
                output.flush()
            except OSError:  # Python would try it again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())
        return 141 if is_closed else 2


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in _COMMANDS:
        return _without_command(argv)
    name = argv[0]
    command = importlib.import_module(f".commands.{name.replace('-', '_')}", __package__)
    parser = argparse.ArgumentParser(
        f"puzzlebench {name}",
        description=f"{_COMMANDS[name][0].upper()}{_COMMANDS[name][1:]}.",
        epilog=f"examples:\n{command.EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation in a script would break when an option is added
    )
    command.add_arguments(parser)
    words = [f" {word}" if _is_dashed_puzzle(word) else word for word in argv[1:]]
    if hasattr(command, "disambiguate"):
        words = command.disambiguate(words)
    from ..models import InputError
    from .options import parse

    try:
        return command.run(parse(parser, words))
    except InputError as error:
        return _fail(str(error))


def _is_dashed_puzzle(word: str) -> bool:
    return len(word) >= 14 and bool(_DASHED_PUZZLE.match(word))


def _without_command(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "puzzlebench",
        description="Which way of solving this puzzle is right, and which is fastest?",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    if parser.parse_args(argv).version:
        from importlib.metadata import version

        print("puzzlebench", version("puzzlebench"))
        return 0
    parser.print_help(sys.stderr)
    return 2


def _fail(message: str) -> int:
    from ..models.core.wording import printable

    print(f"puzzlebench: error: {printable(message)}", file=sys.stderr)
    return 2
