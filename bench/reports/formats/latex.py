"""The report for pdflatex, with booktabs."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from ....models.core.wording import printable
from ...stats.summary import FamilySummaries
from .. import findings
from ..cautions import cautions, notes, problems
from ..contents import overview, single, tables_of
from ..findings import finding, headline
from ..formatting import Table

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[a4paper,landscape,margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\pagestyle{empty}
\begin{document}
\raggedright
\section*{Solver comparison}"""

_ROWS_ON_A_PAGE = 30
_SYMBOLS = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    # After a line break, these would be read as its arguments.
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "×": r"\ensuremath{\times}",
    "µ": r"\ensuremath{\mu}",
    "∞": r"\ensuremath{\infty}",
    "–": r"\textendash{}",
    "…": r"\dots{}",
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ø": r"\o{}", "Ø": r"\O{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def render(families: FamilySummaries, table: str | None) -> str:
    if table:
        return _tabular(single(families, table)) + "\n"
    summary = families.whole
    parts = [
        _PREAMBLE,
        rf"\textbf{{{escape(finding(families))}}}",
        *map(escape, [findings.correctness(families), findings.question(summary)]),
        *map(escape, [*cautions(summary), *notes(families)]),
    ]
    for each in overview(families):
        parts += _pages(each)
    for title, lines in problems(families).items():
        parts += [rf"\subsection*{{{title}}}", *map(_breakable, lines)]
    for part in families.parts:
        if families.several:
            parts += [rf"\clearpage\section*{{{escape(part.heading)}}}", escape(headline(part))]
        for each in tables_of(part):
            parts += _pages(each)
    facts = (f"{name}: {_breakable(text)}" for name, text in findings.set_up(summary))
    parts += [r"\subsection*{Set-up}", *facts, r"\end{document}"]
    return "\n\n".join(filter(None, parts)) + "\n"


def escape(text: str) -> str:
    """Plain ASCII that needs no package. A character that pdflatex may lack shows as its code."""

    def one(character: str) -> str:
        base, *marks = unicodedata.normalize("NFD", character)
        if character in _SYMBOLS or character.isascii():
            return _SYMBOLS.get(character, character)
        if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
            return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
        return f"{{[}}U+{ord(character):04X}{{]}}"

    escaped = "".join(map(one, unicodedata.normalize("NFC", printable(text))))
    return re.sub(r"([-,])(?=\1)", r"\1{}", escaped)  # or they would join in a ligature


def _breakable(text: str) -> str:
    """Escaped text that may break anywhere, since a grid is one long word."""
    return r"\allowbreak{}".join(escape(text[at : at + 60]) for at in range(0, len(text), 60))


def _pages(table: Table) -> Iterator[str]:
    """A tabular for each page. A longtable would need a second pass, and cannot be scaled."""
    for start in range(0, len(table.rows), _ROWS_ON_A_PAGE):
        head = "" if start else rf"\subsection*{{{table.title}}} {escape(table.note)}\par\medskip"
        tabular = _tabular(replace(table, rows=table.rows[start : start + _ROWS_ON_A_PAGE]))
        body = f"{head}\n\\fit{{{tabular}}}\n"
        yield rf"\medskip\begin{{minipage}}{{\linewidth}}{body}\end{{minipage}}"


def _tabular(table: Table) -> str:
    header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in [table.header, *table.rows])
    body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{table.align}}}", *body, r"\end{tabular}"])
