"""Users' own problems (CNF, MaxSAT, OPB, CPMpy, XCSP3, MiniZinc), and six classic ones.

`base` has what they share. A `stated` problem holds `expressions`, and `flatten` makes its Model.

Other packages use nothing in it.
"""

from __future__ import annotations

import sys
from dataclasses import replace

from ...core.entry import Entry
from ...core.family import Family, Stored, suites_beside
from ...core.puzzle import Puzzle
from ...core.reader import Document
from .readers import READERS, recognises

_TITLE = "constraint problems"
_KINDS = "cnf", "stated", "flatzinc", "classic"


def _read(text: str, origin: str) -> list[Entry]:
    from .readers.classics import read

    return read(text, origin)


def _convert(value: object) -> Puzzle | None:
    if not isinstance(value, getattr(sys.modules.get("cpmpy"), "Model", ())):
        return None
    from .cpmpy_models import problem_of

    (problem := problem_of(value)).full_model()
    return problem


def _restore(stored: Stored) -> Puzzle | None:
    from .readers.dimacs import read_cnf
    from .stated import StatedProblem

    if stored["family"] == "flatzinc":
        from .minizinc.problem import FlatZinc

        return FlatZinc.from_dict(stored)
    if stored["family"] == StatedProblem.family:
        return StatedProblem.from_dict(stored)
    text, is_cnf = stored["puzzle"], stored["family"] == "cnf"
    [entry] = read_cnf(Document("its text", text, {})) if is_cnf else _read(text, "its text")
    if entry.puzzle is None:
        raise ValueError(entry.error)
    if "shown" in stored:
        return replace(entry.puzzle, shown=tuple(stored["shown"]))  # pyright: ignore
    return entry.puzzle


FAMILY = Family(
    name="problems",
    title=_TITLE,
    noun="a constraint problem",
    recognises=recognises,
    read=_read,
    readers=lambda: READERS,
    endings=("mzn", "dzn", "fzn"),
    convert=_convert,
    restore=_restore,
    features=lambda stored: {key: stored[key] for key in ("size", "clauses") if key in stored},
    kinds=dict.fromkeys(_KINDS, _TITLE),
    suites=suites_beside(__file__, "classics"),
)
