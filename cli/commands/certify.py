"""`puzzlebench certify`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...models import read
from ...workshop.certificates.certify import Certification, certify
from ..options import add_analysis, limit_options, read_options
from ..output import Output, place, readable

EXAMPLES = """\
  puzzlebench certify puzzle.txt --out proof
  puzzlebench certify book.txt --out proofs --jobs 2
  puzzlebench check-proof proofs

A certificate is a folder with the puzzle, its solution, a CNF that excludes that
solution, and a DRAT proof that no other is left. Several puzzles get a numbered
subfolder each. Exit status 1 means that a puzzle got no certificate."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--replace", action="store_true", help="remove certificates in DIR from another input")
    add_analysis(parser)


def run(arguments: Namespace) -> int:
    entries = read(arguments.inputs, **read_options(arguments))

    def show(each: Certification) -> None:
        output.advance()
        entry = each.entry
        if arguments.json:
            solution = entry.puzzle and each.solution and entry.puzzle.format(each.solution)
            values = {"folder": each.folder and str(each.folder), "solution": solution}
            values |= {"verdict": each.verdict, "stop": each.stop, "message": each.message}
            return output.print_json(entry, values)
        output.caution(entry)
        fault = f"{'no certificate' if entry.puzzle else 'invalid'}: {each.message}"
        news = f"unique; certificate in {each.folder}" if each.folder else fault
        output.print(readable(f"{place(entry)}: {news}"))

    with Output(len(entries)) as output:
        options = limit_options(arguments) | {"replace": arguments.replace}
        results = certify(entries, arguments.out, on_certification=show, **options)
    failed = sum(each.folder is None for each in results)
    if len(results) > 1 and not arguments.json:
        summary = f"{len(results)} puzzles: {len(results) - failed} certified"
        print(summary + f", {failed} not" * bool(failed))
    return int(failed > 0)
