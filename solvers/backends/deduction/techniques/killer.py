"""A killer solver's techniques: combinations, digits locked in a cage, and innies and outies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import and_

from .....models.core.wording import listed
from ..board import Board, Marks, Move
from ..layout import members, only
from ..wording import labels
from .cages import Cage, Leftover, cages_with_ways, is_evident, leftovers, stated_cages, ways
from .constraints import Ways, ways_to_sum

_FEW = 4
_MOST_LISTED = 6


def remainder(board: Board) -> Iterator[Move]:
    """The last open cell of a cage."""
    for cage in stated_cages(board):
        if cage.cells.bit_count() == 1 and (found := ways(board, cage)):
            reason = f"{cage.label} has one empty cell, and lacks {cage.total}"
            yield from _narrowed(board, cage.cells, found, reason, cage.label)


def combination(board: Board, evident: bool = False) -> Iterator[Move]:
    """A cage that is evident; or, unless it must be, that has few combinations left."""
    for cage, found in cages_with_ways(board):
        if (not evident and 0 < len(found.combinations) <= _FEW) or is_evident(board, cage):
            reason = board.explains and f"{_needs(board, cage)}{_choices(board, found)}"
            yield from _narrowed(board, cage.cells, found, reason or "", cage.label)


def locked_in_cage(board: Board, evident: bool = False) -> Iterator[Move]:
    """A digit in every combination of a cage leaves the cells that see all its places there."""
    for cage, found in cages_with_ways(board):
        if not evident or (len(found.combinations) == 1 and is_evident(board, cage)):
            for digits, lost in _locked(board, cage.cells, found):
                reason = f"{_needs(board, cage)}{_choices(board, found)}"
                yield _lock(board, cage, digits, lost, reason)


def conflict(board: Board) -> Iterator[Move]:
    """A cage's combination goes if it leaves a house, a cell or another cage no way to be met."""
    for cage, found in cages_with_ways(board):
        if len(found.combinations) < 2:
            continue
        barred: dict[int, str] = {}
        for digits, why in _objections(board, cage, found.combinations):
            barred.setdefault(digits, why)
        if barred and (left := ways(board, cage, frozenset(barred))):
            whys = [
                f"{_added(board, [d for d in barred if barred[d] == why])} would leave {why}"
                for why in dict.fromkeys(barred.values())
            ]
            reason = f"{_needs(board, cage)}; {'; '.join(whys)}"
            if len(left.combinations) <= _MOST_LISTED:
                reason += f"; that leaves {_added(board, left.combinations)}"
            if left.support != found.support:
                yield from _narrowed(board, cage.cells, left, reason, cage.label)
            for digits, lost in _locked(board, cage.cells, left):
                yield _lock(board, cage, digits, lost, reason)


def _objections(board: Board, cage: Cage, choices: Sequence[int]) -> Iterator[tuple[int, str]]:
    """The combinations that cannot be, each with what it would leave."""
    say, seeing = board.say, board.layout.seeing(cage.cells) & board.open
    for house in sorted({h for c in members(cage.cells) for h in board.layout.houses_of[c]}):
        for digit in members(board.missing[house.number]):
            if not board.places[digit] & house.cells & ~cage.cells:
                why = f"{house.label} no place for {say.digit(digit)}"
                yield from ((digits, why) for digits in choices if not digits >> digit & 1)
    for cell in members(seeing):
        for digits in choices:
            if not board.candidates[cell] & ~digits:
                yield digits, f"{say.holding(1 << cell, board.candidates[cell])} no digit"
    for other, found in cages_with_ways(board):
        if found.combinations and not other.cells & ~seeing:
            for digits in choices:
                if all(digits & theirs for theirs in found.combinations):
                    yield digits, f"{other.label} no way to make {other.total}"


def rule_of_45(board: Board, inside: bool, most: int, houses: int | None = None) -> Iterator[Move]:
    """At most so many innies, or else outies, of at most so many houses. The fewest come first."""
    fitting = [
        (count, each)
        for each in leftovers(board)
        if not (each.outies if inside else each.innies)
        and (count := (each.innies | each.outies).bit_count()) <= most
        and (houses is None or len(each.houses) <= houses)
    ]
    for count, each in sorted(fitting, key=lambda pair: pair[0]):
        if not (found := ways(board, cage := each.cage)):
            continue
        reason = _account(board, each) if board.explains else ""
        if board.explains and count > 1:
            reason += f"; that leaves {cage.total} for {_holding(board, cage.cells)}"
            reason += _choices(board, found)
        moves = list(_narrowed(board, cage.cells, found, reason, cage.label))
        for digits, lost in _locked(board, cage.cells, found):
            moves.append(_lock(board, cage, digits, lost, reason))
        yield from (move._replace(length=count) for move in moves)


def innies_and_outies(board: Board, most: int) -> Iterator[Move]:
    """At most so many cells in all, of which the innies exceed the outies by a known amount."""
    values, say = tuple(board.layout.codec.values), board.say
    for each in leftovers(board):
        cells, gap = each.innies | each.outies, each.difference
        if not (each.innies and each.outies and cells.bit_count() <= most):
            continue
        terms = tuple(
            (1 if each.innies >> c & 1 else -1, board.candidates[c]) for c in members(cells)
        )
        found = ways_to_sum(values, terms, gap, gap, board.layout.see_each_other(cells))
        if found and all(found.support):
            inner, outer = ("+".join(map(say.cell, members(c))) for c in (each.innies, each.outies))
            relation = f"{abs(gap)} {'more' if gap > 0 else 'less'} than" if gap else "equal to"
            reason = f"{_account(board, each)}; that makes {inner} {relation} {outer}"
            reason += f", with {_holding(board, cells)}"
            yield from _narrowed(board, cells, found, reason, labels(each.houses))


def _narrowed(board: Board, cells: int, found: Ways, reason: str, where: str) -> Iterator[Move]:
    """Place a digit that every way agrees on, or else remove the digits that no way uses."""
    support = dict(zip(members(cells), found.support, strict=True))
    sure = next(
        ((c, only(digits)) for c, digits in support.items() if digits.bit_count() == 1), None
    )
    if sure or any(board.candidates[cell] != digits for cell, digits in support.items()):
        kept = [mark for c, digits in support.items() for mark in board.marks(digits, 1 << c)]
        lost = [
            m for c, d in support.items() for m in board.marks(board.candidates[c] & ~d, 1 << c)
        ]
        yield Move(reason, () if sure else lost, [kept], where, sure)


def _locked(board: Board, cells: int, found: Ways) -> Iterator[tuple[int, Marks]]:
    """The digits that the cells must hold and so take from others, if there are any."""
    lost: list[tuple[int, int]] = []
    for digit in members(reduce(and_, found.combinations) if found.combinations else 0):
        lost += board.mark(digit, board.layout.seeing(board.places[digit] & cells) & ~cells)
    if lost:
        yield sum(1 << digit for digit, _ in lost), lost


def _lock(board: Board, cage: Cage, digits: int, lost: Marks, reason: str) -> Move:
    reason += f"; these cells must hold {board.say.digits(digits)}"
    return Move(reason, lost, [board.marks(digits, cage.cells)], cage.label)


def _holding(board: Board, cells: int) -> str:
    """The cells, each with its candidates unless it still has them all."""
    say, domains = board.say, board.layout.domains
    return listed(
        say.cell(c)
        if (digits := board.candidates[c]) == domains[c]
        else say.holding(1 << c, digits)
        for c in members(cells)
    )


def _needs(board: Board, cage: Cage) -> str:
    return f"{cage.label} needs {cage.total} from {_holding(board, cage.cells)}"


def _choices(board: Board, found: Ways) -> str:
    listable = 0 < len(found.combinations) <= _MOST_LISTED
    return f", which can only be {_added(board, found.combinations)}" if listable else ""


def _added(board: Board, combinations: Iterable[int]) -> str:
    """As "1+4 or 2+3"."""
    ordered = sorted(map(members, combinations), key=tuple)
    return listed(("+".join(map(board.say.digit, digits)) for digits in ordered), "or")


def _account(board: Board, each: Leftover) -> str:
    """As "the empty cells of row 1 make 45; those of cage r1c1 and cage r1c5 make 17+21 = 38"."""
    totals = "+".join(str(part.total) for part in each.parts)
    totals += f" = {each.total - each.difference}" * (len(each.parts) > 1)
    cells = [f"leave out {board.say.cells(each.innies)}"] if each.innies else []
    cells += [f"stick out at {board.say.cells(each.outies)}"] if each.outies else []
    return (
        f"the empty cells of {labels(each.houses)} make {each.total}; those of "
        f"{listed(part.label for part in each.parts)} make {totals}, and {listed(cells)}"
    )
