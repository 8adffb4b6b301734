"""A table has plain values for programs, and text for people."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Values = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Table:
    title: str
    header: Sequence[str]
    align: str
    """An l or an r for each column."""
    rows: Sequence[Sequence[str]]
    values: Sequence[Values]
    note: str = ""


def finite(value: float) -> float | None:
    return value if value < math.inf else None
