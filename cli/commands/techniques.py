"""`puzzlebench techniques`"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ...models.formats.wrapping import pad, width_of
from ...solvers.backends.deduction.catalogue import CATALOGUE, SETS, UNIQUENESS, Finder
from ...solvers.backends.deduction.selection import choose
from ..options import add_json
from ..output import readable

EXAMPLES = """\
  puzzlebench techniques
  puzzlebench techniques basic,fish
  puzzlebench techniques explainer --json"""

_HOW = f"""
--techniques takes names between commas, in any case and order:
  x-wing,singles   techniques and families, as above
  basic,wings      sets, each holding those before it:
                   {", ".join(SETS)}
  no-uniqueness    takes some away; from all, if nothing comes before it
  basic,mine.py    adds the Techniques that a Python file defines
  explainer        alone: Sudoku Explainer's list and order, which rate uses"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "choice", nargs="*", metavar="CHOICE", help="as for explain --techniques (default: all)"
    )
    add_json(parser, "technique")


def run(arguments: Namespace) -> int:
    first: dict[str, Finder] = {}
    for finder in choose(arguments.choice or "all"):
        first.setdefault(finder.name, finder)
    techniques = list(map(_describe, first.values()))
    if arguments.json:
        print("\n".join(map(json.dumps, techniques)))
        return 0
    rows = [["technique", "family", "set", "assumes one solution"]]
    for each in techniques:
        name, unique = readable(each["name"]), "yes" if each["assumes_unique"] else "no"
        rows.append([name, each["family"], each["set"] or "-", unique])
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(pad, row, widths)).rstrip())
    print(_HOW)
    return 0


def _describe(finder: Finder) -> dict[str, Any]:
    # A user's technique, or one that only `explainer` has, is in no set whatever its family.
    listed = any((finder.name, finder.family) == (each.name, each.family) for each in CATALOGUE)
    sets = (name for name, families in SETS.items() if listed and finder.family in families)
    return {
        "name": finder.name,
        "family": finder.family,
        "set": next(sets, None),
        "assumes_unique": finder.family == UNIQUENESS,
    }
