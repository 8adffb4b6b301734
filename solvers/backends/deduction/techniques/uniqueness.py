"""What follows from a deadly pattern. Sound only if the puzzle has exactly one solution."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..board import Board, Marks, Move
from ..layout import COLUMN, ROW, members, only, set_of
from ..wording import labels, number
from .deadly_patterns import Deadly, bug_patterns, entered_rectangles, loops, rectangles
from .subsets import cell_items, choices, rest_of

Escape = Callable[[Board, Deadly], Iterator[Move]]
"""A way to reason from the pattern's extras."""
_LOOP_SURCHARGES = {4: 0.0, 6: 0.1, 8: 0.2}


def rectangle(board: Board, escape: Escape) -> Iterator[Move]:
    for deadly in sorted(rectangles(board), key=lambda each: not each.whole):
        yield from escape(board, deadly)


def whole_rectangle(board: Board, escape: Escape) -> Iterator[Move]:
    """Only the rectangles whose corners all have both digits."""
    found = [each for each in loops(board) if each.cells.bit_count() == 4]
    yield from _easiest_first([move for each in found for move in escape(board, each)])


def unique_loop(board: Board) -> Iterator[Move]:
    yield from _easiest_first(
        [
            move._replace(surcharge=move.surcharge + _LOOP_SURCHARGES.get(size, 0.5))
            for deadly in loops(board)
            if (size := deadly.cells.bit_count()) > 4
            for escape in (one_cell, one_digit, subset, locked_digit)
            for move in escape(board, deadly)
        ]
    )


def avoidable_rectangle(board: Board) -> Iterator[Move]:
    for deadly in entered_rectangles(board):
        yield from one_cell(board, deadly)
        yield from one_digit(board, deadly)


def bug_plus_one(board: Board) -> Iterator[Move]:
    for deadly in bug_patterns(board):
        if sum(map(int.bit_count, deadly.extras.values())) == 1:
            yield from one_cell(board, deadly)


def bug_plus_more(board: Board) -> Iterator[Move]:
    for deadly in bug_patterns(board):
        if sum(map(int.bit_count, deadly.extras.values())) > 1:
            yield from one_cell(board, deadly)
            for escape in one_digit, locked_digit, subset:
                for move in escape(board, deadly):
                    yield move._replace(surcharge=move.surcharge + 0.1)


def one_cell(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Type 1: only one cell has extras."""
    if len(deadly.extras) == 1:
        [(cell, extra)] = deadly.extras.items()
        if lost := board.marks(board.candidates[cell] & ~extra, 1 << cell):
            say = board.say
            way = f"only {say.cell(cell)} can prevent that, by being {say.digits(extra, 'or')}"
            yield _move(board, deadly, way, lost)


def one_digit(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Several cells have the same one extra."""
    cells, extra = _extras(deadly)
    if len(deadly.extras) < 2 or extra.bit_count() > 1:
        return
    if victims := board.layout.seeing(cells) & board.places[only(extra)]:
        say = board.say
        way = (
            f"to avoid that, {say.cells(cells, 'or')} must be {say.digits(extra)}, and "
            f"{say.sees(victims)} {'both' if len(deadly.extras) == 2 else 'them all'}"
        )
        yield _move(board, deadly, way, [(only(extra), victims)])


def one_digit_on_a_side(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Type 2."""
    if _on_a_side(board, deadly):
        yield from one_digit(board, deadly)


def one_digit_across(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Type 5."""
    if not _on_a_side(board, deadly):
        yield from one_digit(board, deadly)


def subset(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Type 3: the extras, as if they were one cell, make a naked subset in their house."""
    say = board.say
    cells, extra = _extras(deadly)
    if len(deadly.extras) < 2 or extra.bit_count() < 2:
        return
    for size in range(extra.bit_count(), 7):
        board.budget.check()
        for house in board.layout.holding(cells):
            items = cell_items(board, house.cells & ~cells)
            for others, digits in choices(items, size - 1, size, extra):
                houses = board.layout.holding(cells | others)
                if lost := board.marks(digits, rest_of(houses, cells | others)):
                    way = (
                        f"to avoid that, {say.cells(cells, 'or')} must be "
                        f"{say.digits(extra, 'or')}; with {say.cells(others)}, that makes "
                        f"{number(size)} cells that use up {say.digits(digits)} in {labels(houses)}"
                    )
                    move = _move(board, deadly, way, lost, board.whole(others))
                    # In a house with few cells left, it is as plain as the hidden subset beside it.
                    hidden = len(items) - size + 2 if deadly.digits else size
                    yield move._replace(surcharge=(max(min(size, hidden), 2) - 1) / 10)


def locked_digit(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Type 4: of the two cells with extras, one must hold a certain digit of the pattern."""
    say = board.say
    cells, extra = _extras(deadly)
    if len(deadly.extras) != 2:
        return
    for house in board.layout.holding(cells):
        for digit in members(board.missing[house.number] & board.digits_in(cells) & ~extra):
            if board.places[digit] & house.cells & ~cells:
                continue
            lost = [
                mark
                for cell, own in deadly.extras.items()
                for mark in board.marks(board.candidates[cell] & ~own & ~(1 << digit), 1 << cell)
            ]
            if lost:
                way = (
                    f"{house.label} needs its {say.digit(digit)} in {say.cells(cells, 'or')}, and "
                    f"to avoid that second solution the other must be {say.digits(extra, 'or')}"
                )
                yield _move(board, deadly, way, lost)


def crossed_digit(board: Board, deadly: Deadly) -> Iterator[Move]:
    """Type 6: opposite corners have extras, and the rectangle has all of a digit in its lines."""
    cells, _ = _extras(deadly)
    if len(deadly.extras) == 2 and not _on_a_side(board, deadly):
        for digit in members(deadly.digits):
            lost = board.mark(digit, cells)
            if lost and all(_confines(board, deadly, cell, digit) for cell in deadly.extras):
                say = board.say
                way = (
                    f"their rows and columns have {say.digit(digit)} nowhere else, so that if one "
                    f"of {say.cells(cells)} were {say.digit(digit)} both would be, with "
                    f"{say.digits(deadly.digits ^ 1 << digit)} in {say.cells(deadly.cells ^ cells)}"
                )
                yield _move(board, deadly, way, lost)


def hidden_corner(board: Board, deadly: Deadly) -> Iterator[Move]:
    """The hidden rectangle: one digit is confined in both lines of the corner opposite a pair."""
    say = board.say
    for cell in members(deadly.cells) if len(deadly.extras) > 1 else ():
        opposite = deadly.cells & ~board.layout.peers[cell] & ~(1 << cell)
        if not opposite or only(opposite) in deadly.extras:
            continue
        digits = members(deadly.digits)
        for confined, other in digits, reversed(digits):
            if (lost := board.mark(other, 1 << cell)) and _confines(board, deadly, cell, confined):
                way = (
                    f"that is what {say.fact(other, 1 << cell, True)} would bring about, for its "
                    f"row and column could then have {say.digit(confined)} only in "
                    f"{say.cells(deadly.cells & board.layout.peers[cell])}, which would make "
                    f"{say.cells(opposite)} a {say.digit(other)}"
                )
                yield _move(board, deadly, way, lost)


def _confines(board: Board, deadly: Deadly, cell: int, digit: int) -> bool:
    """Whether the corner's two lines need the digit, and have it only on the rectangle's sides."""
    lines = [house for house in board.layout.houses_of[cell] if house.kind in (ROW, COLUMN)]
    return (rest_of(lines, 0) & deadly.cells).bit_count() == 3 and all(
        board.missing[line.number] >> digit & 1
        and not board.places[digit] & line.cells & ~deadly.cells
        for line in lines
    )


def _on_a_side(board: Board, deadly: Deadly) -> bool:
    return len(deadly.extras) == 2 and bool(board.layout.holding(set_of(deadly.extras)))


def _extras(deadly: Deadly) -> tuple[int, int]:
    """The cells with extras, and all their extras."""
    digits = 0
    for extra in deadly.extras.values():
        digits |= extra
    return set_of(deadly.extras), digits


def _easiest_first(moves: list[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: move.surcharge)


def _move(board: Board, deadly: Deadly, way: str, lost: Marks, *more: Marks) -> Move:
    say = board.say
    extras = [mark for cell, own in deadly.extras.items() for mark in board.marks(own, 1 << cell)]
    if deadly.digits:
        entered = deadly.cells & ~board.open
        threat = (
            f"if {say.cells(deadly.cells)} held only {say.digits(deadly.digits)}, the two digits "
            f"could be swapped{' (none is a given)' if entered else ''}"
        )
        body = [*board.marks(deadly.digits, deadly.cells)]
        body += [(only(board.candidates[cell]), 1 << cell) for cell in members(entered)]
    else:
        spare = (f"{say.digits(own)} in {say.cell(cell)}" for cell, own in deadly.extras.items())
        threat = (
            f"without the {', and the '.join(spare)}, every empty cell would have two candidates, "
            "and every house two places for each digit that it lacks, and both choices would work"
        )
        body = [
            mark
            for cell, own in deadly.extras.items()
            for mark in board.marks(board.candidates[cell] & ~own, 1 << cell)
        ]
    return Move(f"{threat}, giving a second solution; {way}", lost, [body, extras, *more])
