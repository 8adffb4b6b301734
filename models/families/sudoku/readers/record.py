"""One puzzle with labelled values beside it: a row of a table, a JSON object, an XML element."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

from ....core.entry import Entry, warned
from ....core.puzzle import Solution
from ....formats.text import plain
from ..base import BaseSudoku
from ..classic import SMALLEST, BoxChoice, Sudoku
from ..rule import UnknownRule
from ..variant import Variant
from .fields import Field, Role, is_empty, may_state_rule, rule_warning, stated_rule, words_of
from .links import read_link
from .links.detect import is_link
from .plain_text.lines import FIELD, LONG, split_line
from .plain_text.marks import from_string, string_size
from .plain_text.reader import USUAL_SIZES, read_text
from .spreadsheet_damage import is_lossy_number, lost_digits, lost_zeros
from .symbols import VALUES, Options, solution_digits, sudoku_from

_BORDER = re.compile(r"(?:[.*:'+]-{3,})+[.*:'+]")
_ROW = re.compile(r"\[([^\[\]]*)\]")


def tidy(text: str) -> str:
    """Strip the quoting that keeps a spreadsheet from taking the text for a number."""
    text = plain(text).strip()
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text[1:] if text.startswith("'") and len(text) > LONG and text.count("'") == 1 else text


def cells_of(value: Any) -> Sequence[str]:
    """The cells of a text, a list of cells, or a list of rows that are either."""
    if isinstance(value, str):
        return _cells_in(tidy(value))
    if not isinstance(value, list):
        raise ValueError(f"{value!r:.30} is not a grid")
    if not any(isinstance(row, list) or (isinstance(row, str) and len(row) > 2) for row in value):
        return list(map(_cell, value))
    rows = [
        list(map(_cell, row)) if isinstance(row, list) else _row_in(str(row), len(value))
        for row in value
    ]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise ValueError(f"row {number} has {len(row)} cells, but there are {len(rows)} rows")
    return [cell for row in rows for cell in row]


def _cell(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else plain(str(value)).strip()


def _row_in(text: str, size: int) -> Sequence[str]:
    return plain(text).replace(" ", ".") if len(text) == size else split_line(0, plain(text)).cells


def _cells_in(text: str) -> Sequence[str]:
    if FIELD.fullmatch(text):
        return text
    if text.startswith("["):  # a list, as Python or NumPy prints it
        rows = [FIELD.findall(row.replace("'", "")) for row in _ROW.findall(text)]
        return cells_of(rows if len(rows) != 1 else rows[0])
    fields = FIELD.findall(text)
    if max(map(len, fields), default=0) > 2:
        return "".join(fields)
    return [cell.strip() for cell in text.split(",")] if text.count(",") >= 8 else fields


def is_grid_like(value: Any, options: Options) -> bool:
    """Whether it is an attempt at a whole grid, valid or not."""
    if isinstance(value, list):
        flat = [cell for row in value for cell in (row if isinstance(row, list) else [row])]
        if any(isinstance(cell, list | dict) for cell in flat):
            return False
        value = "".join(_cell(cell)[-1:] if len(_cell(cell)) <= 2 else _cell(cell) for cell in flat)
        return len(flat) >= 9 or len(value) >= LONG if value or len(flat) >= 16 else False
    if not isinstance(value, str) or len(value) < 5 or _BORDER.fullmatch(value.strip()):
        return False
    text = tidy(value)
    if is_lossy_number(text) or is_link(text):
        return True
    marks = "".join(FIELD.findall(re.sub(r"[\[\]+]", " ", text)))
    size = options.size or max(isqrt(len(marks) - 1) + 1 if marks else 0, 4)
    if len(marks) < (9 if size == SMALLEST else LONG if size == 4 else 30):
        return False
    values = options.values
    # Large grids may be in letters from A, and small ones may have a letter for a blank.
    top = size + 9 if len(marks) >= 100 and len(FIELD.findall(text)) < 4 else size
    strays = [mark for mark in marks if values.get(mark, 99) > max(top, 9 * (len(marks) > 20))]
    letter_blank = len(set(strays)) == 1 and len(strays) > size and not strays[0].isdigit()
    return len(strays) <= len(marks) // 8 or letter_blank


def record_entry(source: str, grid: Any, fields: Iterable[Field], options: Options) -> Entry:
    """The Entry of a record: `grid` is the puzzle's value, and `fields` are the others."""
    fields = list(fields)
    names = [_cell(field.value) for field in fields if field.role in (Role.NAME, Role.ABOUT)]
    name = " ".join(filter(None, names))
    try:
        entry, values = _puzzle(source, grid, Options(_box(fields, options.box), options.symbols))
        others = [(label, value) for label, role, value in fields if _is_unused(role, value)]
        entry = replace(entry, name=name or entry.name, _columns=tuple(others))
        return with_fields(entry, fields, values)
    except ValueError as error:
        return Entry(source=source, error=str(error), text=str(grid or "")[:8000], name=name)


def _is_unused(role: Role, value: Any) -> bool:
    if role is Role.SOLUTION:  # as in `solutions: 2`
        return bool(value is not None and not _may_be_solution(value) and str(value).isalnum())
    return role in (Role.OTHER, Role.ABOUT, Role.KIND) and value is not None


def _puzzle(source: str, grid: Any, options: Options) -> tuple[Entry, Mapping[str, int]]:
    text = tidy(grid) if isinstance(grid, str) else ""
    if isinstance(grid, int | float) and not isinstance(grid, bool):
        raise ValueError(f"the puzzle is the number {grid!r:.24}; write it as text, in quotes")
    if is_lossy_number(text):
        raise ValueError(lost_digits(text))
    if text and is_link(text):
        return read_link(text, source), VALUES
    if not (text or (grid and not isinstance(grid, str))):
        raise ValueError("the puzzle is missing")
    if "\n" in text and not text.startswith("["):
        found = list(read_text(text, source, options))
        if len(found) != 1:
            raise ValueError("the text where the puzzle should be is not one grid")
        return replace(found[0], source=source), options.values
    cells = cells_of(grid)
    if isinstance(cells, str) and is_lossy_number(cells):  # with marks between the thousands
        raise ValueError(lost_digits(text))
    if isinstance(cells, str) and (size := string_size(cells, options.box)):
        marks = from_string(split_line(1, cells), size, options.box)
        return Entry(source=source, puzzle=marks), VALUES
    size = isqrt(len(cells))
    if size * size != len(cells) or size < SMALLEST:
        size = options.size or min(USUAL_SIZES, key=lambda size: abs(size * size - len(cells)))
        size = 9 if not options.size and 64 < len(cells) < 81 else size
        raise ValueError(
            f"the puzzle has {len(cells)} cells, but a {size}×{size} puzzle has {size * size}"
            + lost_zeros(text, size * size)
        )
    puzzle, values = sudoku_from(cells, size, options)
    return Entry(source=source, puzzle=puzzle), values


def with_fields(entry: Entry, fields: Iterable[Field], values: Mapping[str, int]) -> Entry:
    """The entry with the solutions, unknown rules and warnings that the fields call for."""
    if not isinstance(puzzle := entry.puzzle, BaseSudoku):
        return _stranger_with_fields(entry, fields) if puzzle else entry
    keys, warnings, unknown = list(entry.known_solutions), [entry.warning], list[UnknownRule]()
    for label, role, value in fields:
        if role in (Role.NAME, Role.PUZZLE) or is_empty(value):
            continue
        if role is Role.SHAPE:
            _check_size(label, value, puzzle)
        elif role is Role.SOLUTION and isinstance(value, str) and is_lossy_number(tidy(value)):
            warnings.append(lost_digits(tidy(value), "the solution, which is not checked,"))
        elif role is Role.SOLUTION and _may_be_solution(value):
            keys += _solutions(label, value, puzzle, values)
        elif role is Role.SOLUTION and not re.fullmatch("(?i)[0-9]+|true|yes", str(value)):
            warnings.append(f"the solution {value!r:.30} is not a grid, so it is not checked")
        elif rule := stated_rule(label, role, value):
            unknown.append(UnknownRule(rule))
        elif may_state_rule(label, role, value):
            warnings.append(rule_warning(repr(label[:40]) if label else repr(str(value)[:40])))
    if unknown:
        old = puzzle.as_variant()
        shape, rules = old.shape, [*old.rules, *unknown]
        puzzle = Variant(
            old.givens, rules, box=shape.box, digits=shape.digits, columns=shape.columns
        )
    warning = "; ".join(dict.fromkeys(filter(None, warnings)))
    if not (keys or unknown or warning):  # as in most rows of a long list
        return entry
    return replace(entry, puzzle=puzzle, known_solutions=tuple(keys), warning=warning)


def _stranger_with_fields(entry: Entry, fields: Iterable[Field]) -> Entry:
    """The same for a pencil puzzle, whose link stood where a Sudoku might."""
    from ....pencil.puzzle import PencilPuzzle

    for label, role, value in fields:
        if not isinstance(puzzle := entry.puzzle, PencilPuzzle) or is_empty(value):
            continue
        if role is Role.SOLUTION and _may_be_solution(value):
            try:
                key = puzzle.parse(str(value))
                entry = replace(entry, known_solutions=(*entry.known_solutions, key))
            except ValueError as error:
                entry = warned(entry, f"the solution is not checked: {error}")
        elif role is Role.RULE and (rule := stated_rule(label, role, value)):
            entry = replace(entry, puzzle=puzzle.with_unknown([" ".join(rule.split())]))
        elif role is Role.OTHER and may_state_rule(label, role, value):
            entry = warned(entry, rule_warning(repr(label[:40] or str(value)[:40])))
    return entry


def _may_be_solution(value: Any) -> bool:
    """Whether it may be a grid, unlike `solved: true` or a count of solutions."""
    return isinstance(value, list | dict) or len(str(value)) >= 9


def _solutions(
    label: str, value: Any, puzzle: BaseSudoku, values: Mapping[str, int]
) -> list[Solution]:
    size = puzzle.sides[0]
    is_list = isinstance(value, list) and all(
        (isinstance(each, list | str) and len(each) >= size * size)
        or (isinstance(each, list) and each and isinstance(each[0], list))
        for each in value
    )
    try:
        grids = [cells_of(each) for each in (value if is_list else [value])]
    except ValueError as error:
        raise ValueError(f"in {label!r:.40}, {error}") from None
    if size == 8 and isinstance(puzzle, Sudoku) and len(grids[0]) == 81:
        raise ValueError(f"the puzzle has 64 cells, but its solution has 81{lost_zeros('1', 81)}")
    return [solution_digits(cells, size, values) for cells in grids]


def _box(fields: Sequence[Field], default: BoxChoice) -> BoxChoice:
    sides: dict[bool, Any] = {}
    for label, role, value in fields:
        words = words_of(label) if role is Role.SHAPE else []
        text = _cell(value).lower()
        if not words or not words[0].startswith("box"):
            continue
        if value is None or text == "none":
            return None
        if not text or text == "auto":
            continue
        numbers = list(map(int, re.findall("[0-9]{1,9}", text)))
        if words[-1] in ("rows", "height", "cols", "columns", "width") and len(numbers) == 1:
            sides[words[-1] in ("rows", "height")] = numbers[0]
        elif len(numbers) in (1, 2):
            return numbers[0], numbers[-1]
        else:
            raise ValueError(f"{label} is {value!r:.30}, not rows and columns such as 2x3")
    if len(sides) == 1:
        raise ValueError("it gives only one side of the boxes")
    return (sides[True], sides[False]) if sides else default


def _check_size(label: str, value: Any, puzzle: BaseSudoku) -> None:
    """Check a stated size. `n` may well be a row's number, and `size` that of a box."""
    said = re.fullmatch(r"([0-9]{1,4})(?: ?[x×] ?\1)?", _cell(value))
    if said and label.lower() == "size" and isinstance(puzzle, Sudoku):
        size = puzzle.size
        if int(said[1]) not in (size, size * size, *(puzzle.box or ())):
            raise ValueError(f"{label} is {value}, but the puzzle is {size}×{size}")
