"""An audit as one HTML page that needs no script and no other file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from ...models.families.sudoku.drawing.figure import is_drawable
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
_STYLE = """
body { max-width: 84rem; margin: 0 auto; padding: 1rem 1rem 4rem; color: #1c2128;
  background: #fff; font: 1rem/1.45 system-ui, sans-serif; }
h1, p, dd, article, td:last-child, td:nth-child(2) { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 .7rem; border-bottom: 1px solid #d8dee4; font-size: 1.15rem; }
h3 { margin: 0; font-size: .95rem; }
a { color: #005a8c; }
.banner { padding: .5rem .9rem; border-left: .35rem solid; font-weight: 600;
  color: #005a8c; background: #e7f2f9; }
.banner.fault { color: #9c0006; }
.banner.caution { color: #7a5c00; }
.fault, .banner.fault { background: #fde9e7; }
.caution, .banner.caution { background: #fff4cc; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1rem; }
dt { font-weight: 600; }
dd { margin: 0; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .8rem; }
article { padding: .7rem; border: 1px solid #d8dee4; border-radius: .4rem; break-inside: avoid; }
article p { margin: .3rem 0; font-size: .85rem; }
svg { width: 100%; height: auto; }
small { color: #57606a; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .82rem; }
th { color: #fff; background: #24415f; white-space: nowrap; }
th, td { padding: .2rem .5rem; border-bottom: 1px solid #e4e8ec; text-align: left;
  vertical-align: top; }
td:last-child { min-width: 14rem; }
td:nth-child(2) { min-width: 7rem; }
td:nth-last-child(2) { white-space: nowrap; }
#only:checked ~ .scroll tbody tr:not(.fault) { display: none; }
:target { outline: 2px solid #005a8c; }
"""


def _text(text: str) -> str:
    return escape(tidy(text))


class Page:
    """It is written at the end, as the summary and the faults come first."""

    def __init__(self, path: Path, inputs: Sequence[str]) -> None:
        self._path = path
        names = ", ".join(name.strip()[:60] for name in inputs[:3]) + ", …" * (len(inputs) > 3)
        self._title = _text(f"Audit of {names}")
        self._audits: list[Audit] = []
        self._rows: list[Row] = []

    def describe(self, found: Audit) -> None:
        self._audits.append(found)

    def add(self, row: Row, columns: int | None = None) -> None:
        self._rows.append(row)

    def save(self) -> None:
        self._path.write_text("\n".join(self._parts()), encoding="utf-8")

    def _parts(self) -> Iterator[str]:
        audits = self._audits
        faulty = [(number, each) for number, each in enumerate(audits, 1) if each.faults]
        yield '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f"<title>{self._title}</title>\n<style>{_STYLE}</style>\n<h1>{self._title}</h1>"
        for row in self._rows[len(audits) :]:
            yield f'<p class="banner caution">Unfinished: {row.message}.</p>'
        mood = "fault" if faulty else "caution" if any(a.unsettled for a in audits) else ""
        yield f'<p class="banner {mood}">{headline(audits)}</p>\n<dl>'
        yield from (f"<dt>{label}</dt><dd>{text}</dd>" for label, text in summary(audits).items())
        yield "</dl>"
        if faulty:
            yield '<h2>Faults</h2>\n<div class="cards">'
            yield from (_card(number, each) for number, each in faulty[:_MOST_PICTURES])
            yield "</div>"
        if len(faulty) > _MOST_PICTURES:
            yield f"<p>The table has the other {len(faulty) - _MOST_PICTURES}.</p>"
        yield "<h2>Every puzzle</h2>"
        if faulty:
            yield '<input type="checkbox" id="only"> <label for="only">Only faults</label>'
        headings = "".join(f"<th>{name.replace('_', ' ')}</th>" for name in (*_COLUMNS, "remarks"))
        yield f'<div class="scroll"><table>\n<thead><tr>{headings}</tr></thead>\n<tbody>'
        for number, (found, row) in enumerate(zip(audits, self._rows, strict=False), 1):
            doubt = found.unsettled or row.warning or row.message
            mood = "fault" if found.faults else "caution" if doubt else ""
            remarks = "; ".join(filter(None, [row.message, row.rules, row.warning, row.notes]))
            texts = [*(getattr(row, name) for name in _COLUMNS), remarks]
            cells = "".join(f"<td>{_text(text)}</td>" for text in texts)
            yield f'<tr id="row{number}" class="{mood}">{cells}</tr>'
        yield "</tbody></table></div>\n</html>\n"


def _card(number: int, found: Audit) -> str:
    entry, answer = found.entry, found.answer
    title = f'<h3><a href="#row{number}">{_text(entry.name or entry.source)}</a></h3>'
    title += f"<small>{_text(entry.source)}</small>" * bool(entry.name)
    parts = [title, f"<p>{_text(finding(found))}</p>"]
    if entry.puzzle and is_drawable(entry.puzzle):
        solution, rivals, caption = None, (), ""
        if found.verdict is Verdict.MULTIPLE:
            solution, rivals = answer.solution, answer.solutions[1:2]
            caption = "One solution, shaded where another differs."
        elif found.verdict is Verdict.UNIQUE and answer.answer_key == "wrong":
            solution, rivals = answer.solution, entry.known_solutions
            caption = "The solution, shaded where the key differs."
        shaded = {
            cell
            for rival in rivals
            for cell, (one, other) in enumerate(zip(solution or (), rival, strict=False))
            if one != other
        }
        parts.append(puzzle_svg(entry.puzzle, solution=solution, shaded=sorted(shaded)))
        parts += [f"<small>{caption}</small>"] * bool(caption)
    elif entry.text:
        parts.append(f"<p><code>{_text(entry.text[:400])}</code></p>")
    return f"<article>{''.join(parts)}</article>"
