"""`puzzlebench suites`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ...models import suites
from ...models.formats.inputs import read_suite
from ..options import add_json

EXAMPLES = """\
  puzzlebench suites
  puzzlebench compare hard 16x16      a suite's name is an INPUT
  puzzlebench suites --generate out   make the same files again"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--generate", type=Path, metavar="DIR", help="generate the suites in DIR")
    add_json(parser, "suite")


def run(arguments: Namespace) -> int:
    if arguments.generate:
        from ...workshop.generating.suites.writer import SUITES, write_suites

        def announced() -> Iterator[str]:
            for name in SUITES:
                print(f"Making {name}", file=sys.stderr)
                yield name

        for path in write_suites(arguments.generate, announced()):
            print(f"Wrote {path}", file=sys.stderr)
        return 0
    for name, description in suites().items():
        puzzles = len(read_suite(name, {}))
        if arguments.json:
            print(json.dumps({"name": name, "puzzles": puzzles, "description": description}))
        else:
            print(f"{name:12}{puzzles:3}  {description}")
    return 0
