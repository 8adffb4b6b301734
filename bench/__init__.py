"""The comparison: run solvers on puzzles, judge every answer, store and report the records."""

from .regressions.run_diff import Change, Diff, diff
from .reports.render import notebook_html as _notebook_html
from .reports.render import report, save_plots, table
from .running.compare import compare
from .storage.reader import load_run
from .storage.run import Record, Run

# Reports are built on Run, so it cannot import them itself.
Run._repr_html_ = _notebook_html  # pyright: ignore[reportAttributeAccessIssue]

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
