"""Draft, which collects a variant as it is parsed and enforces the size limits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .....core.entry import Entry
from .....core.wording import printable
from ...classic import Box
from ...rule import Cell, Cells, Rule, UnknownRule
from ...variant import Variant

MAX_RULES, MAX_CELLS, MAX_RULE_CELLS = 10_000, 100_000, 1_000
_FILLER = {
    *("normal", "standard", "classic", "regular", "usual", "default", "sudoku", "the", "and"),
    *("for", "rule", "rules", "apply", "applies", "line", "lines"),
}
_NAMES = {
    "killer": "cage",
    "irregular": "jigsaw",
    "thermo": "thermometer",
    "antiknight": "anti-knight",
    "antiking": "anti-king",
    "kropki": "difference",
}


class Unsupported(Exception):
    """A valid constraint that no rule of ours matches. The text completes its name: "with ..."."""


class Draft:
    """A variant being parsed. Parsers raise ValueError for damage, or else Unsupported."""

    def __init__(self, rows: int, columns: int, digits: range | None = None) -> None:
        self.rows, self.columns = rows, columns
        self.digits = digits or range(1, max(rows, columns) + 1)
        self.box: Box = None
        self.givens: dict[Cell, int] = {}
        self.name = ""
        self.solutions: list[tuple[int, ...]] = []
        self.unknown: dict[str, None] = {}
        self.unread: list[str] = []
        """Drawings and text that may state a rule."""
        self.remarks: list[str] = []
        self.checkable = True
        """False if even rows and columns may repeat digits, so that `check` would mislead."""
        self._rules: list[tuple[str, Rule]] = []
        self._cells = self._parts = 0

    def cells(self) -> list[Cell]:
        return [Cell(r + 1, c + 1) for r in range(self.rows) for c in range(self.columns)]

    def __contains__(self, cell: Cell) -> bool:
        return 1 <= cell.row <= self.rows and 1 <= cell.column <= self.columns

    def inside(self, cells: Iterable[Cell]) -> Cells:
        listed = tuple(cells)
        self._cells += len(listed)
        if len(listed) > MAX_RULE_CELLS:
            raise ValueError(f"it has more than {MAX_RULE_CELLS:,} cells")
        if self._cells > MAX_CELLS:
            raise ValueError(f"the rules name more than {MAX_CELLS:,} cells in all")
        if not listed:
            raise ValueError("it has no cells")
        if outside := [cell for cell in listed if cell not in self]:
            raise ValueError(f"{outside[0]} is outside the {self.rows}×{self.columns} grid")
        return listed

    def ray(self, cell: Cell, down: int, across: int) -> Cells:
        """The cells from this one to the edge of the grid."""
        cells = []
        while cell in self:
            cells.append(cell)
            cell = Cell(cell.row + down, cell.column + across)
        return tuple(cells)

    @contextmanager
    def part(self, name: str, place: str = "") -> Iterator[None]:
        """A context for parsing one constraint, which names it in any error."""
        self._parts += 1
        _limit(self._parts)
        try:
            yield
        except Unsupported as reason:
            self.refuse(name, str(reason))
        except ValueError as error:
            raise ValueError(f"{place or name}: {error}") from None

    def add(self, name: str, rules: Iterable[Rule]) -> None:
        for rule in rules:
            self._rules.append((name, rule))
            _limit(len(self._rules))

    def refuse(self, name: str, reason: str = "") -> None:
        self.unknown[printable(f"{name:.40} {reason}".strip() or "''")] = None
        _limit(len(self.unknown))

    def kinds(self) -> set[str]:
        return {rule.kind for _, rule in self._rules}

    def add_solution(self, written: object) -> None:
        """Add a stated solution. One that is blank or has gaps is ignored."""
        cells = self._solution_cells(written)
        gaps = [None, "", ".", "?", *([] if 0 in self.digits else [0, "0"])]
        if not cells or any(cell in gaps for cell in cells):
            return
        try:
            solution = tuple(map(number, cells))
        except ValueError as error:
            self.remarks.append(f"its solution was not checked: {error}")
            return
        if solution not in self.solutions:
            self.solutions.append(solution)

    def _solution_cells(self, written: object) -> list[object]:
        if isinstance(written, list):
            return [cell for row in written for cell in (row if isinstance(row, list) else [row])]
        if not isinstance(written, str):
            return [written]
        count, words = self.rows * self.columns, re.split(r"[\s,]+", written.strip())
        if len(words) == count:
            return list(words)
        text = "".join(words)
        if len(text) == 2 * count and self.digits[-1] > 9:
            return [text[start : start + 2] for start in range(0, len(text), 2)]
        # ISS writes letters alone, from A for 1. Beside digits they go on from 9.
        first = 10 if re.search("[1-9]", text) else 1
        return [ord(c) - ord("A") + first if "A" <= c <= "Z" else c for c in text]

    def entry(self, source: str) -> Entry:
        blank = [None] * (self.rows * self.columns)
        regions = [rule for _, rule in self._rules if rule.kind == "jigsaw"]
        shape = self._variant(blank, regions).shape
        rules = []
        for name, rule in self._rules:
            if misfit := rule.misfit(shape):
                self.refuse(name, f"({misfit})")
            else:
                rules.append(rule)
        givens = list(map(self.givens.get, self.cells())) if self.checkable else blank
        puzzle = self._variant(givens, [*rules, *map(UnknownRule, self.unknown)])
        unread = "; ".join(dict.fromkeys(self.unread))
        warnings = [f"the verdict covers only the listed rules, and not: {unread}"] * bool(unread)
        return Entry(
            source=source,
            puzzle=puzzle.simplest(),
            name=self.name,
            known_solutions=tuple(self.solutions) if self.checkable else (),
            warning=printable("; ".join(warnings + self.remarks)),
        )

    def _variant(self, givens: Iterable[int | None], rules: Iterable[Rule]) -> Variant:
        return Variant(givens, rules, box=self.box, digits=self.digits, columns=self.columns)


def _limit(count: int) -> None:
    if count > MAX_RULES:
        raise ValueError(f"the puzzle has more than {MAX_RULES:,} rules")


def number(value: object) -> int:
    if type(value) is int and abs(value) < 10**9:
        return value
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,9}", value.strip()):
        return int(value)
    raise ValueError(f"{value!r:.20} is not a whole number")


def listed(value: object, what: str = "it") -> list[object]:
    if not isinstance(value, list):
        raise ValueError(f"{what} must be a list, not {value!r:.20}")
    return value


def is_blank(value: object) -> bool:
    return value is None or value is False or value in ("", [], {})


def title(value: object) -> str:
    return printable(" ".join(str(value).split())) if type(value) in (str, int) else ""


def distinct(cells: Cells) -> Cells:
    """Refuse a repeated cell, where programs disagree on whether it counts twice."""
    if len(set(cells)) < len(cells):
        raise Unsupported("that passes a cell twice")
    return cells


def adjacent(one: Cell, other: Cell) -> bool:
    return abs(one.row - other.row) + abs(one.column - other.column) == 1


def residues(digits: range) -> tuple[tuple[int, ...], ...]:
    """The groups that make an entropic line a modular one."""
    return tuple(tuple(digits[start::3]) for start in range(3))


def note_rule_text(draft: Draft, text: object) -> None:
    """Warn of rule text, which is never interpreted, unless it only names rules that were read."""
    if is_blank(text):
        return
    kinds = draft.kinds()
    for sentence in re.split(r"(?<=[.!])\s|\n", str(text)):
        words = set(re.findall(r"\w[\w-]*|[^\w\s.,:!+*-]", sentence.lower())) - _FILLER
        if any(_NAMES.get(word, word) not in kinds for word in words):
            quoted = " ".join(sentence.split())
            draft.unread.append(f'rule text, from "{quoted:.60}{"..." * (len(quoted) > 60)}"')
            return
