"""The borders that are drawn round the cells of an XLSX sheet."""

from __future__ import annotations

import re
from collections.abc import Mapping

Borders = Mapping[tuple[int, int, bool], int]
"""The weight of the line above a cell (True) or to its left (False), by row and column from 0."""

_SIDES = {
    "left": (0, 0, False),
    "right": (0, 1, False),
    "top": (0, 0, True),
    "bottom": (1, 0, True),
}
_WEIGHTS = {"none": 0, "hair": 1, "dotted": 1, "dashed": 1, "thin": 2, "thick": 4, "double": 4}
_STYLED = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*? s="([0-9]{1,6})"')


def borders_in(styles: bytes, sheet: bytes) -> Borders:
    """From `styles.xml` and a sheet's XML."""
    from defusedxml.ElementTree import fromstring

    root = fromstring(styles)
    kinds = [
        {
            place: _WEIGHTS.get(side.get("style", "none"), 3)
            for name, place in _SIDES.items()
            for side in border.iterfind(f"{{*}}{name}[@style]")
        }
        for border in root.iterfind("{*}borders/{*}border")
    ]
    formats = [int(each.get("borderId", 0)) for each in root.iterfind("{*}cellXfs/{*}xf")]
    drawn = {n: kinds[kind] for n, kind in enumerate(formats) if kind < len(kinds) and kinds[kind]}
    borders: dict[tuple[int, int, bool], int] = {}
    for letters, number, style in _STYLED.findall(sheet) if drawn else ():
        for (down, across, is_above), weight in drawn.get(int(style), {}).items():
            edge = int(number) - 1 + down, column_of(letters) + across, is_above
            borders[edge] = max(weight, borders.get(edge, 0))
    return borders


def column_of(letters: bytes) -> int:
    """The column, from 0, that letters such as `AB` name."""
    return sum((letter - 64) * 26**n for n, letter in enumerate(letters.upper()[::-1])) - 1
