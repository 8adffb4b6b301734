"""The comparison: run solvers on puzzles, judge every answer, store and report the records."""

from ._changes import Change, Diff, diff
from ._compare import compare
from ._reports import report, save_plots, table
from ._run import Record, Run
from ._store import load_run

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
