"""`puzzlebench encode`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ...models import Entry, InputError, read
from ...models.core.wording import printable
from ...models.formats.atomic import refuse_if_input, write_folder
from ...solvers import encode
from ...solvers.encodings.export import ENDINGS
from ..options import add_inputs, read_options
from ..output import place, save

EXAMPLES = """\
  puzzlebench encode one.txt --format dimacs > one.cnf; cadical one.cnf
  puzzlebench encode one.txt --format minizinc --out one.mzn; minizinc one.mzn
  puzzlebench encode hard --format lp --out hard-lp      a file for each puzzle

Comments in the file say how to read a solution back. Only minizinc and lp hold an
objective. A graph needs --colours."""


def add_arguments(parser: ArgumentParser) -> None:
    add_inputs(parser, families=True)
    add = parser.add_argument
    add("--format", choices=list(ENDINGS), required=True)
    add("--out", type=Path, metavar="PATH", help="a file; for several puzzles, a new folder")


def run(arguments: Namespace) -> int:
    entries = read(arguments.inputs, **read_options(arguments))
    out, several = arguments.out, len(entries) > 1
    if several and not out:
        raise InputError(
            f"the input has {len(entries)} puzzles, and a file holds one; "
            "--out FOLDER writes a file for each"
        )
    if several and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: exists and is not an empty folder; name another --out")
    if out:
        refuse_if_input(out, arguments.inputs)
    failures: list[Entry] = []

    def files() -> Iterator[tuple[str, str]]:
        for number, entry in enumerate(entries, 1):
            if entry.warning:
                print(f"{place(entry)}: warning: {printable(entry.warning)}", file=sys.stderr)
            try:
                if entry.puzzle is None:
                    raise InputError(entry.error)
                text = encode(entry.puzzle, arguments.format)
            except InputError as error:
                if entry.puzzle and not several:
                    raise InputError(f"{place(entry)}: {error}") from None
                print(f"{place(entry)}: {printable(str(error))}", file=sys.stderr)
                failures.append(entry)
                continue
            yield f"{number:0{len(str(len(entries)))}}{ENDINGS[arguments.format]}", text

    if several:
        write_folder(
            out, ((name, text.encode(errors="backslashreplace")) for name, text in files())
        )
    else:
        for _, text in files():
            save(text, out)
    return int(bool(failures))
