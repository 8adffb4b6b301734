"""A line of HoDoKu's library: `:code:digits:grid:removed:` and then the step to be found."""

from __future__ import annotations

import re

from ...classic import BoxChoice, Sudoku, cell_name
from ...pencil_marks import PencilMarks, allowed_digits
from ..symbols import BLANKS, VALUES
from .lines import LONG, Line

# Either end will do, so that a damaged line cannot pass for a grid with a name and lose its marks.
_LOOKS_LIKE = re.compile(r"^:[^:]{0,12}:[^:]{0,9}:[^:]{17}|:[0-9.+]{81,}:[0-9 ]*:[0-9 ]*:")
_FIELDS = re.compile(r":([\w-]+):\w*:([^:]+):([^:]*):")


def is_library_line(line: Line) -> bool:
    return line.width < LONG and bool(_LOOKS_LIKE.search(line.body))


def from_library(line: Line, box: BoxChoice) -> tuple[PencilMarks, str]:
    """The position and the technique's code."""
    if not (fields := _FIELDS.match(line.body.strip('"'))):
        raise ValueError(
            f"line {line.number} lacks a part of a HoDoKu library line, :code:digits:grid:removed:"
        )
    code, grid, removed = fields.groups()
    cells = re.findall(r"\+[1-9]|.", grid)
    for cell, text in enumerate(cells[:81]):
        if VALUES.get(text[-1], 10) > 9:
            raise ValueError(
                f"line {line.number} has {text!r} for {cell_name(cell, 9)}, "
                f"which is not a blank ({BLANKS}), a digit, or + and a digit"
            )
    if len(cells) != 81:
        raise ValueError(f"line {line.number} has {len(cells)} cells, but a 9×9 puzzle has 81")
    digits = [VALUES[text[-1]] for text in cells]
    candidates = allowed_digits(Sudoku(digits, box))
    for triple in removed.split():
        if not re.fullmatch("[1-9]{3}", triple):
            raise ValueError(
                f"line {line.number} removes {triple[:20]!r}, which is not a digit, row and column"
            )
        digit, row, column = map(int, triple)
        cell = 9 * (row - 1) + column - 1
        if digit == digits[cell]:
            raise ValueError(
                f"line {line.number} removes {digit} from {cell_name(cell, 9)}, which holds it"
            )
        candidates[cell].discard(digit)
    sudoku = Sudoku([VALUES.get(text, 0) for text in cells], box)
    return PencilMarks(sudoku, candidates, [cell for cell in range(81) if digits[cell]]), code
