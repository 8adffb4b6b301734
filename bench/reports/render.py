"""The entry points of reports. They import numpy and matplotlib only when called."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from ...models import InputError
from ...models.formats.atomic import write_folder
from ..storage.run import Run, on_clock
from .names import with_short_names
from .sessions import session_cautions

if TYPE_CHECKING:
    from ..stats.study import Question

ENDINGS = {
    "text": ".txt",
    "html": ".html",
    "md": ".md",
    "latex": ".tex",
    "csv": ".csv",
    "json": ".json",
}
TABLES = (
    *("ranking", "ratios", "suites", "costs", "encodings", "reach", "correlation", "levels"),
    *("winners", "families", "quality", "optima"),
)


def report(
    run: Run,
    format: str = "text",
    *,
    table: str | None = None,
    clock: str | None = None,
    by: str | None = None,
    metric: str | Sequence[str] | None = None,
) -> str:
    """The report as "text", "html", "md", "latex", "csv" or "json".

    `table` picks one of "ranking", "ratios", "suites", "costs", "encodings", "reach",
    "correlation", "levels", "winners", "families", "quality" and "optima". In LaTeX that is a bare
    tabular, to input in a paper. A CSV file holds one table, by default that of the records.
    `clock` ranks by "wall" or "cpu" time, whichever the run used.

    `by` makes it a study against a feature or parameter of the puzzles, such as "clues". Each
    `metric` is "time" (the default), a measure such as "solve_s", or a counter such as "conflicts".
    The HTML page then starts with its plot and table, and any other format is that table.
    """
    from ..stats.summary import FamilySummaries
    from .formats import csv, json, latex, md, text

    if format not in ENDINGS:
        raise InputError(f"the format cannot be {format!r}; choose from {', '.join(ENDINGS)}")
    if table not in (None, *TABLES):
        raise InputError(f"the table cannot be {table!r}; choose from {', '.join(TABLES)}")
    if table and format == "html":
        raise InputError("the HTML report is one page; a single table needs another format")
    if table and by:
        raise InputError("a study is a table of its own; give --by or --table, not both")
    question = _question(run, by, metric)
    # Programs get a solver's whole name.
    run = on_clock(run if format in ("csv", "json") else with_short_names(run), clock)
    if format == "html":
        from .formats import html  # matplotlib is slow to import

        return html.render(FamilySummaries(run, question), None)
    formats = {"text": text, "md": md, "latex": latex, "csv": csv, "json": json}
    return formats[format].render(FamilySummaries(run, question), "study" if by else table)


def table_cautions(run: Run, clock: str | None, is_study: bool) -> list[str]:
    """What a lone table has no place for: of any, how runs were joined; of a study, everything."""
    if not is_study:
        return list(session_cautions(run))
    from ..stats.summary import FamilySummaries
    from .cautions import cautions
    from .findings import correctness, standing_of

    families = FamilySummaries(on_clock(run, clock))
    return [
        *[correctness(families)] * (standing_of(families) != "sound"),
        *cautions(families.whole),
    ]


def csv_parts(run: Run) -> Iterator[str]:
    """The CSV report of the records, in parts, so that a long one need not be held whole."""
    from .formats import csv

    return csv.records(run)


def table(run: Run, *, full: bool = True) -> str:
    """The report that `compare --full` prints or, if not `full`, the one screen of `compare`."""
    from ..stats.summary import FamilySummaries
    from .formats import screen

    return (
        report(run).rstrip("\n") if full else screen.render(FamilySummaries(with_short_names(run)))
    )


def notebook_html(run: Run) -> str:
    """What a notebook shows of a run: the finding, the ranking and any caution."""
    from ..stats.summary import FamilySummaries
    from .cautions import cautions
    from .contents import single
    from .findings import correctness, finding, question

    def tag(name: str, *texts: str) -> str:
        return "".join(f"<{name}>{escape(text)}</{name}>" for text in texts)

    families = FamilySummaries(with_short_names(run))
    ranking = single(families, "winners" if families.several else "ranking")
    rows = [tag("th", *ranking.header), *(tag("td", *row) for row in ranking.rows)]
    return (
        f"<p>{tag('b', finding(families))}</p>"
        + tag("p", correctness(families), question(families.whole))
        + f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
        + tag("p", *(f"Caution: {text}" for text in cautions(families.whole)))
    )


def _question(run: Run, by: str | None, metric: str | Sequence[str] | None) -> Question | None:
    from ..stats.study import checked_question

    if metric and not by:
        raise InputError("a metric needs something to stand against, as in --by size")
    texts = [metric] if isinstance(metric, str) else metric or ["time"]
    metrics = [name.strip() for text in texts for name in text.split(",")]
    return checked_question(run, by, metrics) if by else None


def save_plots(
    run: Run,
    folder: str | os.PathLike[str],
    *,
    clock: str | None = None,
    by: str | None = None,
    metric: str | Sequence[str] | None = None,
) -> list[Path]:
    """Write each plot of the HTML report to the folder, as SVG and as PDF."""
    from ..stats.summary import FamilySummaries
    from .plots.timing import plots

    families = FamilySummaries(on_clock(with_short_names(run), clock), _question(run, by, metric))
    drawn = (plot for part in families.parts for plot in plots(families, part).values())
    files = ((f"{p.name}.{kind}", p.rendered(kind)) for p in drawn for kind in ("svg", "pdf"))
    return write_folder(Path(folder), files)
