"""Parses lines that are 81 cells and nothing else, from bytes to digits."""

from .memory import CELLS, Bytes, Numbers

_LF, _CR, _SPACE, _TAB, _HASH, _ZERO, _NINE, _DOT, _DASH, _BAR, _STAR = b"\n\r \t#09.-_*"
_FLOAT_DIGITS = 17


def scan(
    text: Bytes, puzzles: Bytes, lines: Numbers, starts: Numbers, ends: Numbers, size: int
) -> int:
    """Give the number of plain lines, and write each one's digits, line (from 0), start and end.

    The end takes in the empty lines and comments that follow, so that what lies between an end and
    the next start is odd. One more line and start close the lists. A plain line takes 81 bytes,
    so the arrays need room for `size // 81 + 1`.
    """
    found, line, at = 0, 0, 0
    while at < size:
        start, is_plain = at, False
        if at + CELLS <= size and _read_cells(text, at, puzzles, found * CELLS):
            at, is_plain = at + CELLS, True
        while at < size and (text[at] == _SPACE or text[at] == _TAB):
            at += 1
        is_bare = at == size or text[at] == _LF or text[at] == _CR
        is_skipped = not is_plain and (is_bare or text[at] == _HASH)
        at = _next_line(text, at, size)
        if is_plain and is_bare:
            lines[found], starts[found], ends[found] = line, start, at
            found += 1
        elif is_skipped and found and ends[found - 1] == start:
            ends[found - 1] = at
        line += 1
    lines[found], starts[found] = line, size
    return found


def _read_cells(text: Bytes, start: int, puzzles: Bytes, row: int) -> bool:
    odd = numbered = late = False
    for cell in range(CELLS):
        mark = text[start + cell]
        is_digit = (mark >= _ZERO) & (mark <= _NINE)
        is_cell = is_digit | (mark == _DOT) | (mark == _DASH) | (mark == _BAR) | (mark == _STAR)
        puzzles[row + cell] = mark - _ZERO if is_digit else 0
        odd |= not is_cell
        numbered |= is_digit
        late |= (cell >= _FLOAT_DIGITS) & (mark != _ZERO)
    # A line of blanks may be a border, and one that ends in so many zeros a rounded number.
    return numbered and late and not odd


def _next_line(text: Bytes, at: int, size: int) -> int:
    while at < size and text[at] != _LF and text[at] != _CR:
        at += 1
    if at + 1 < size and text[at] == _CR and text[at + 1] == _LF:
        return at + 2
    return min(at + 1, size)
