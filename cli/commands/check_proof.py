"""`puzzlebench check-proof`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter

from ...models import BaseSudoku, Entry, Puzzle
from ...models.families.sudoku.puzzle_json import to_json
from ...solvers import Stop
from ...workshop.certificates.check import ProofCheck, check_proof
from ..options import add_json, add_time_limit
from ..output import Output, place, readable, small_print

EXAMPLES = """\
  puzzlebench check-proof proof
  puzzlebench check-proof proofs --json

It checks the solution against the rules, builds the CNF afresh from the puzzle, and
follows the proof line by line. Exit status 1 means that a certificate does not hold,
or could not be checked to the end."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", metavar="DIR", help="a certificate, or a folder with some below it")
    add_time_limit(parser, "certificate", "none")
    add_json(parser, "certificate")


def run(arguments: Namespace) -> int:
    def show(each: ProofCheck) -> None:
        output.advance()
        entry = Entry(source=each.source, puzzle=each.puzzle, name=each.name, warning=each.warning)
        if arguments.json:
            solution = each.puzzle and each.solution and each.puzzle.format(each.solution)
            about = to_json(each.puzzle) if isinstance(each.puzzle, BaseSudoku) else None
            values = {"holds": each.holds, "solution": solution, "about": about}
            return output.print_json(entry, values | {"stop": each.stop, "message": each.message})
        # A sound proof of some other puzzle holds too, so the reader must see which it is.
        shape, rules = _about(each.puzzle)
        detail = f"{each.puzzle} has exactly one solution{shape}" if each.holds else each.message
        output.print(readable(f"{place(entry)}: {_word(each)}: {detail}"))
        for line in [*small_print(entry), *rules] if each.holds else ():
            output.print(f"  {line}")

    with Output(None) as output:
        results = check_proof(arguments.folders, time_limit=arguments.time_limit, on_check=show)
    if len(results) > 1 and not arguments.json:
        counts = Counter(map(_word, results))
        words = [word for word in ("proved", "rejected", "not checked") if counts[word]]
        print(f"{len(results)} certificates: {', '.join(f'{counts[w]} {w}' for w in words)}")
    return int(not all(each.holds for each in results))


def _about(puzzle: Puzzle | None) -> tuple[str, list[str]]:
    """All that its line of givens leaves out: its shape, unless that is 9×9's, and each rule."""
    if not isinstance(puzzle, BaseSudoku):
        return "", []
    data = to_json(puzzle)
    (rows, columns), (low, high), box = data["size"], data["digits"], data["box"]
    rules = [
        readable(f"  {rule.pop('rule')} " + ", ".join(f"{k} {v}" for k, v in rule.items())).rstrip()
        for rule in map(dict, data["rules"])
    ]
    if (rows, columns, low, high, box) == (9, 9, 1, 9, [3, 3]):
        return " under the rules below" * bool(rules), rules
    boxes = f"boxes of {box[0]}×{box[1]}" if box else "no boxes"
    kind = "grid" if box or rules or not rows == columns == high - low + 1 else "Latin square"
    shape = f" as a {rows}×{columns} {kind} of the digits {low} to {high}, with {boxes}"
    return shape + ", under the rules below" * bool(rules), rules


def _word(check: ProofCheck) -> str:
    if check.stop is not Stop.COMPLETE:
        return "not checked"
    return "proved" if check.holds else "rejected"
