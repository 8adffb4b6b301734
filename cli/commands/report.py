"""`puzzlebench report`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...bench import load_run, report, save_plots
from ...bench.reports.render import ENDINGS, TABLES, csv_parts, table_cautions
from ...bench.storage.reader import FILES
from ...models import InputError
from ...models.core.wording import printable
from ...solvers.runner.limits import CLOCKS
from ..output import save

EXAMPLES = """\
  puzzlebench report results/mine --out report.html
  puzzlebench report results/mine --format latex --table ranking --plots figures
  puzzlebench report results/mine --by size --metric conflicts,solve_s --plots figures
  puzzlebench report results/mine results/theirs --solver sat,mine --suite hard
  puzzlebench report results/mine --format csv > records.csv"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="+", type=Path, metavar="DIR", help="a run folder; several are joined")
    add("--solver", action="append", metavar="A,B", help="only these solvers")
    add("--suite", action="append", metavar="A,B", help="only these suites")
    add("--by", metavar="KEY", help="a study against a feature (size, clues), a parameter or suite")
    metrics = "of the study: time (the default), solve_s, build_s, or a counter such as conflicts"
    add("--metric", action="append", metavar="A,B", help=metrics)
    add("--format", choices=list(ENDINGS), help="default: by the ending of --out, or else text")
    add("--out", type=Path, metavar="FILE", help="default: standard output")
    add("--table", choices=TABLES, help="only this table (csv has the records by default)")
    add("--clock", choices=CLOCKS, help="rank by this time (default: the one that the run used)")
    add("--plots", type=Path, metavar="DIR", help="also save each plot there, as SVG and PDF")


def run(arguments: Namespace) -> int:
    out, formats = arguments.out, {ending: name for name, ending in ENDINGS.items()}
    chosen = arguments.format or (formats.get(out.suffix.lower()) if out else "text")
    if not chosen:
        raise InputError(f"{out}: its ending is none of {', '.join(formats)}; name a --format")
    if out and out.resolve().name in FILES and (out.resolve().parent / "records.jsonl").exists():
        raise InputError(f"{out}: that file is part of a run; name another --out")
    saved = load_run(
        *arguments.folder, solvers=arguments.solver, suites=arguments.suite, compact=True
    )
    options = {"clock": arguments.clock, "by": arguments.by, "metric": arguments.metric}
    is_long = chosen == "csv" and not (arguments.table or arguments.by or arguments.metric)
    save(
        csv_parts(saved) if is_long else report(saved, chosen, table=arguments.table, **options),
        out,
    )
    if arguments.table or chosen == "csv" or (arguments.by and chosen != "html"):
        for caution in table_cautions(saved, arguments.clock, bool(arguments.by)):
            print(f"puzzlebench: warning: {printable(caution)}", file=sys.stderr)
    if arguments.plots:
        count = len(save_plots(saved, arguments.plots, **options))
        print(f"Saved {count} files in {printable(str(arguments.plots))}", file=sys.stderr)
    return 0
