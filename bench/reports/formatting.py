"""The Table that every format renders, and numbers and names as text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Values = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Table:
    """A table, with `rows` of text for people and plain `values` for programs."""

    title: str
    header: Sequence[str]
    align: str
    """An l or an r for each column."""
    rows: Sequence[Sequence[str]]
    values: Sequence[Values]
    note: str = ""
    is_telling: bool = True
    """If not, it is shown only when it is asked for by name."""

    @property
    def is_shown(self) -> bool:
        return bool(self.rows) and self.is_telling


def finite(value: float) -> float | None:
    return value if value < math.inf else None


def figure(value: float) -> str:
    """A number to three significant digits, with no exponent."""
    if not value or math.isinf(value):
        return "0" if not value else "∞"
    rounded = float(f"{value:.3g}")
    return f"{rounded:.{max(2 - math.floor(math.log10(rounded)), 0)}f}"


def duration(seconds: float) -> str:
    rounded = float(f"{seconds:.3g}")
    scale, unit = (1, "s") if rounded >= 1 else (1e3, "ms") if rounded >= 1e-3 else (1e6, "µs")
    return f"{figure(rounded * scale)} {unit}" if seconds else "0"


def interval(low: float, high: float) -> str:
    return f"{figure(low)} to {figure(high)}" if high < math.inf else "no interval: use --runs 5"


def label(puzzle: dict[str, Any]) -> str:
    copy = f", copy {puzzle['copy']}" if "copy" in puzzle else ""
    return f"{puzzle['source']}{copy}" + (f" ({puzzle['name']})" if puzzle["name"] else "")


def listing(names: Sequence[str], most: int = 4) -> str:
    shown = [*names[: most - 1], f"{len(names) - most + 1} others"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def limit_text(seconds: float | None) -> str:
    return f"{seconds:g} s" if seconds else "none"
