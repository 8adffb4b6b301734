"""`puzzlebench print`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...models.core.wording import plural, printable
from ...workshop.printing.book import PER_PAGE, NotUniqueError, print_book
from ...workshop.printing.page_layout import PAPERS
from ...workshop.solving.answers import DEFAULT_TIME_LIMIT
from ..options import add_inputs, add_limits, run_options
from ..output import place, readable

EXAMPLES = """\
  puzzlebench print book.txt --out book.pdf --title "Winter Sudoku"
  puzzlebench print easy hard --out book.pdf --per-page 6 --paper letter
  puzzlebench print killer.json --out killer.svg
  puzzlebench print kakuro masyu easy --out mixed.pdf

Every puzzle is first proved to have exactly one solution. If one is not, nothing is
written and the exit status is 1. With --force it is printed, marked, with no answer."""

_OPTIONS = "title", "per_page", "paper", "force", "box", "symbols", "encoding", "family"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_inputs(parser, families=True)
    add("--out", type=Path, required=True, metavar="FILE", help="a .pdf; or a .svg for one puzzle")
    add("--title", default="", metavar="TEXT", help="the book's title, at the head of each page")
    add("--per-page", type=int, choices=PER_PAGE, default=4, help="puzzles a page (default: 4)")
    add("--paper", type=str.lower, choices=list(PAPERS), default="a4", help="(default: a4)")
    add("--no-answers", action="store_true", help="leave out the answers at the back")
    add("--no-levels", action="store_true", help="do not rate the puzzles")
    add("--force", action="store_true", help="also print puzzles that are not proved unique")
    add(
        "--font",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a .ttf or .otf file for characters that DejaVu Sans lacks; may be repeated",
    )
    add("--solver", action="append", metavar="A,B", help="backends for the proof, as for verify")
    add_limits(parser, each="proof and rating", time_limit=f"{DEFAULT_TIME_LIMIT:g}")
    add("--seed", type=int, metavar="N", help="for the solvers (default: 0)")


def run(arguments: Namespace) -> int:
    options = {key: getattr(arguments, key) for key in _OPTIONS} | {"fonts": arguments.font}
    options |= {"answers": not arguments.no_answers, "levels": not arguments.no_levels}
    try:
        printout = print_book(arguments.inputs, arguments.out, **options, **run_options(arguments))
    except NotUniqueError as refusal:
        for each in refusal.answers:
            _warn(f"{place(each.entry)}: {each.verdict}: {each.message}")
        can_force = any(each.entry.puzzle for each in refusal.answers)
        _warn(f"puzzlebench: {refusal}{'; fix that, or say --force' * can_force}")
        return 1
    for warning in printout.warnings:
        _warn(warning)
    puzzles, pages = plural(printout.puzzles, "puzzle"), plural(printout.pages, "page")
    print(readable(f"{printout.path}: {puzzles} on {pages}"))
    return int(any(not each.entry.puzzle for each in printout.unproved))


def _warn(message: str) -> None:
    print(printable(message), file=sys.stderr)
