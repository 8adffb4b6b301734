"""`puzzlebench repair`"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...models import Entry, InputError, read, suites
from ...models.core.wording import plural
from ...solvers import Stop
from ...workshop.diagnosis.mended_file import MendedFile, is_changed
from ...workshop.diagnosis.repair import Repair, repair
from ...workshop.symmetry import SYMMETRIES, symmetry_named
from ..options import add_analysis, limit_options, read_options
from ..output import Output, place, readable, rule_names, wrap
from .why import FAILURES, heading, marked_grid

EXAMPLES = """\
  puzzlebench repair broken.txt
  puzzlebench repair book.xlsx --symmetry --json
  puzzlebench repair draft.txt --symmetry rotational --time-limit 5
  puzzlebench repair book.csv --out mended.csv

If a change to one given, or to one number in a rule, mends the puzzle, it leads with
that; of several, with the likeliest typing error. It also removes the fewest givens
that leave a solution, and then adds the fewest that leave just one: the answer key,
if the input has one. Each repair is verified. If the time runs out, the best so far
is shown, and is not called the fewest."""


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
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="write every row, with the broken puzzles mended"
    )
    parser.add_argument("--format", metavar="NAME", help="of --out, as for convert")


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
    if arguments.format and not arguments.out:
        raise InputError("--format is for --out")
    entries = read(arguments.inputs, **read_options(arguments))
    file = arguments.out and MendedFile(arguments.out, arguments.format, entries, arguments.inputs)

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
    if file:
        for line in *file.write(results), *_account(entries, results, arguments.out):
            print(readable(line), file=sys.stderr)
    return int(any(each.stop in FAILURES for each in results))


def _lines(each: Repair) -> list[str]:
    lines = heading(each.entry, each.message)
    label = "Repaired givens" if rule_names(each.entry) else "Repaired"
    if best := each.correction:
        if best.clue.kind == "given":
            marks = {best.clue.cells[0]: f"-{best.typed}+{best.meant}"}
            lines += marked_grid(best.puzzle, marks, "- the digit as typed; + the one to put there")
            lines.append(f"{label}: {best.puzzle}")
        else:
            marks = dict.fromkeys(best.clue.cells, "*")
            lines += marked_grid(best.puzzle, marks, f"* the cells of {best.clue}")
    else:
        marks = {clue.cells[0]: f"-{clue.digit}" for clue in each.remove if clue.kind == "given"}
        for clue in each.add:
            marks[clue.cells[0]] = f"{marks.get(clue.cells[0], '')}+{clue.digit}"
        lines += marked_grid(each.puzzle, marks, "+ a given to add; - one to remove")
        if each.add or each.remove:
            lines.append(f"{label}: {each.puzzle}")
    if each.corrections[bool(best) :]:
        changes = ", ".join(map(str, each.corrections))
        lines += wrap(
            f"Typing errors, likeliest first (any one change mends it): {changes}", rest="  "
        )
    return lines


def _account(entries: Sequence[Entry], results: Sequence[Repair], path: Path) -> Iterator[str]:
    """What --out has written, with each row that needs a second look."""
    for entry, each in zip(entries, results, strict=False):
        where, count = place(each.entry), len(each.corrections)
        if not each.mended:
            yield f"{where}: {'not mended' if entry.puzzle else 'unreadable'}; kept as it came"
        elif each.correction and (count > 1 or each.stop is not Stop.COMPLETE):
            among = plural(count, "correction") + " found in time" * (
                each.stop is not Stop.COMPLETE
            )
            yield f"{where}: chose {each.correction} among {among}; check it against the source"
        elif is_changed(each) and not each.correction:
            yield f"{where}: givens were added or removed; other repairs may do as well"
    mended, left = sum(map(is_changed, results)), sum(not each.mended for each in results)
    counts = f"{mended} mended, {len(results) - mended - left} sound"
    yield (
        f"Wrote {plural(len(results), 'row')} to {path}: {counts}"
        + f", {left} not mended" * bool(left)
    )
