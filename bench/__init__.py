"""The comparison: run solvers on puzzles, judge every answer, store and report the records."""

from .regressions.run_diff import Change, Diff, diff
from .reports.render import report, save_plots, table
from .running.compare import compare
from .storage.reader import load_run
from .storage.run import Record, Run

__all__ = [
    "Change",
    "Diff",
    "Record",
    "Run",
    "compare",
    "diff",
    "load_run",
    "report",
    "save_plots",
    "table",
]
