"""`puzzlebench verify`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...models import ModelPuzzle, Puzzle, Solution
from ...models.core.wording import abridged, plural, printable
from ...solvers import Find, Verdict
from ...workshop import Answer
from .. import answering
from ..answering import Formatters, Tally, answer_all, solution_json
from ..output import LACKS_DRAWINGS, Output, drawn, highlight, highlighted_cells, place, small_print

if TYPE_CHECKING:
    from ...workshop.bulk.long_lists import Rows

EXAMPLES = """\
  puzzlebench verify book.txt
  puzzlebench verify book.txt --solver sat,cpsat --json
  puzzlebench verify book.xlsx --out audit.xlsx
  puzzlebench verify book.xlsx --audit --out audit.html

It shows each faulty puzzle, then a summary, and exits with 1 unless every puzzle
is proved to have exactly one solution, and every answer key is right.
With --audit, a repeated puzzle or solution is a fault too; lacking symmetry or
minimality is not."""

_MOST_NAMED = 12
_SUMMARY = {
    Verdict.UNIQUE: "unique",
    Verdict.MULTIPLE: "with multiple solutions",
    Verdict.NONE: "with no solution",
    Verdict.UNKNOWN: "unknown",
    Verdict.INVALID: "invalid",
}


def add_arguments(parser: ArgumentParser) -> None:
    answering.add_arguments(parser)
    parser.add_argument(
        "--audit",
        action="store_true",
        help="also report clues, symmetry, minimality, rating and duplicates",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="write each row's verdict to this .xlsx, .csv or .tsv file; with --audit, also .html",
    )


def run(arguments: Namespace) -> int:
    if arguments.audit:
        from ..audit.run import run_audit

        return run_audit(arguments, _as_json, _evidence)
    saving = nullcontext()
    if arguments.out:
        from ..audit.files import verdict_file

        saving = verdict_file(arguments.out, arguments.inputs)
    with saving as file:
        tally = answer_all(arguments, Find(2), Formatters(_as_json, _show, _rows_json, None), file)
    if not arguments.json:
        print(_summary(tally))
    return int(tally.verdicts[Verdict.UNIQUE] < tally.verdicts.total() or tally.wrong_keys > 0)


def _summary(tally: Tally) -> str:
    verdicts, total = tally.verdicts - tally.lacking_drawings, tally.verdicts.total()
    parts = [f"{verdicts[each]} {words}" for each, words in _SUMMARY.items() if verdicts[each]]
    if lacking := tally.lacking_drawings.total():
        parts.append(f"{lacking} {LACKS_DRAWINGS}")
    besides = {"a wrong answer key": tally.wrong_keys, "a warning": tally.warnings}
    notes = "".join(f"; {count} with {words}" for words, count in besides.items() if count)
    return f"{plural(total, 'puzzle')}: {', '.join(parts)}{notes}"


def _as_json(answer: Answer) -> dict[str, Any]:
    return {
        "verdict": answer.verdict,
        **solution_json(answer),
        **solution_json(answer, "other", 1),
        "answer_key": answer.answer_key,
    }


def _rows_json(rows: Rows) -> dict[str, Any]:
    from ..bulk_rows import either, solutions

    return {
        "verdict": Verdict.UNIQUE,
        "solution": solutions(rows),
        "other": None,
        "answer_key": [either(rows.keyed, '"fits"', "null")],
    }


def _show(answer: Answer, output: Output) -> None:
    entry, is_unique = answer.entry, answer.verdict is Verdict.UNIQUE
    if is_unique and answer.answer_key != "wrong":
        if answer.message:
            output.warn(entry, f"unique, but {answer.message}")
        if lines := small_print(entry):
            output.print("\n  ".join([f"{place(entry)}: unique", *lines]) + "\n")
        return
    message = printable(answer.message)
    finding = (
        f"unique, but {highlight(message)}"
        if is_unique
        else f"{highlight(answer.verdict)}: {message}"
    )
    head = f"{place(entry)}: {message if answer._lacks_drawings else finding}"
    output.print("\n  ".join([head, *small_print(entry), *_evidence(answer)]) + "\n")


def _evidence(answer: Answer) -> list[str]:
    entry, two = answer.entry, answer.solutions[:2]
    if entry.puzzle and entry.puzzle.is_drawn:
        return _pictures(entry.puzzle, answer)
    if entry.puzzle and len(two) == 2 and (lines := _difference(entry.puzzle, *two)):
        return lines
    if entry.puzzle and answer.solution and answer.verdict is Verdict.UNIQUE:
        return list(_against_keys(entry.puzzle, answer.solution, entry.known_solutions))
    if isinstance(entry.puzzle, ModelPuzzle):  # its text may be a whole file
        return [_values_that_differ(entry.puzzle, *two)] if len(two) == 2 else []
    written = str(entry.puzzle) if entry.puzzle else entry.text
    return [printable(line.expandtabs()[:8000]) for line in written.split("\n") if line]


def _pictures(puzzle: Puzzle, answer: Answer) -> list[str]:
    """Two solutions, or the solution and a wrong key, with brackets where they differ."""
    two, titles = answer.solutions[:2], ["one solution", "another"]
    if answer.verdict is Verdict.UNIQUE:
        two = [*two, *(key for key in answer.entry.known_solutions if key not in two)][:2]
        titles = ["the solution", "the key"]
    if answer.verdict is Verdict.NONE:
        return drawn(*filter(None, [puzzle.to_picture()]), label=True)
    if len(pictures := list(filter(None, map(puzzle.to_picture, two)))) < 2:
        return []
    one, other = pictures
    return drawn(one._marked_against(other), other._marked_against(one), titles=titles, label=True)


def _difference(puzzle: Puzzle, one: Solution, other: Solution) -> list[str]:
    """The puzzle, with `a/b` in each cell where two solutions differ; nothing if it has none."""
    from ...models.formats.terminal import cell_texts, is_boxed, render_text

    pictures = list(filter(None, map(puzzle.to_picture, [None, one, other])))
    if len(pictures) < 3 or len({each.sides for each in pictures}) > 1:
        return []
    givens, *solved = map(cell_texts, pictures)
    marked = {n: f"{a}/{b}" for n, (a, b) in enumerate(zip(*solved, strict=True)) if a != b}
    lines = render_text(pictures[0], highlighted_cells(givens, marked)) if marked else []
    # Boxes are clear without the frame around them.
    return [line[2:-2].rstrip() for line in lines[1:-1]] if is_boxed(pictures[0]) else lines


def _values_that_differ(puzzle: Puzzle, one: Solution, other: Solution) -> str:
    pairs = enumerate(zip(one, other, strict=True))
    found = [f"{puzzle.variable_name(n)}={a}/{b}" for n, (a, b) in pairs if a != b]
    return abridged(found, _MOST_NAMED)


def _against_keys(puzzle: Puzzle, solution: Solution, keys: Sequence[Solution]) -> Iterator[str]:
    yield f"solution  {puzzle.format(solution)}"
    for key in keys:
        solution = solution if len(key) == len(solution) else puzzle.main_part(solution)
        if key != solution:
            yield f"key       {puzzle.format(key)}"
        if key != solution and len(key) == len(solution):
            cells = [puzzle.variable_name(n) for n, digit in enumerate(key) if digit != solution[n]]
            where = " ".join(cells) if len(cells) <= _MOST_NAMED else f"{len(cells)} cells"
            yield f"They differ at {where}."
