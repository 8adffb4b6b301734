"""The report as one page that needs no network."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from ....models.core.registry import features_of
from ....models.formats.html import render_page
from ....models.formats.svg import render_svg
from ...stats.optima import Optimum, best_cost, tightest_bound
from ...stats.summary import FamilySummaries, Summary
from ...storage.run import Record, has_no_solution
from .. import findings
from ..cautions import cautions, notes, problems
from ..contents import WITHIN, overview
from ..exhibits import Exhibit, exhibits, wrong_records
from ..findings import finding, headline
from ..formatting import duration, label
from ..plots.style import MOST_SOLVERS, Plot
from ..plots.timing import plots
from ..tables.study import study

TEMPLATES = Path(__file__).parents[1] / "templates"
# These keep the page to a few megabytes, however long the run.
_EXHIBIT_BYTES = 1_500_000
_MOST_CELLS = 15_000
_MOST_ROWS = 2000


def render(families: FamilySummaries, table: None) -> str:
    summary = families.whole
    wrong = wrong_records(summary.run)
    return render_page(
        TEMPLATES,
        headline=finding(families),
        correctness=findings.correctness(families),
        standing=findings.standing_of(families),
        notes=notes(families),
        question=findings.question(summary),
        cautions=list(cautions(summary)),
        problems={k: v for k, v in problems(families).items() if k != "Wrong answers"},
        exhibits=list(_within_budget(exhibits(summary.run, wrong))) if wrong else [],
        wrong=len(wrong),
        overview=overview(families),
        parts=[_part(families, part) for part in families.parts],
        has_costs=any(part.optima for part in families.parts),
        most_rows=_MOST_ROWS,
        set_up=list(findings.set_up(summary)),
    )


def _part(families: FamilySummaries, summary: Summary) -> dict[str, Any]:
    """What the page shows of one family."""
    drawn = {k: p._asdict() | {"svg": _inline(p)} for k, p in plots(families, summary).items()}
    return {
        "heading": summary.heading,
        "headline": headline(summary),
        "tables": {name: build(summary) for name, build in WITHIN.items()},
        "study": summary.study and study(summary),
        "plots": drawn,
        "scatters": [plot for name, plot in drawn.items() if name.startswith("scatter")],
        "plotted": min(len(summary.ranked), MOST_SOLVERS),
        "ranked": len(summary.ranked),
        "solvers": [each.solver for each in summary.standings],
        "puzzles": list(_puzzle_rows(summary, shared_by=len(families.parts))),
        "puzzle_count": len(summary.times.puzzles),
        "has_costs": bool(summary.optima),
        "has_grids": any("size" in features_of(each) for each in summary.run.puzzles),
    }


def _inline(plot: Plot) -> Markup:
    """A plot as inline SVG, without ids that would repeat. Matplotlib has escaped its text."""
    svg = plot.rendered("svg").decode()
    svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
    svg = re.sub(r'^<svg [^>]*(viewBox="[^"]*")[^>]*>', r"<svg \1>", svg)
    svg = re.sub(r"<use xlink:href=", "<use href=", re.sub(r"\n\s*", " ", svg))
    return Markup(svg)


def _within_budget(all_of_them: Iterator[Exhibit]) -> Iterator[dict[str, Any]]:
    """The exhibits with their SVG, for as long as the page has room."""
    left = _EXHIBIT_BYTES
    for each in all_of_them:
        # The page shows the legend as HTML, which stays legible beside a small grid.
        svg = render_svg(replace(each.picture, legend=())) if each.picture else ""
        legend = each.picture.legend if each.picture else ()
        texts = each.solver, each.place, each.reason, each.command or "", *legend
        left -= 400 + 2 * sum(map(len, texts)) + len(svg.encode())
        if left < 0:
            return
        yield each._asdict() | {"svg": Markup(svg), "legend": legend}


def _puzzle_rows(summary: Summary, shared_by: int) -> Iterator[dict[str, Any]]:
    """A row for each puzzle. Of too many, those with a wrong answer and then the slowest."""
    times = summary.times
    columns = [times.solvers.index(each.solver) for each in summary.standings]
    wrong = times.of(lambda record: record.judgement == "wrong").sum(axis=2) > 0
    has_none = times.of(has_no_solution).sum(axis=(1, 2))
    most = min(_MOST_CELLS // (len(columns) + 2), _MOST_ROWS) // shared_by
    order = np.lexsort((-times.penalised.sum(axis=(1, 2)), ~wrong.any(axis=1)))
    for row in sorted(order[:most]):
        puzzle, cells = times.puzzles[row], list[tuple[str, str, str]]()
        for column in columns:
            seconds = times.seconds[row, column]
            if wrong[row, column]:
                cells.append(("wrong", "wrong", ""))
            elif seconds < math.inf:
                is_best = seconds == summary.best_s[row] and len(summary.ranked) > 1
                cells.append((duration(seconds), "best" * bool(is_best), f"{seconds:.4g}"))
            else:
                records = times.records[row, column]
                text = times.why_unsolved(row, column) + _progress(puzzle, records)
                cells.append((text, "unsolved", ""))
        optimum = summary.optima.get(puzzle["id"])
        yield {
            "label": label(puzzle) + " (no solution)" * bool(not optimum and has_none[row]),
            "suite": puzzle["suite"],
            "cells": cells,
            "best": _best(optimum),
            "cost": optimum and optimum.best,
        }


def _progress(puzzle: dict[str, Any], records: Iterable[Record]) -> str:
    """The best cost and bound among the repeats of an unsolved attempt."""
    cost = best_cost(puzzle, (r.cost for r in records))
    bound = tightest_bound(puzzle, (r.bound for r in records))
    parts = [f"{word} {n}" for word, n in [("cost", cost), ("bound", bound)] if n is not None]
    return f" ({', '.join(parts)})" if parts else ""


def _best(optimum: Optimum | None) -> str:
    if optimum is None or optimum.status == "none":
        return "no solution" if optimum else ""
    if optimum.best is None:
        return "no solution (unconfirmed)" if optimum.status == "unconfirmed" else optimum.status
    return str(optimum.best) + (f" ({optimum.status})" if optimum.status != "proved" else "")
