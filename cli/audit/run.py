"""`puzzlebench verify --audit`"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from ...models import read
from ...models.formats.wrapping import pad, width_of
from ...workshop import Answer
from ...workshop.auditing import Audit, audit
from ..options import read_options, run_options
from ..output import Output, highlight, place, readable, short_place, small_print
from .files import verdict_file
from .summary import facts, finding, headline, summary

_KEYS = (
    *("faults", "same_as", "same_solution_as", "isomorphic_solution_as"),
    *("clues", "symmetry", "minimal"),
    *("rating", "hardest", "level", "effort", "unsettled", "notes"),
)
_COLUMNS = {"verdict": 8, "key": 5, "clues": 5, "symmetry": 14, "minimal": 7}
_COLUMNS |= {"rating": 7, "level": 7, "faults": 0}


def run_audit(
    arguments: Namespace,
    as_json: Callable[[Answer], dict[str, Any]],
    evidence: Callable[[Answer], list[str]],
) -> int:
    """Run the audit. `as_json` and `evidence` format an answer as plain `verify` does."""

    def show(found: Audit) -> None:
        answer = found.answer
        output.advance()
        output.note_claims(found.entry)
        if file:
            file.add(answer, found)
        if arguments.json:
            values = as_json(answer) | {key: getattr(found, key) for key in _KEYS}
            output.print_json(
                found.entry, values | {"stop": answer.stop, "message": answer.message}
            )
        elif has_table:
            cells = facts(found) | {"verdict": found.verdict, "key": answer.answer_key or ""}
            cells["faults"] = cells["faults"] and highlight(cells["faults"])
            output.print(_row(pad(short_place(found.entry), width), cells))

    has_table = not (arguments.json or arguments.out)
    saving = verdict_file(arguments.out, arguments.inputs, True) if arguments.out else nullcontext()
    with saving as file:
        entries = read(arguments.inputs, **read_options(arguments))
        width = max(map(width_of, ["puzzle", *map(short_place, entries)]))
        with Output(len(entries)) as output:
            if has_table:
                output.print(_row(pad("puzzle", width), {name: name for name in _COLUMNS}))
            audits = audit(entries, on_audit=show, **run_options(arguments))
    if not arguments.json:
        blocks = [_details(found, evidence) for found in audits]
        print("\n" * has_table + "".join(f"{block}\n\n" for block in blocks if block), end="")
        print(headline(audits))
        for label, text in summary(audits).items():
            print(f"  {label + ':':<13}{text}")
    return int(any(found.faults for found in audits))


def _row(label: str, cells: dict[str, str]) -> str:
    texts = [pad(cells[name] or "-" * bool(width), width) for name, width in _COLUMNS.items()]
    return "  ".join([label, *texts]).rstrip()


def _details(found: Audit, evidence: Callable[[Answer], list[str]]) -> str:
    """A paragraph on a puzzle, or nothing if its row of the table says all."""
    notes = [readable(f"Note: {note}") for note in found.notes]
    lines = small_print(found.entry)
    remarks = found.unsettled or found.answer.message or found.isomorphic_solution_as
    if not (found.faults or remarks or lines):
        return ""
    words = readable(finding(found))
    head = highlight(words) if found.faults else f"unique{', but ' * bool(words)}{words}"
    shown = evidence(found.answer) if set(found.faults) - {"duplicate", "same-solution"} else []
    return "\n  ".join([f"{readable(place(found.entry))}: {head}", *lines, *notes, *shown])
