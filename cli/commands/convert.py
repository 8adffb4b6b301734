"""`puzzlebench convert`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...models import Entry
from ...models.core.wording import plural, printable
from ...models.families.sudoku.writers.formats import FORMATS
from ...workshop import convert
from ..options import add_inputs
from ..output import place

EXAMPLES = """\
  puzzlebench convert book.xlsx --format line
  puzzlebench convert book.txt --out book.csv
  puzzlebench convert book.txt --format xlsx-grids --out grids.xlsx
  puzzlebench convert killer.fpuzzles --format json
  puzzlebench convert islands.txt --family nurikabe --format link

Pencil puzzles take line, grid, link (puzz.link), game-id (Tatham), non, json and jsonl.
It refuses a format that would lose a rule, pencil marks or the shape of the boxes.
It exits with 1 if a row cannot be read; the other rows are written."""


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser, families=True)
    add = parser.add_argument
    add(
        "--format",
        choices=list(FORMATS),
        metavar="F",
        help=f"{', '.join(FORMATS)} (default: by the ending of --out)",
    )
    add("--out", type=Path, metavar="FILE", help="default: standard output")
    add("--drop-warnings", action="store_true", help="allow a format that cannot store warnings")


def run(arguments: Namespace) -> int:
    def report(entry: Entry) -> None:
        print(f"{place(entry)}: invalid, left out: {printable(entry.error)}", file=sys.stderr)

    done = convert(
        arguments.inputs,
        arguments.format,
        out=arguments.out or sys.stdout.buffer,
        box=arguments.box,
        symbols=arguments.symbols,
        encoding=arguments.encoding,
        family=arguments.family,
        drop_warnings=arguments.drop_warnings,
        on_invalid=report,
    )
    for warning in done.warnings:
        print(f"puzzlebench: warning: {printable(warning)}", file=sys.stderr)
    if not done.count:
        print("puzzlebench: no row could be read, so nothing was written", file=sys.stderr)
    elif arguments.out:
        puzzles = plural(done.count, "puzzle")
        print(f"Wrote {puzzles} to {printable(str(arguments.out))}", file=sys.stderr)
    return int(bool(done.invalid))
