"""The constraint strings of Interactive Sudoku Solver: their syntax, and the grid's layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from ...... import rules
from ....classic import Box
from ....rule import Rule
from ....shape import Cell, Cells, grouped
from ..detect import constraint_lines
from ..draft import MAX_RULES, Draft, Unsupported, number, residues
from .cells import REGIONS, IssDraft
from .constraints import READERS
from .outside import OUTSIDE_CLUES
from .patterns import set_bits

MAX_DEPTH = 50
_LARGEST = 16
_COMPOSITES = "Or", "And", "Replicate", "Set", "Container"
_GIVENS = "", "Given", "Givens", "FixedValues"
_SETTLED = "Shape", "NoBoxes", "RegionSize", "SearchPriority", "Priority", "Var", "FullRankTies"
_SWITCHES = {
    "AntiKnight": rules.AntiKnight(),
    "AntiKing": rules.AntiKing(),
    "AntiConsecutive": rules.NonConsecutive(),
    "AntiTaxicab": rules.AntiTaxicab(),
    "Doppelganger": rules.Doppelganger(),
    "DutchFlatmates": rules.DutchFlatmates(),
    "GlobalEntropy": rules.GlobalEntropy(),
    "StrictKropki": rules.NegativeKropki(),
    "StrictXV": rules.NegativeXV(),
}
_ONE_TO_NINE = "DutchFlatmates", "GlobalEntropy"
_OTHER_SWITCHES = "Windoku", "DisjointSets", "NoBoxes", "GlobalMod", "ChaosConstruction"
_MARKS = {"StrictKropki": {"WhiteDot", "BlackDot"}, "StrictXV": {"X", "V"}}


class _Item(NamedTuple):
    name: str
    arguments: list[str]
    parts: list[_Item]
    """The constraints inside a composite."""


def read_iss(text: str) -> Draft:
    items = _parse("".join("".join(constraint_lines(text)).split()))
    reader = _Reader(items)
    for place, item in enumerate(items, 1):
        name = item.name or "Given"
        with reader.draft.part(name, f"constraint {place} ({name:.40})"):
            reader.read(item)
    return reader.finish()


def _parse(text: str) -> list[_Item]:
    if not text.startswith("."):
        raise ValueError("a constraint string starts with a dot; give a plain grid by itself")
    if text.count(".") > MAX_RULES:
        raise ValueError(f"the puzzle has more than {MAX_RULES:,} rules")
    opened = [_Item("", [], [])]
    for written in filter(None, text.split(".")):
        name, *arguments = written.split("~")
        if not re.fullmatch(r"(?:[A-Z][A-Za-z0-9]*)?", name):
            raise ValueError(f"{name!r:.30} is not the name of a constraint")
        if name == "End":
            if len(opened) == 1:
                raise ValueError("an .End has no .Or, .And or .Replicate before it")
            opened.pop()
        else:
            opened[-1].parts.append(_Item(name, arguments, []))
        if name in _COMPOSITES:
            opened.append(opened[-1].parts[-1])
            if len(opened) > MAX_DEPTH + 1:
                raise ValueError(f"its constraints are nested more than {MAX_DEPTH} deep")
    if len(opened) > 1:
        raise ValueError(f".{opened[-1].name} has no .End")
    return opened[0].parts


def _names_in(item: _Item) -> set[str]:
    return {item.name}.union(*map(_names_in, item.parts))


def _names_lacking_digits(item: _Item) -> bool:
    is_named = any(argument.startswith("DG") for argument in item.arguments)
    return is_named or any(map(_names_lacking_digits, item.parts))


def _only(items: list[_Item], name: str) -> str | None:
    """The arguments of a constraint that a puzzle has just one of."""
    written = {"~".join(arguments) for each, arguments, _ in items if each == name}
    if len(written) > 1:
        raise ValueError(f"it has {len(written)} different {name} constraints")
    return written.pop() if written else None


def _shape(spec: str) -> IssDraft:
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
    draft = IssDraft(rows, columns, digits)
    if match[5] == "Raw":
        draft.allow_repeats()
    elif raw:
        draft.refuse("Shape", f"of the type {match[5]:.20}")
        draft.checkable = False
    return draft


class _Reader:
    def __init__(self, items: list[_Item]) -> None:
        self.draft = draft = _shape(_only(items, "Shape") or "9x9")
        self._unread = set[str]()
        """The types of constraint that were refused, or that are only choices."""
        self._names = {name for name, arguments, _ in items if not arguments}
        self._candidates: dict[Cell, set[int]] = {}
        self._pieces: list[Cells] = []
        self._seen: dict[tuple[str, str], list[str]] = {}
        size = _only(items, "RegionSize")
        with draft.part("RegionSize"):
            self._chosen_size = None if size is None else number(size)
            if self._chosen_size is not None and not 1 <= self._chosen_size <= _LARGEST:
                raise ValueError(f"it must be 1 to {_LARGEST}")
        self._size = self._chosen_size or max(draft.rows, draft.columns)
        if "NoBoxes" not in self._names and draft.checkable and draft.is_latin:
            draft.box = self._box(self._size)
        for arguments in dict.fromkeys(tuple(i.arguments) for i in items if i.name == "Var"):
            with draft.part("Var"):
                self._declare(*[*arguments, "", "", ""][:3])
        if "ChaosConstruction" in self._names:
            with draft.part("ChaosConstruction"):
                labels = draft.declare(REGIONS, draft.rows * draft.columns, draft.columns)
                draft.add("ChaosConstruction", [rules.ChaosRegions(labels, self._size)])
        if "Doppelganger" in self._names and any(map(_names_lacking_digits, items)):
            self._declare_lacking_digits()
        if (ties := _only(items, "FullRankTies")) not in (None, "none", "only-unclued", "any"):
            draft.refuse("FullRankTies", f"of the type {ties!r:.20}")
        draft.ranks_may_tie = ties == "any"
        draft.add("FullRankTies", [rules.DistinctRanks()] * (ties == "none"))

    def read(self, item: _Item) -> None:
        (name, arguments, _), draft = item, self.draft
        if name in _GIVENS:
            self._givens(arguments)
        elif name == "Jigsaw":
            self._jigsaw(arguments)
        elif name in READERS:
            self._once(name, arguments)
            draft.add(name, list(READERS[name](draft, arguments)))
        elif name in ("Or", "And", "Replicate"):
            before, self._unread = self._unread, self._unread | _names_in(item)
            draft.add(name, list(self._rules(item)))
            if "Or" not in _names_in(item):
                self._unread = before
        elif name in (*_SWITCHES, *_OTHER_SWITCHES) and arguments:
            raise Unsupported("with arguments")
        elif name in _ONE_TO_NINE:
            draft.require_usual_digits()
        elif name in ("Windoku", "DisjointSets"):
            self._boxlike(name)
        elif name == "GlobalMod":
            draft.add(name, [rules.GlobalEntropy(residues(draft.digits))])
        elif name == "RegionSameValues" and not draft.is_latin:
            raise Unsupported("on a raw grid")
        elif name not in (*_SETTLED, *_SWITCHES, *_OTHER_SWITCHES, "RegionSameValues"):
            draft.refuse(name)

    def _rules(self, item: _Item) -> Iterator[Rule]:
        """The rules of a composite or of a part of one. If any is refused, so is the whole."""
        (name, arguments, parts), draft = item, self.draft
        draft.count_part()
        if name == "And":
            for part in parts:
                yield from self._rules(part)
        elif name == "Or":
            choices = [tuple(self._rules(part)) for part in parts]
            if all(choices):  # a choice with no rules always holds
                yield rules.Or(tuple(c[0] if len(c) == 1 else rules.And(c) for c in choices))
        elif name == "Replicate" and not draft.shift:
            for draft.shift in self._shifts(arguments):
                try:
                    yield from self._rules(_Item("And", [], parts))
                finally:
                    draft.shift = None
        elif name in _GIVENS:
            for cell, digits in map(self._given, arguments):
                yield rules.Candidates(cell, tuple(sorted(digits)))
        elif name in READERS and not (draft.shift and name in OUTSIDE_CLUES):
            try:
                yield from READERS[name](draft, arguments)
            except Unsupported as reason:
                raise Unsupported(f"with {name} {reason}") from None
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        else:
            raise Unsupported(f"with {name:.40}")

    def _shifts(self, arguments: list[str]) -> Iterator[tuple[Cell, Cell]]:
        """The targets are a bit set, counted from the origin."""
        targets, name = [*arguments, "", ""][:2]
        [origin] = self.draft.named([name or "R1C1"], regions=True)
        cells = self.draft.groups[self.draft.place(origin)[0]].cells
        for target in (cells.index(origin) + offset for offset in set_bits(targets)):
            if target >= len(cells):
                raise ValueError("one of its targets is past the last cell")
            yield origin, cells[target]

    def _declare(self, prefix: str, label: str, size: str) -> None:
        sides = re.fullmatch(r"(?:([1-9][0-9]{0,3})x)?([1-9][0-9]{0,3})", size or "1")
        if not sides or not re.fullmatch("[A-Z]+", prefix):
            raise ValueError("it needs capital letters, a label, and a size such as 8 or 9x9")
        columns = int(sides[2]) if sides[1] else self.draft.columns
        self.draft.declare(f"V{prefix}", int(sides[1] or 1) * int(sides[2]), columns)

    def _declare_lacking_digits(self) -> None:
        """A doppelganger has a cell for each house, with the digit that the house lacks."""
        draft, rows = self.draft, self.draft.all_rows()
        boxes, wide = draft.shape().regions, draft.box[1] if draft.box else 1
        columns: list[Cells] = list(zip(*rows, strict=True))
        groups = [("DGR", columns, draft.columns), ("DGC", rows, draft.columns)]
        for prefix, houses, width in groups + [("DGB", boxes, wide)] * bool(draft.box):
            cells = draft.declare(prefix, len(houses), width)
            for house, cell in zip(houses, cells, strict=True):
                draft.add("Doppelganger", [rules.ExtraRegion((*house, cell))])

    def _same_values(self) -> None:
        """The largest houses hold the same digits, which says nothing if they hold them all."""
        draft = self.draft
        rows = draft.all_rows()
        houses = [*rows, *zip(*rows, strict=True), *draft.shape().regions, *self._pieces]
        if (size := max(map(len, houses))) != len(draft.digits):
            largest = tuple(dict.fromkeys(house for house in houses if len(house) == size))
            draft.add("RegionSameValues", [rules.SameDigits(largest)])

    def finish(self) -> Draft:
        draft = self.draft
        if "RegionSameValues" in self._names and draft.is_latin:
            self._same_values()
        unread = self._unread | {name.split()[0] for name in draft.unknown}
        for name, rule in _SWITCHES.items():
            if name in self._names and unread & _MARKS.get(name, set()):
                draft.refuse(name, "with marks that were not read")
            elif name in self._names - unread:
                draft.add(name, [rule])
        for cell, digits in sorted(self._candidates.items()):
            if len(digits) == 1 and not cell.is_extra:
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
        elif name in OUTSIDE_CLUES:
            clues = {f"{arguments[0]} {n}": [each] for n, each in enumerate(arguments[1:]) if each}
        for place, clue in clues.items():
            if self._seen.setdefault((name, place), clue) != clue:
                raise Unsupported("with two clues in one place")

    def _givens(self, arguments: list[str]) -> None:
        for argument in arguments:
            try:
                cell, digits = self._given(argument)
            except Unsupported as reason:
                self.draft.refuse("Given", str(reason))
            else:
                self._candidates[cell] = self._candidates.get(cell, digits) & digits

    def _given(self, argument: str) -> tuple[Cell, set[int]]:
        (name, *values), every = argument.split("_"), self.draft.digits
        if not (digits := set(map(number, values))) or not digits <= set(every):
            low, high = every[0], every[-1]
            raise ValueError(f"{argument!r:.30} is not a cell with digits from {low} to {high}")
        return self.draft.named([name])[0], digits

    def _jigsaw(self, arguments: list[str]) -> None:
        draft, cells = self.draft, self.draft.cells()
        # Older strings have the shape before the layout.
        if len(arguments) not in (1, 2) or len(layout := arguments[-1]) != len(cells):
            raise ValueError(f"it needs a layout of {len(cells)} characters")
        if "jigsaw" in draft.kinds():
            raise Unsupported("with a second layout")
        groups = grouped(cells, layout)
        # One group of another size is the part of the grid that has no pieces.
        sizes = range(max(draft.rows, draft.columns), len(draft.digits) + 1)
        pieces = [group for group in groups.values() if len(group) in sizes and len(groups) > 1]
        if len(groups) - len(pieces) > 1 or any(len(piece) != self._size for piece in pieces):
            raise ValueError(f"its pieces must have {self._size} cells each")
        self._pieces = pieces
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
