"""Links of puzz.link and the other hosts of its editor: `…/p?GENRE/FLAGS/WIDTH/HEIGHT/DATA`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..grid import Grid
from ..layers import ANY, EAST, Layer
from . import codecs
from .codecs import Board, Part, Reading, Symbols, Table, blanks, packed

_ADDRESS = re.compile(
    r"(?:https?://)?(?:[\w.-]+\.[a-z0-9]+|localhost)(?::[0-9]+)?/(?:[\w~.-]+/)*?(?:p(?:\.html)?)?\?(?:\w+=\w+&)*"
    r"(?P<genre>[a-z][a-z0-9-]*)(?:_edit|_play)?/(?P<rest>[^\s&#,;]*)(?:[&#]\S*)?",
    re.IGNORECASE,
)
_REST = re.compile(
    r"(?P<variant>v:[^/]*/)?(?:(?P<flags>[a-z]*)/)?"
    r"(?P<width>[0-9]{1,6})/(?P<height>[0-9]{1,6})(?:/(?P<data>.*?))?/?"
)
GAPS = blanks("ghijklmnopqrstuvwxyz")


def numbers(unknown: int | None = ANY) -> Symbols:
    """Hexadecimal numbers and runs of blanks. A `?` is read as `unknown`."""

    def table() -> Table:
        small = {f"{'-+'[n > 255] * (n > 15)}{n:x}": (n,) for n in range(4096)}
        large = {f"={n:03x}": (4096 + n,) for n in range(4096)}
        return {**GAPS, **small, **large, ".": (unknown,)}

    return Symbols(table)


def small_numbers(unknown: int | None) -> Symbols:
    """Numbers up to 4, each with up to two blanks after it. A `?` is read as `unknown`."""
    table = {f"{5 * gap + n:x}": (n, *[None] * gap) for gap in range(3) for n in range(5)}
    return Symbols(lambda: {**GAPS, **table, ".": (unknown,)}, spare=2)


NUMBERS = numbers()
GIVENS = numbers(None)
"""For genres in which a `?` says no more than a blank."""


def borders(regions: Layer[Any]) -> Part:
    return codecs.borders(
        packed([None, True], 5),
        regions,
        lambda grid: [grid.edges[: EAST.count(grid)], grid.edges[EAST.count(grid) :]],
    )


def match_link(text: str) -> re.Match[str] | None:
    """The `genre` and the `rest` of a link. Mail programs escape some of its signs."""
    return _ADDRESS.fullmatch(re.sub(r"(?i)%(2[bdef]|3[adf])", lambda m: chr(int(m[1], 16)), text))


class Link(NamedTuple):
    """How one genre stands in a link."""

    names: Sequence[str]
    """The first is written."""
    parts: Sequence[Part]
    flags: Mapping[str, str | None] = {}
    """The rule that each flag adds, none of which we model; None if it changes only the looks."""
    margin: int = 0
    """The rows and columns of our grid that the link's size leaves out."""

    def takes(self, text: str) -> bool:
        return bool((link := match_link(text)) and link["genre"].lower() in self.names)

    def read(
        self, text: str, layers: Sequence[Layer[Any]], check_size: Callable[[Grid], object]
    ) -> Reading:
        if not ((link := match_link(text)) and (rest := _REST.fullmatch(link["rest"]))):
            raise ValueError("the link gives no width and height")
        grid = Grid(int(rest["height"]) + self.margin, int(rest["width"]) + self.margin)
        check_size(grid)
        reading = Reading(rest["data"] or "", grid, layers)
        reading.read(self.parts)
        rules = [self.flags.get(flag, f"the link's flag {flag}") for flag in rest["flags"] or ""]
        reading.unknown_rules += filter(None, rules)
        reading.unknown_rules += ["the link's mark of a variant"] * bool(rest["variant"])
        return reading

    def write(self, board: Board) -> str:
        size = f"{board.grid.width - self.margin}/{board.grid.height - self.margin}"
        data = "".join(part.write(board) for part in self.parts)
        end = "" if data[-1:].isalnum() else "/"  # or a mail program would drop the last sign
        return f"https://puzz.link/p?{self.names[0]}/{size}/{data}{end}"
