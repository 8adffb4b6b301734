"""The comparison: run solvers on puzzles, judge every answer, store and summarise the records."""

from ._compare import compare
from ._run import Record, Run
from ._store import load_run
from ._table import table

__all__ = ["Record", "Run", "compare", "load_run", "table"]
