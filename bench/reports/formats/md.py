"""The report in GitHub's Markdown."""

from __future__ import annotations

import re

from ....models.core.wording import printable
from ...stats.summary import FamilySummaries
from .. import findings
from ..cautions import cautions, notes, problems
from ..contents import overview, single, tables_of
from ..findings import finding, headline
from ..formatting import Table

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Marks that format, or make a link; and those that would start a list or a heading.
_SPECIAL = re.compile(r"[&<>\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.|^[-+=](?=.)")


def render(families: FamilySummaries, table: str | None) -> str:
    if table:
        return _grid(single(families, table)) + "\n"
    summary = families.whole
    parts = [
        "# Solver comparison",
        f"**{escape(finding(families))}** {escape(findings.correctness(families))}",
        *map(escape, [findings.question(summary), *cautions(summary), *notes(families)]),
    ]
    for each in overview(families):
        parts += [f"## {each.title}", _grid(each), escape(each.note)]
    for title, lines in problems(families).items():
        parts += [f"## {title}", "\n".join(f"- {escape(line)}" for line in lines)]
    level = "###" if families.several else "##"
    for part in families.parts:
        if families.several:
            parts += [f"## {escape(part.heading)}", f"**{escape(headline(part))}**"]
        for each in tables_of(part):
            parts += [f"{level} {each.title}", _grid(each), escape(each.note)]
    facts = (f"- {name}: {escape(text)}" for name, text in findings.set_up(summary))
    return "\n\n".join(filter(None, [*parts, "## Set-up", "\n".join(facts)])) + "\n"


def escape(text: str) -> str:
    marked = _SPECIAL.sub(lambda m: _ENTITIES.get(m[0], f"\\{m[0]}"), printable(text).strip())
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", marked)


def _grid(table: Table) -> str:
    rule = ["---" if side == "l" else "--:" for side in table.align]
    header, *rows = (list(map(escape, row)) for row in [table.header, *table.rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
