"""Draft, which collects a variant as it is parsed and enforces the size limits."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ..... import rules
from .....core.entry import Entry
from .....core.wording import printable
from ...classic import Box
from ...rule import LAYOUTS, Rule, UnknownRule
from ...shape import Cell, Cells, Shape, grid_cells, grouped
from ...variant import Variant

_NUMBER = re.compile(r"-?[0-9]{1,9}")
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

    def __init__(
        self, rows: int, columns: int, digits: range | None = None, box: Box = None
    ) -> None:
        self.rows, self.columns = rows, columns
        self.digits = digits or range(1, max(rows, columns) + 1)
        self.box: Box = box
        self.givens: dict[Cell, int] = {}
        self.name = ""
        self.solutions: list[tuple[int, ...]] = []
        self.unknown: dict[str, None] = {}
        self.unread: list[str] = []
        """Drawings that may state a rule."""
        self.unread_text: list[str] = []
        self.rule_texts: list[str] = []
        self.remarks: list[str] = []
        self.is_latin = True
        self.checkable = True
        """False if even its rows and columns are in doubt, so that `check` would mislead."""
        self._rules: list[tuple[str, Rule]] = []
        self._cells = self._parts = 0

    def cells(self) -> list[Cell]:
        return list(grid_cells(self.rows, self.columns))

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
        if outside := [cell for cell in listed if cell not in self and not cell.is_extra]:
            raise ValueError(f"{outside[0]} is outside the {self.rows}×{self.columns} grid")
        return listed

    def ray(self, cell: Cell, down: int, across: int) -> Cells:
        """The cells from this one to the edge of the grid."""
        cells = []
        while cell in self:
            cells.append(cell)
            cell = Cell(cell.row + down, cell.column + across)
        return tuple(cells)

    def regions(self, labels: Iterable[object]) -> list[Cells]:
        """The regions, given a number for each cell. A negative number or null is no region."""
        numbers = [-1 if label is None else number(label) for label in labels]
        return [cells for n, cells in grouped(self.cells(), numbers).items() if n >= 0]

    @contextmanager
    def part(self, name: str, place: str = "") -> Iterator[None]:
        """A context for parsing one constraint, which names it in any error."""
        self.count_part()
        try:
            yield
        except Unsupported as reason:
            self.refuse(name, str(reason))
        except ValueError as error:
            raise ValueError(f"{place or name}: {error}") from None

    def count_part(self) -> None:
        self._parts += 1
        _limit(self._parts)

    def allow_repeats(self) -> None:
        self.is_latin = False
        self.add("repeats", [rules.RepeatsAllowed()])

    def add(self, name: str, found: Iterable[Rule]) -> None:
        for rule in found:
            self._rules.append((name, rule))
            _limit(len(self._rules))

    def refuse(self, name: str, reason: str = "") -> None:
        self.unknown[printable(f"{name:.40} {reason}".strip() or "''")] = None
        _limit(len(self.unknown))

    def refuse_others(self, data: Mapping[str, Any], known: Container[str], why: str = "") -> None:
        """Refuse each key that states something and is not known."""
        for key, value in data.items():
            if key not in known and not is_blank(value):
                self.refuse(key, why)

    def require_usual_digits(self) -> None:
        if self.digits != range(1, 10):
            raise Unsupported("with digits other than 1 to 9")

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

    def shape(self) -> Shape:
        """The grid, with only those of the rules that lay it out."""
        layout = [rule for _, rule in self._rules if rule.kind in LAYOUTS]
        return self._variant([None] * (self.rows * self.columns), layout).shape

    def entry(self, source: str) -> Entry:
        shape, kept = self.shape(), list[Rule]()
        for name, rule in self._rules:
            if misfit := rule._fault_in(shape):
                self.refuse(name, f"({misfit})")
            else:
                kept.append(rule)
        givens = [self.givens.get(cell) if self.checkable else None for cell in self.cells()]
        puzzle = self._variant(givens, [*kept, *map(UnknownRule, self.unknown)])
        drawings = "; ".join(dict.fromkeys(self.unread))
        text = "; ".join(dict.fromkeys(self.unread_text))
        unread = "; ".join(filter(None, [drawings, text]))
        warning = f"the verdict covers only the listed rules, and not: {unread}" * bool(unread)
        return Entry(
            source=source,
            puzzle=puzzle.simplest(),
            name=self.name,
            known_solutions=tuple(self.solutions) if self.checkable else (),
            warning=printable("; ".join(filter(None, [warning, *self.remarks]))),
            unread_drawings=printable(drawings),
            rule_text="\n\n".join(dict.fromkeys(self.rule_texts)),
            _text_warning=printable(f"; {text}" if drawings else warning) if text else "",
        )

    def _variant(self, givens: Iterable[int | None], kept: Iterable[Rule]) -> Variant:
        return Variant(givens, kept, box=self.box, digits=self.digits, columns=self.columns)


def _limit(count: int) -> None:
    if count > MAX_RULES:
        raise ValueError(f"the puzzle has more than {MAX_RULES:,} rules")


def number(value: object) -> int:
    if type(value) is int and abs(value) < 10**9:
        return value
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        return int(value)
    raise ValueError(f"{value!r:.20} is not a whole number")


def as_list(value: object, what: str = "it") -> list[object]:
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


def is_loop(line: Cells) -> bool:
    """Whether it is drawn closed: it ends where it starts, and passes no other cell twice."""
    return len(line) > 3 and line[0] == line[-1] and len(set(line)) == len(line) - 1


def opened(line: Cells) -> Cells:
    """Its cells, for a rule that takes no account of their order."""
    return distinct(line[:-1] if is_loop(line) else line)


def region_sum_line(draft: Draft, line: Cells) -> Rule:
    """A loop is cut where it crosses a border, so that each stretch stays whole."""
    cells, cuts = opened(line), list[int]()
    if is_loop(line):
        region = {cell: n for n, each in enumerate(draft.shape().regions) for cell in each}.get
        cuts = [n for n, cell in enumerate(cells) if region(cell) != region(cells[n - 1])]
    cut = min(cuts, default=0)
    return rules.RegionSumLine(cells[cut:] + cells[:cut])


def lockout_line(draft: Draft, line: Cells) -> Rule:
    """Programs agree on the difference of its ends only for the usual digits."""
    draft.require_usual_digits()
    return rules.LockoutLine(distinct(line))


def look_and_say(cells: Cells, clue: object) -> Rule:
    """The clue 1203 means one 2 and no 3."""
    if not re.fullmatch("(?:[0-9]{2}){1,10}", text := str(clue).strip()):
        raise Unsupported(f"with the clue {clue!r:.20}")
    counts = {int(digit): int(count) for count, digit in zip(text[::2], text[1::2], strict=True)}
    if 2 * len(counts) < len(text):
        raise Unsupported("that counts a digit twice")
    digits = tuple(digit for digit, count in counts.items() for _ in range(count))
    return rules.LookAndSay(cells, digits, tuple(d for d, count in counts.items() if not count))


def residues(digits: range) -> tuple[tuple[int, ...], ...]:
    """The groups that make an entropic line a modular one."""
    return tuple(tuple(digits[start::3]) for start in range(3))


def note_rule_text(draft: Draft, text: object) -> None:
    """Warn of rule text, which is never interpreted, unless it only names rules that were read."""
    if is_blank(text):
        return
    draft.rule_texts.append(str(text).strip())
    kinds = draft.kinds()
    for sentence in re.split(r"(?<=[.!])\s|\n", str(text)):
        words = set(re.findall(r"\w[\w-]*|[^\w\s.,:!+*•-]", sentence.lower())) - _FILLER
        if any(_NAMES.get(word, word) not in kinds for word in words):
            quoted = " ".join(sentence.split())
            draft.unread_text.append(f'rule text, from "{quoted:.60}{"..." * (len(quoted) > 60)}"')
            return
