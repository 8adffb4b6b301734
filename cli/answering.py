"""What `solve`, `count` and `verify` have in common."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ..models.formats.inputs import read_lazily
from ..models.read_limits import read_limits
from ..solvers import Find, Verdict
from ..solvers.registry import resolve
from ..solvers.runner.limits import Limits
from ..workshop import Answer
from ..workshop.solving.answers import DEFAULT_TIME_LIMIT, Question
from ..workshop.solving.questions import answer_parts
from .options import add_common, read_options, run_options
from .output import Output

if TYPE_CHECKING:
    from ..workshop.bulk.long_lists import Rows
    from .audit.files import VerdictFile

# More would be too large for malloc to recycle, and fresh pages cost more than the writing.
_JSON_AT_ONCE = 1000
_NO_RULES = {"rules": ["[]"], "unknown_rules": ["[]"], "warning": ""}


class Formatters(NamedTuple):
    """How a command writes one answer, and many rows that have no message."""

    json: Callable[[Answer], dict[str, Any]]
    text: Callable[[Answer, Output], None]
    rows_json: Callable[[Rows], dict[str, Any]]
    rows_text: Callable[[Rows], str] | None


@dataclass
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    disputed: bool = False
    wrong_keys: int = 0
    warnings: int = 0
    lacking_drawings: Counter[Verdict] = field(default_factory=Counter)
    """Those of `verdicts` that may be due to drawings that were not read."""

    @property
    def status(self) -> int:
        return int(self.disputed or self.verdicts[Verdict.INVALID] > 0)


def add_arguments(parser: ArgumentParser) -> None:
    solvers = "auto, which suits each puzzle"
    add_common(parser, solvers=solvers, time_limit=f"{DEFAULT_TIME_LIMIT:g}")


def answer_all(
    arguments: Namespace, query: Find, forms: Formatters, file: VerdictFile | None = None
) -> Tally:
    options: dict[str, Any] = {"time_limit": DEFAULT_TIME_LIMIT} | run_options(arguments)
    solvers = resolve(options.pop("solvers")) if arguments.solver else None
    question = Question(query, Limits(**options), solvers)
    with read_limits(question.limits.time_limit, question.limits.mem_limit):
        parts = read_lazily(arguments.inputs, **read_options(arguments))
    sizes = [len(part) if isinstance(part, list) else part.estimate for part in parts]
    tally = Tally()

    def show(answer: Answer) -> None:
        output.advance()
        output.note_claims(answer.entry)
        tally.verdicts[answer.verdict] += 1
        tally.lacking_drawings[answer.verdict] += answer._lacks_drawings
        tally.disputed |= answer.disputed
        tally.wrong_keys += answer.answer_key == "wrong"
        tally.warnings += bool(answer.entry.warning) and not answer._lacks_drawings
        if file:
            file.add(answer)
        if not arguments.json:
            return forms.text(answer, output)
        tail = {"stop": answer.stop, "message": answer.message}
        output.print_json(answer.entry, forms.json(answer) | tail)

    def show_rows(rows: Rows) -> None:
        from .bulk_rows import json_lines

        output.advance(len(rows.counts))
        tally.verdicts[Verdict.UNIQUE] += int((rows.complete & (rows.counts == 1)).sum())
        if file:
            file.add_rows(rows)
        if arguments.json:
            for start in range(0, len(rows.counts), _JSON_AT_ONCE):
                some = rows.between(start, start + _JSON_AT_ONCE)
                output.print(json_lines(some, _NO_RULES | forms.rows_json(some)))
        elif forms.rows_text:
            output.print(forms.rows_text(rows))

    with Output(None if None in sizes else sum(filter(None, sizes))) as output:
        for part in parts:
            for entry in () if isinstance(part, list) else part.stream.first:
                output.note_claims(entry)
        answer_parts(question, parts, show, show_rows)
    return tally


def solution_text(answer: Answer, index: int = 0) -> str | None:
    puzzle, solutions = answer.entry.puzzle, answer.solutions
    return puzzle.format(solutions[index]) if puzzle and index < len(solutions) else None


def solution_json(answer: Answer, key: str = "solution", index: int = 0) -> dict[str, Any]:
    """A solution as an answer key would state it, and apart from that any extra cells."""
    puzzle, solutions = answer.entry.puzzle, answer.solutions
    if not puzzle or index >= len(solutions):
        return {key: None}
    main = puzzle.main_part(solutions[index])
    extra = solutions[index][len(main) :]
    return {key: puzzle.format(main)} | ({f"{key}_extra": extra} if extra else {})
