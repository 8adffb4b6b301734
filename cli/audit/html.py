"""An audit as one HTML page that needs no script and no other file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from ...models.formats.wrapping import tidy
from ...solvers import Verdict
from ...workshop.auditing import Audit
from ...workshop.printing.svg import puzzle_svg
from .sheets import Row
from .summary import finding, headline, summary

_MOST_PICTURES = 200
_COLUMNS = (
    *("source", "name", "verdict", "key_check", "same_as", "clues", "symmetry", "minimal"),
    *("rating", "level", "hardest"),
)


class Page:
    """Collects the rows and writes them at the end, as the summary and the faults come first."""

    def __init__(self, path: Path, inputs: Sequence[str]) -> None:
        self._path = path
        names = ", ".join(name.strip()[:60] for name in inputs[:3]) + ", …" * (len(inputs) > 3)
        self._title = f"Audit of {names}"
        self._audits: list[Audit] = []
        self._rows: list[Row] = []

    def describe(self, found: Audit) -> None:
        self._audits.append(found)

    def add(self, row: Row, columns: int | None = None) -> None:
        self._rows.append(row)

    def save(self) -> None:
        from ...models.formats.html import render_page  # Jinja is slow to import

        audits = self._audits
        faulty = [(number, each) for number, each in enumerate(audits, 1) if each.faults]
        page = render_page(
            Path(__file__).with_name("templates"),
            tidy,
            title=self._title,
            unfinished=self._rows[len(audits) :],
            mood="fault" if faulty else "caution" if any(a.unsettled for a in audits) else "",
            headline=headline(audits),
            summary=summary(audits),
            cards=[(n, a.entry, finding(a), *_drawing(a)) for n, a in faulty[:_MOST_PICTURES]],
            undrawn=len(faulty[_MOST_PICTURES:]),
            columns=_COLUMNS,
            rows=zip(audits, self._rows, strict=False),
        )
        self._path.write_text(page, encoding="utf-8")


def _drawing(found: Audit) -> tuple[str, str]:
    """The SVG of a faulty puzzle, if it has a Picture, and its caption."""
    puzzle, answer = found.entry.puzzle, found.answer
    solution, rivals, caption = None, (), ""
    if found.verdict is Verdict.MULTIPLE:
        solution, rivals = answer.solution, answer.solutions[1:2]
        caption = "One solution, shaded where another differs."
    elif found.verdict is Verdict.UNIQUE and answer.answer_key == "wrong":
        solution, rivals = answer.solution, found.entry.known_solutions
        caption = "The solution, shaded where the key differs."
    if not (puzzle and (picture := puzzle.to_picture(solution))):
        return "", ""
    shaded = {
        cell
        for rival in filter(None, map(puzzle.to_picture, rivals))
        for cell, (one, other) in enumerate(zip(picture.cells, rival.cells, strict=False))
        if (one.text, one.shaded) != (other.text, other.shaded)
    }
    return Markup(puzzle_svg(puzzle, solution=solution, shaded=shaded)), caption
