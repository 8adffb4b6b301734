"""The constraint strings of Interactive Sudoku Solver: their syntax, and the grid's layout."""

from __future__ import annotations

import re
from math import isqrt

from ..... import rules
from ...classic import Box
from ...rule import Cell, Cells
from .detect import constraint_lines
from .draft import MAX_RULES, Draft, Unsupported, number
from .iss_rules import READERS, cell_of

MAX_DEPTH = 50
_LARGEST = 16
_COMPOSITES = "Or", "And", "Replicate", "Set", "Container"
_GIVENS = "", "Given", "Givens", "FixedValues"
_SETTLED = "Shape", "NoBoxes", "RegionSize", "SearchPriority", "Priority"
_SWITCHES = {
    "AntiKnight": rules.AntiKnight(),
    "AntiKing": rules.AntiKing(),
    "AntiConsecutive": rules.NonConsecutive(),
    "StrictKropki": rules.NegativeKropki(),
    "StrictXV": rules.NegativeXV(),
}
_MARKS = {"StrictKropki": {"WhiteDot", "BlackDot"}, "StrictXV": {"X", "V"}}

_Item = tuple[str, list[str]]


def read_iss(text: str) -> Draft:
    items, nested = _parse("".join("".join(constraint_lines(text)).split()))
    reader = _Reader(items, nested)
    for place, (name, arguments) in enumerate(items, 1):
        with reader.draft.part(name or "Given", f"constraint {place} ({name or 'Given':.40})"):
            reader.read(name, arguments)
    return reader.finish()


def _parse(text: str) -> tuple[list[_Item], set[str]]:
    """The constraints at the top level, and the types of those inside composites."""
    if not text.startswith("."):
        raise ValueError("a constraint string starts with a dot; give a plain grid by itself")
    if text.count(".") > MAX_RULES:
        raise ValueError(f"the puzzle has more than {MAX_RULES:,} rules")
    items, nested, opened = list[_Item](), set[str](), list[str]()
    for written in filter(None, text.split(".")):
        name, *arguments = written.split("~")
        if not re.fullmatch(r"(?:[A-Z][A-Za-z0-9]*)?", name):
            raise ValueError(f"{name!r:.30} is not the name of a constraint")
        if name == "End":
            if not opened:
                raise ValueError("an .End has no .Or, .And or .Replicate before it")
            opened.pop()
        elif opened:
            nested.add(name)
        else:
            items.append((name, arguments))
        if name in _COMPOSITES:
            opened.append(name)
            if len(opened) > MAX_DEPTH:
                raise ValueError(f"its constraints are nested more than {MAX_DEPTH} deep")
    if opened:
        raise ValueError(f".{opened[-1]} has no .End")
    return items, nested


def _only(items: list[_Item], name: str) -> str | None:
    """The arguments of a constraint that a puzzle has just one of."""
    written = {"~".join(arguments) for each, arguments in items if each == name}
    if len(written) > 1:
        raise ValueError(f"it has {len(written)} different {name} constraints")
    return written.pop() if written else None


def _shape(spec: str) -> Draft:
    small = "([0-9]{1,2})"
    match = re.fullmatch(rf"{small}x{small}(?:~(?:(?:([01])-)?{small})?(?:~(\w+))?)?", spec)
    if not match:
        raise ValueError(f"Shape: {spec!r:.30} is not a shape, such as 6x6 or 9x9~0-8")
    rows, columns, raw = int(match[1]), int(match[2]), match[5] not in (None, "Sudoku")
    digits = range(int(match[3] or 1), int(match[4] or max(rows, columns)) + 1)
    if not 1 <= min(rows, columns, len(digits)) <= max(rows, columns, len(digits)) <= _LARGEST:
        raise ValueError(f"Shape: its sides and its number of digits must be 1 to {_LARGEST}")
    if len(digits) < max(rows, columns) and not raw:
        raise ValueError(f"Shape: {len(digits)} digits cannot fill a {rows}×{columns} grid")
    draft = Draft(rows, columns, digits)
    if raw:
        draft.refuse("Shape", f"of the type {match[5]:.20}")
        draft.checkable = False
    return draft


class _Reader:
    def __init__(self, items: list[_Item], nested: set[str]) -> None:
        self.draft = draft = _shape(_only(items, "Shape") or "9x9")
        self._nested = nested
        self._names = {name for name, arguments in items if not arguments}
        self._candidates: dict[Cell, set[int]] = {}
        self._seen: dict[tuple[str, str], list[str]] = {}
        size = _only(items, "RegionSize")
        with draft.part("RegionSize"):
            self._chosen_size = None if size is None else number(size)
            if self._chosen_size is not None and not 1 <= self._chosen_size <= _LARGEST:
                raise ValueError(f"it must be 1 to {_LARGEST}")
        self._size = self._chosen_size or max(draft.rows, draft.columns)
        if "NoBoxes" not in self._names and draft.checkable:
            draft.box = self._box(self._size)

    def read(self, name: str, arguments: list[str]) -> None:
        draft = self.draft
        if name in _GIVENS:
            self._givens(arguments)
        elif name == "Jigsaw":
            self._jigsaw(arguments)
        elif name in READERS:
            self._once(name, arguments)
            draft.add(name, list(READERS[name](draft, arguments)))
        elif name in (*_SWITCHES, "Windoku", "DisjointSets", "NoBoxes") and arguments:
            raise Unsupported("with arguments")
        elif name in ("Windoku", "DisjointSets"):
            self._boxlike(name)
        elif name == "RegionSameValues" and len(draft.digits) == max(draft.rows, draft.columns):
            pass  # the largest regions hold every digit anyway
        elif name not in (*_SETTLED, *_SWITCHES):
            draft.refuse(name)

    def finish(self) -> Draft:
        draft = self.draft
        unread = self._nested | {name.split()[0] for name in draft.unknown}
        for name, rule in _SWITCHES.items():
            if name in self._names and unread & _MARKS.get(name, set()):
                draft.refuse(name, "with marks that were not read")
            elif name in self._names:
                draft.add(name, [rule])
        for cell, digits in sorted(self._candidates.items()):
            if len(digits) == 1:
                draft.givens[cell] = min(digits)
            elif len(digits) < len(draft.digits):
                draft.add("Given", [rules.Candidates(cell, tuple(sorted(digits)))])
        return draft

    def _once(self, name: str, arguments: list[str]) -> None:
        """Refuse two clues in one place: ISS drops the first, which its setter may not mean."""
        clues: dict[str, list[str]] = {}
        if name in ("Sandwich", "LittleKiller"):
            clues = {"".join(arguments[1:]): arguments[:1]}
        elif name == "Quad":
            clues = {"".join(arguments[:1]): sorted(arguments[1:])}
        elif name in ("XSum", "Skyscraper"):
            clues = {f"{arguments[0]} {n}": [each] for n, each in enumerate(arguments[1:]) if each}
        for place, clue in clues.items():
            if self._seen.setdefault((name, place), clue) != clue:
                raise Unsupported("with two clues in one place")

    def _givens(self, arguments: list[str]) -> None:
        draft = self.draft
        for argument in arguments:
            name, *values = argument.split("_")
            digits = set(map(number, values))
            if not digits or not digits <= set(draft.digits):
                low, high = draft.digits[0], draft.digits[-1]
                raise ValueError(f"{argument!r:.30} is not a cell with digits from {low} to {high}")
            try:
                [cell] = draft.inside([cell_of(name)])
            except Unsupported as reason:
                draft.refuse("Given", str(reason))
            else:
                self._candidates[cell] = self._candidates.get(cell, digits) & digits

    def _jigsaw(self, arguments: list[str]) -> None:
        draft, cells = self.draft, self.draft.cells()
        # Older strings have the shape before the layout.
        if len(arguments) not in (1, 2) or len(layout := arguments[-1]) != len(cells):
            raise ValueError(f"it needs a layout of {len(cells)} characters")
        if "jigsaw" in draft.kinds():
            raise Unsupported("with a second layout")
        groups: dict[str, Cells] = {}
        for cell, symbol in zip(cells, layout, strict=True):
            groups[symbol] = (*groups.get(symbol, ()), cell)
        # One group of another size is the part of the grid that has no pieces.
        sizes = range(max(draft.rows, draft.columns), len(draft.digits) + 1)
        pieces = [group for group in groups.values() if len(group) in sizes and len(groups) > 1]
        if len(groups) - len(pieces) > 1 or any(len(piece) != self._size for piece in pieces):
            raise ValueError(f"its pieces must have {self._size} cells each")
        draft.add("Jigsaw", [rules.Jigsaw(tuple(pieces))] if pieces else [])

    def _box(self, size: int) -> Box:
        """As square as can be, and wider than high if both ways fit."""
        for short in range(isqrt(size), 1, -1):
            for high, wide in (short, size // short), (size // short, short):
                if high * wide == size and self.draft.rows % high == self.draft.columns % wide == 0:
                    return high, wide
        return None

    def _boxlike(self, name: str) -> None:
        """Add Windoku or DisjointSets, which use a box's shape even where the grid has no boxes."""
        draft, windoku = self.draft, name == "Windoku"
        box = self._box((self._chosen_size or len(draft.digits)) if windoku else self._size)
        if box is None or draft.rows != draft.columns:
            raise Unsupported("on a grid that is oblong or fits no boxes")
        if box == draft.box:
            draft.add(name, [rules.Windoku() if windoku else rules.DisjointGroups()])
            return
        high, wide = box
        if windoku:
            groups = [
                tuple(Cell(top + r, left + c) for r in range(high) for c in range(wide))
                for top in range(2, draft.rows - high + 1, high + 1)
                for left in range(2, draft.columns - wide + 1, wide + 1)
            ]
        else:
            groups = [
                tuple(cell for cell in draft.cells() if (cell[0] % high, cell[1] % wide) == (r, c))
                for r in range(high)
                for c in range(wide)
            ]
        draft.add(name, map(rules.ExtraRegion, groups))
