"""`puzzlebench repair`"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ...models import InputError, read, suites
from ...workshop.diagnosis.repair import Repair, repair
from ...workshop.symmetry import SYMMETRIES, symmetry_named
from ..options import add_analysis, limit_options, read_options
from ..output import Output, rule_names, wrap
from .why import FAILURES, heading, marked_grid

EXAMPLES = """\
  puzzlebench repair broken.txt
  puzzlebench repair book.xlsx --symmetry --json
  puzzlebench repair draft.txt --symmetry rotational --time-limit 5

It removes the fewest givens that leave a solution, and then adds the fewest that
leave just one: the answer key, if the input has one. Each repair is verified. If
the time runs out, the best so far is shown, and is not called the fewest."""


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis(parser)
    parser.add_argument(
        "--symmetry",
        nargs="?",
        const="keep",
        default="none",
        metavar="NAME",
        help=f"keep the symmetry of the givens, or give them one: {', '.join(SYMMETRIES)}",
    )
    parser.add_argument("--ignore-key", action="store_true", help="any solution will do")


def disambiguate(words: list[str]) -> list[str]:
    """A bare `--symmetry` must not take the input after it for a name."""
    return [
        "--symmetry=keep" if word == "--symmetry" and _is_input(after) else word
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


def _is_input(word: str) -> bool:
    try:
        symmetry_named(word)
    except InputError:
        is_word = word.replace("-", "").isalpha()
        return word != "keep" and (not is_word or os.path.exists(word) or word in suites())
    return False


def run(arguments: Namespace) -> int:
    entries = read(arguments.inputs, **read_options(arguments))

    def show(each: Repair) -> None:
        output.advance()
        if arguments.json:
            return output.print_json(each.entry, each.to_dict())
        output.print("\n".join(_lines(each)) + "\n" * (each.entry is not entries[-1]))

    with Output(len(entries)) as output:
        results = repair(
            entries,
            symmetry=arguments.symmetry,
            use_key=not arguments.ignore_key,
            on_repair=show,
            **limit_options(arguments),
        )
    return int(any(each.stop in FAILURES for each in results))


def _lines(each: Repair) -> list[str]:
    lines = heading(each.entry, each.message)
    marks = {clue.cells[0]: f"-{clue.digit}" for clue in each.remove if clue.kind == "given"}
    for clue in each.add:
        marks[clue.cells[0]] = f"{marks.get(clue.cells[0], '')}+{clue.digit}"
    lines += marked_grid(each.puzzle, marks, "+ a given to add; - one to remove")
    if each.add or each.remove:
        label = "Repaired givens" if rule_names(each.entry) else "Repaired"
        lines.append(f"{label}: {each.puzzle}")
    if each.typos:
        typos = ", ".join(map(str, each.typos))
        lines += wrap(f"Likely typing errors (any one change mends it): {typos}", rest="  ")
    return lines
