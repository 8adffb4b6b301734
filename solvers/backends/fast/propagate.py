"""Constraint propagation, in all lanes at once and with no branch.

A chute is a band of three rows, or a stack of three columns. Its three lines and three boxes meet
in nine triads of three cells, and each digit takes three of them: one in each line and each box.
`along` is the distance between the cells of a line, and `across` that between lines.
"""

from .lanes import Lanes, each, least, load, store, where, which
from .memory import ALL_DIGITS, CELLS, Masks

Line = tuple[Lanes, Lanes, Lanes]
"""A set of digits for each triad of a line."""


def sweep(board: Masks, along: int, across: int) -> tuple[int, int]:
    """Narrow the cells of three chutes. Gives the lanes that changed, and those still possible."""
    changes, smallest, missing = each(0), each(ALL_DIGITS), each(0)
    for chute in range(3):
        start = 3 * chute * across
        one = _open_digits(board, start, along)
        two = _open_digits(board, start + across, along)
        three = _open_digits(board, start + 2 * across, along)
        one, two, three = (
            _viable(one, two, three),
            _viable(two, one, three),
            _viable(three, one, two),
        )
        missing = missing | (ALL_DIGITS ^ (one[0] | one[1] | one[2]))
        changes, smallest = _narrow_line(board, start, along, one, changes, smallest)
        changes, smallest = _narrow_line(board, start + across, along, two, changes, smallest)
        changes, smallest = _narrow_line(board, start + 2 * across, along, three, changes, smallest)
    return which(changes), which(where(missing, 0, smallest))


def unsettled(board: Masks) -> int:
    """The lanes in which a cell has several candidates."""
    spare = each(0)
    for cell in range(CELLS):
        spare = spare | _drop_lowest(load(board, cell))
    return which(spare)


def _drop_lowest(digits: Lanes) -> Lanes:
    return digits & (digits - 1)


def _triad(board: Masks, start: int, along: int) -> tuple[Lanes, Lanes, Lanes]:
    return load(board, start), load(board, start + along), load(board, start + 2 * along)


def _may_and_must(board: Masks, start: int, along: int) -> tuple[Lanes, Lanes]:
    """The digits that a triad may hold, and those that it must."""
    a, b, c = _triad(board, start, along)
    possible = a | b | c
    singles = (
        where(_drop_lowest(a), 0, a) | where(_drop_lowest(b), 0, b) | where(_drop_lowest(c), 0, c)
    )
    # Three cells with only three digits among them hold them all: a naked triple.
    return possible, where(_drop_lowest(_drop_lowest(_drop_lowest(possible))), singles, possible)


def _open_digits(board: Masks, start: int, along: int) -> Line:
    """The digits that each triad may hold, less those that another of the line must."""
    may_a, must_a = _may_and_must(board, start, along)
    may_b, must_b = _may_and_must(board, start + 3 * along, along)
    may_c, must_c = _may_and_must(board, start + 6 * along, along)
    return may_a & ~(must_b | must_c), may_b & ~(must_a | must_c), may_c & ~(must_a | must_b)


def _viable(line: Line, other: Line, third: Line) -> Line:
    """Keep a digit in a triad only if the other two lines can have it in the other two boxes.

    That is pointing and claiming, and it clears a box of its placed digits.
    """
    return (
        line[0] & (other[1] & third[2] | other[2] & third[1]),
        line[1] & (other[0] & third[2] | other[2] & third[0]),
        line[2] & (other[0] & third[1] | other[1] & third[0]),
    )


def _narrow_line(
    board: Masks, start: int, along: int, line: Line, changes: Lanes, smallest: Lanes
) -> tuple[Lanes, Lanes]:
    """Also gathers the candidates that went, and the least mask: 0 if a cell has none left."""
    a, b, c = line
    gone_a, least_a = _narrow_triad(board, start, along, a, a & ~(b | c))
    gone_b, least_b = _narrow_triad(board, start + 3 * along, along, b, b & ~(a | c))
    gone_c, least_c = _narrow_triad(board, start + 6 * along, along, c, c & ~(a | b))
    return changes | gone_a | gone_b | gone_c, least(
        least(smallest, least_a), least(least_b, least_c)
    )


def _narrow_triad(
    board: Masks, start: int, along: int, may: Lanes, must: Lanes
) -> tuple[Lanes, Lanes]:
    # Three digits that it must hold leave room for no other: a hidden triple.
    may = where(_drop_lowest(_drop_lowest(must)), must, may)
    a, b, c = _triad(board, start, along)
    new_a = _narrow_cell(a, may, must & ~(b | c))
    new_b = _narrow_cell(b, may, must & ~(a | c))
    new_c = _narrow_cell(c, may, must & ~(a | b))
    store(board, start, new_a)
    store(board, start + along, new_b)
    store(board, start + 2 * along, new_c)
    return (a ^ new_a) | (b ^ new_b) | (c ^ new_c), least(new_a, least(new_b, new_c))


def _narrow_cell(cell: Lanes, may: Lanes, nowhere_else: Lanes) -> Lanes:
    """A digit that the triad must hold and its other cells cannot is a hidden single."""
    return cell & where(nowhere_else, nowhere_else, may)
