"""Graph colouring: whether so many colours suffice, and how few do.

Other packages may use `bitmasks`, `puzzles`.
"""

from __future__ import annotations

from ...core.family import Family, FamilyOption, Stored, suites_beside
from .dimacs import claims, read, recognises
from .puzzles import ChromaticNumber, GraphColouring, random_graph

__all__ = ["FAMILY", "ChromaticNumber", "GraphColouring"]


def _parse_colours(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _check_colours(colours: object) -> None:
    if not (isinstance(colours, int) and colours >= 1):
        raise ValueError(f"colours must be a whole number from 1 up, not {colours!r}")


def _features(stored: Stored) -> dict[str, int]:
    _, _, vertices, edges = stored["puzzle"].partition(";")[0].split()
    return {"vertices": int(vertices), "edges": int(edges)}


FAMILY = Family(
    name="colouring",
    title="graph colouring",
    noun="a graph",
    recognises=recognises,
    claims=claims,
    read=read,
    features=_features,
    random=random_graph,
    options=[
        FamilyOption(
            "colours",
            "colour a graph with K colours (default: with as few as can be)",
            _parse_colours,
            metavar="K",
            check=_check_colours,
            aliases=("colors",),
        )
    ],
    suites=suites_beside(__file__, "graphs"),
)
