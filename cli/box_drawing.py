"""Draws a Picture in box-drawing characters, with its shading, loops, bridges and signs."""

from __future__ import annotations

from collections.abc import Callable

from ..models.core.picture import Picture, PictureCell, has_border

_JOINS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
"""By the lines that meet: north 1, east 2, south 4 and west 8."""
_ACROSS, _DOWN = " ─═", " │║"
_DISCS = {"white": "○", "black": "●"}
_SIGNS = "╵╷│║╶╴─═└┌├┘┴┐┤┬┼█▒·○●★♣▲↑↓←→×÷"
ASCII = dict(zip(_SIGNS, "|||H---=+++++++++#%.o@*TA^v<>x/", strict=True))
"""A stand-in of the same width for each character that the drawings use."""


def draw(picture: Picture, highlight: Callable[[str], str] = str, label: bool = False) -> list[str]:
    """Lines of equal width. Faulty cells are in brackets; `label` numbers the rows and columns."""
    (rows, columns), (top, left), at = picture.sides, picture.origin, picture.at
    cells = picture.cells
    note = max(len(c.note) for c in cells) * any(c.text for c in cells)
    longest = max(len(_text(cell, note)) for cell in cells)
    width = max(longest + 2, len(f"c{columns}") * label, 3) | 1  # odd, to have a middle
    has_grid = any(cell.style != "bare" for cell in cells)

    def wall(row: int, column: int) -> bool:
        return has_border(at(row, column - 1), at(row, column))

    def ceiling(row: int, column: int) -> bool:
        return has_border(at(row - 1, column), at(row, column))

    def corner(row: int, column: int) -> str:
        lines = wall(row - 1, column), ceiling(row, column), wall(row, column)
        around = (at(row - a, column - b).style for a in (0, 1) for b in (0, 1))
        return _join(*lines, ceiling(row, column - 1)) or ("·" if "dotted" in around else " ")

    def above(row: int, column: int) -> str:
        join = at(row - 1, column).south
        text = "─" * width if ceiling(row, column) else ""
        return (text or (join if isinstance(join, str) else _DOWN[join])).center(width)

    def before(row: int, column: int) -> str:
        join = at(row, column - 1).east
        return "│" if wall(row, column) else join if isinstance(join, str) else _ACROSS[join]

    def inside(row: int, column: int) -> str:
        cell = at(row, column)
        joins = at(row - 1, column).south, cell.east, cell.south, at(row, column - 1).east
        north, east, south, west = (0 if isinstance(each, str) else each for each in joins)
        ground = "█" if cell.shaded else "▒" if cell.style in ("solid", "split") else " "
        straight = _DOWN[north] if north == south and not east + west else ""
        straight = _ACROSS[east] if east == west and not north + south else straight
        blank = "·" if ground == " " and (cell.style == "ruled" or not has_grid) else ground
        text = _text(cell, note) or straight.strip() or _join(north, east, south, west) or blank
        start, end = (_ACROSS[n] if n else ground for n in (west, east))
        text = (start * ((width - len(text)) // 2) + text).ljust(width, end)
        return highlight(f"[{text[1:-1]}]") if cell.faulty else text

    # Between plain boxes, only their borders take room. Anything finer needs every gap.
    gaps = {c for c in range(columns + 1) if any(wall(r, c) for r in range(rows))}
    levels = {r for r in range(rows + 1) if any(ceiling(r, c) for c in range(columns))}
    is_fine = any(n + 1 in used for used in (gaps, levels) for n in sorted(used)[:-2])
    if is_fine or any(cell.east or cell.south or cell.style == "dotted" for cell in cells):
        gaps, levels = range(columns + 1), range(rows + 1)
    margin = len(f"r{rows} ") * label

    def line(
        name: str, row: int, gap: Callable[[int, int], str], slot: Callable[[int, int], str]
    ) -> str:
        parts = (
            gap(row, c) * (c in gaps) + (slot(row, c) if c < columns else "")
            for c in range(columns + 1)
        )
        return name.rjust(margin) + "".join(parts)

    def heading(_: int, column: int) -> str:
        is_named = not has_grid or any(row[column].style != "bare" for row in picture.rows)
        return (f"c{column - left + 1}" * is_named).center(width)

    lines = [line("", 0, lambda *_: " ", heading)] * label
    for row in range(rows + 1):
        if row in levels:
            lines.append(line("", row, corner, above))
        if row < rows:
            is_named = not has_grid or any(cell.style != "bare" for cell in picture.rows[row])
            lines.append(line(f"r{row - top + 1} " * (label and is_named), row, before, inside))
    return lines


def _text(cell: PictureCell, note_width: int) -> str:
    if note_width:
        return f"{cell.note:{note_width}} {cell.text or '·'}"
    return cell.note or cell.text or _DISCS.get(cell.disc, "")


def _join(*lines: int) -> str:
    return _JOINS[sum(bool(line) << bit for bit, line in enumerate(lines))].strip()
