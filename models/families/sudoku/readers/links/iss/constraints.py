"""The constraints that Interactive Sudoku Solver places on cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise, product

from ...... import rules
from ....rule import Rule
from ....shape import Cell, Cells, in_line
from ..draft import Unsupported, distinct, look_and_say, number, residues
from .cells import EXTRA_CELL, GRID_CELL, REGIONS, IssDraft
from .outside import OUTSIDE_CLUES, IssReader, row_or_column
from .patterns import automata, patterns, relations, split


def _first(arguments: list[str]) -> str:
    if not arguments:
        raise ValueError("it has no arguments")
    return arguments[0]


def _option(arguments: list[str], default: int) -> tuple[int, list[str]]:
    """A leading number, which older strings leave out, and the other arguments."""
    if GRID_CELL.fullmatch(_first(arguments)) or EXTRA_CELL.fullmatch(arguments[0]):
        return default, arguments
    return number(arguments[0]), arguments[1:]


def _line(make: Callable[[Cells], Rule], check: Callable[[Cells], Cells] = tuple) -> IssReader:
    return lambda draft, arguments: [make(check(draft.named(arguments)))]


def _numbered(make: Callable[[Cells, int], Rule]) -> IssReader:
    return lambda draft, arguments: [make(draft.named(arguments[1:]), number(arguments[0]))]


def _marks(make: Callable[[tuple[Cell, Cell]], Rule]) -> IssReader:
    """The mark is between each two of the cells that share a side, in the order given."""

    def read(draft: IssDraft, arguments: list[str]) -> list[Rule]:
        cells = list(dict.fromkeys(draft.named(arguments)))
        pairs = [
            (a, b) for n, a in enumerate(cells) for b in cells[n + 1 :] if draft.adjacent(a, b)
        ]
        if not pairs:
            raise Unsupported("that is not between neighbours")
        return list(map(make, pairs))

    return read


def _diagonal(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    if arguments not in (["1"], ["-1"]):
        raise ValueError("its direction must be 1 or -1")
    yield rules.Diagonal("rising" if arguments == ["1"] else "falling")


def _cage(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    """A cell that is listed twice counts twice in the total."""
    cells, total = draft.named(arguments[1:]), number(_first(arguments) or 0) or None
    once = tuple(dict.fromkeys(cells))
    yield rules.Cage(once, total if once == cells else None)
    if total and once != cells:
        yield rules.Sum(cells, total)


def _sum(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    total, weighted, weights = _first(arguments).partition("_=_")
    cells = draft.named(arguments[1:])
    if weighted and weights.split("_") != ["1"] * len(cells):
        if len(weights.split("_")) != len(cells):
            raise ValueError("it needs a coefficient for each cell")
        yield rules.WeightedSum(cells, tuple(map(number, weights.split("_"))), number(total))
    else:
        yield rules.Sum(cells, number(total))


def _arrow(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    cells = draft.named(arguments)
    if len(cells) < 2:
        raise Unsupported("with no shaft")
    yield rules.Arrow(cells[:1], cells[1:])


def _pill_arrow(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    size, names = _option(arguments, 2)
    cells = draft.named(names)
    if size not in (2, 3) or len(cells) <= size:
        raise ValueError("it needs a pill of 2 or 3 cells, and a shaft")
    pill = tuple(sorted(cells[:size]))
    steps = {(a[0] == b[0], b[1] - a[1], b[2] - a[2]) for a, b in pairwise(map(draft.place, pill))}
    if steps - {(True, 0, 1), (True, 1, 0), (True, 1, 1)}:
        raise Unsupported("whose pill has no clear reading order")
    if draft.digits[-1] <= 9:
        yield rules.Arrow(pill, cells[size:])
        return
    weights = [-100, -10, -1][-size:] + [1] * len(cells[size:])
    yield rules.WeightedSum(pill + cells[size:], tuple(weights), 0)
    yield from (rules.Candidates(cell, tuple(range(draft.digits[0], 10))) for cell in pill[1:])


def _double_arrow(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    cells = draft.named(arguments)
    yield rules.Arrow(cells[1:2], cells[::2]) if len(cells) == 3 else rules.DoubleArrow(cells)


def _equal_sum(draft: IssDraft, arguments: list[str]) -> Iterable[Rule]:
    segments = tuple(map(draft.named, split(arguments, "-")))
    shortest, *others = sorted(segments, key=len)
    if len(shortest) > 1:
        return [rules.EqualSums(segments)]
    return [rules.Arrow(shortest, segment) for segment in others]


def _sum_line(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    total, closed = number(_first(arguments)), arguments[-1] == "LOOP"
    yield rules.SumLine(draft.named(arguments[1 : len(arguments) - closed]), total, closed)


def _region_sum_line(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    if REGIONS in draft.groups:
        raise Unsupported("in a chaos construction")
    yield rules.RegionSumLine(draft.named(arguments))


def _whisper(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    least, names = _option(arguments, 5)  # whatever the size of the grid
    yield rules.Whisper(draft.named(names), least)


def _entropic(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    draft.require_usual_digits()
    yield rules.EntropicLine(draft.named(arguments))


def _modular(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    modulus, cells = number(_first(arguments)), draft.named(arguments[1:])
    if modulus == 3 <= len(draft.digits):
        yield rules.EntropicLine(cells, residues(draft.digits))
    else:
        yield rules.ModularLine(cells, modulus)


def _same_values(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    cells, sets = draft.named(arguments[1:], _only_regions(arguments[1:])), number(arguments[0])
    if sets < 1 or len(cells) % sets:
        raise ValueError(f"its {len(cells)} cells do not make {sets} sets of one size")
    if (size := len(cells) // sets) == 1:
        yield rules.Clone(cells[:-1], cells[1:])
    else:
        yield rules.SameDigits(tuple(cells[n : n + size] for n in range(0, len(cells), size)))


def _only_regions(names: list[str]) -> bool:
    return all(name.startswith(REGIONS) for name in names)


def _required(cells: Cells, values: list[str]) -> Iterator[Rule]:
    if not values:
        raise Unsupported("with no digits")
    kind = rules.Quadruple if len(values) <= len(cells) <= 4 else rules.Contains
    yield kind(distinct(cells), tuple(map(number, values)))


def _quad(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    [corner] = draft.named([_first(arguments)])
    square = tuple(draft.stepped(corner, *step) for step in product((0, 1), repeat=2))
    return _required(square, arguments[1:])


def _count_distinct(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    [cell], names = draft.named([_first(arguments)]), arguments[1:]
    yield rules.CountDistinct(cell, draft.named(names, _only_regions(names)))


def _connected(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    if len(arguments) not in (2, 3):
        raise ValueError("it needs a group of cells, digits, and perhaps a size")
    prefix, values, size = [*arguments, ""][:3]
    if prefix not in draft.groups or prefix == REGIONS or draft.shift:
        raise Unsupported("on such cells")
    layout = draft.groups[prefix] if prefix else (None, None)
    digits = tuple(map(number, values.split("_")))
    yield rules.ConnectedDigits(digits, number(size) if size else None, *layout)


def _chaos_clue(draft: IssDraft, arguments: list[str], is_arrow: bool) -> Iterator[Rule]:
    """With no cells listed, an arrow looks four ways and a count at the cells around it."""
    if REGIONS not in draft.groups:
        raise ValueError("it needs ChaosConstruction")
    [cell], offset = draft.named([_first(arguments)]), number("".join(arguments[1:2]) or 0)
    if offset not in (0, 1) or not _only_regions([n for n in arguments[2:] if n != "-"]):
        raise ValueError("it needs an offset of 0 or 1, and then cells of regions")
    if arguments[2:]:
        lines = [draft.named(names, regions=True) for names in split(arguments[2:], "-")]
    elif cell.is_extra:
        raise ValueError("it needs cells of regions")
    else:
        region = dict(zip(draft.cells(), draft.groups[REGIONS].cells, strict=True))
        ways = [way for way in product((-1, 0, 1), repeat=2) if any(way)]
        rays = [draft.ray(cell, *way) for way in ways if not (is_arrow and all(way))]
        lines = [tuple(region[each] for each in ray[: None if is_arrow else 2]) for ray in rays]
    if len({line[0] for line in lines}) > 1:
        raise ValueError("its arms must start in one cell")
    arms = [line[1:] for line in lines if line[1:]]
    arms = arms if is_arrow else [(each,) for arm in arms for each in arm]
    yield rules.MatchCount(cell, lines[0][0], tuple(arms), offset)


def _indexing(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    if _first(arguments) not in ("R", "C"):
        raise Unsupported(f"of the type {arguments[0]!r:.20}")
    for cell in draft.named(arguments[1:]):
        if cell.is_extra:
            raise Unsupported("on cells outside the grid")
        by_row = arguments[0] == "R"
        line = row_or_column(draft, f"C{cell.column}" if by_row else f"R{cell.row}")
        if draft.digits == range(1, len(line) + 1) and draft.is_latin:
            yield rules.Indexer(cell, "row" if by_row else "column")
        else:
            yield rules.Pointer(cell, line, cell.row if by_row else cell.column)


def _lunchbox(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    cells, total = draft.named(arguments[1:]), number(arguments[0])
    is_full = len(set(cells)) == len(cells) == len(draft.digits) and draft.is_latin
    is_house = is_full and in_line(cells) and all(cell in draft for cell in cells)
    yield rules.Sandwich(cells, total) if is_house else rules.Lunchbox(cells, total)


READERS: dict[str, IssReader] = {
    "Diagonal": _diagonal,
    "AllDifferent": lambda draft, names: [
        rules.ExtraRegion(draft.named(names, _only_regions(names)))
    ],
    "Cage": _cage,
    "Sum": _sum,
    "Arrow": _arrow,
    "PillArrow": _pill_arrow,
    "DoubleArrow": _double_arrow,
    "EqualSum": _equal_sum,
    "WhiteDot": _marks(rules.Difference),
    "BlackDot": _marks(rules.Ratio),
    "X": _marks(lambda pair: rules.XV(pair, 10)),
    "V": _marks(lambda pair: rules.XV(pair, 5)),
    "GreaterThan": _marks(rules.GreaterThan),
    "Thermo": _line(rules.Thermometer),
    "Palindrome": _line(rules.Palindrome),
    "Between": _line(rules.BetweenLine),
    "Renban": _line(rules.Renban, distinct),
    "RegionSumLine": _region_sum_line,
    "Zipper": _line(rules.ZipperLine),
    "Whisper": _whisper,
    "Entropic": _entropic,
    "Modular": _modular,
    "SameValues": _same_values,
    "Quad": _quad,
    "ContainAtLeast": lambda draft, arguments: _required(
        draft.named(arguments[1:]), arguments[0].split("_")
    ),
    "Indexing": _indexing,
    "Lunchbox": _lunchbox,
    "Lockout": _numbered(rules.LockoutLine),
    "SumLine": _sum_line,
    "ValueIndexing": _line(rules.ValueIndexer),
    "RellikCage": _numbered(rules.RellikCage),
    "EqualityCage": _line(rules.EqualityCage),
    "CountingCircles": _line(rules.CountingCircles),
    "CountDistinct": _count_distinct,
    "LookAndSay": lambda draft, arguments: [look_and_say(draft.named(arguments[1:]), arguments[0])],
    "ContainExact": lambda draft, arguments: [
        rules.LookAndSay(draft.named(arguments[1:]), tuple(map(number, arguments[0].split("_"))))
    ],
    "ConnectedValues": _connected,
    "ChaosArrow": partial(_chaos_clue, is_arrow=True),
    "ChaosCount": partial(_chaos_clue, is_arrow=False),
    "Pair": partial(relations, all_pairs=False),
    "PairX": partial(relations, all_pairs=True),
    "Binary": partial(relations, all_pairs=False, is_legacy=True),
    "BinaryX": partial(relations, all_pairs=True, is_legacy=True),
    "Regex": patterns,
    "NFA": automata,
    **OUTSIDE_CLUES,
}
