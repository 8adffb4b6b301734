"""Sudoku and pencil marks from plain text: one puzzle a line, or grids of rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from math import isqrt

from .....core.entry import Entry, warned
from .....core.puzzle import Solution
from .....formats.text import LINE_END, plain
from ...classic import SMALLEST, BoxChoice, Sudoku
from ...pencil_marks import PencilMarks
from ..fields import warn_of_rules
from ..links import read_link
from ..links.detect import GAME_ID, is_compact, is_link
from ..spreadsheet_damage import EXPONENT, is_rounded, lost_digits, lost_zeros
from ..symbols import BLANKS, VALUES, Options, solution_digits, sudoku_from
from .clipboard import join_clipboards
from .hodoku import from_library, is_library_line
from .layout import Group, group_lines, most_common, with_name_before, without_header
from .lines import FIELD, LONG, SEPARATORS, Line, in_symbols, split_line
from .marks import as_groups, find_mark_grids, from_groups, from_rows, from_string, string_size
from .ruled import box_of, with_dots

_COUNT = re.compile(r":([0-9]{1,12})(?=:?\s*$|:[0-9A-Za-z ]{16})")
_MORE_CELLS = re.compile(r"[0-9A-P._*-]{16,}")
_EMPTY_FIELD = re.compile(r'(?:^|[,;\t])[ "]*[,;\t][ "]*$')
_LINK = re.compile(r'(?:https?://|www\.)[^\s"]+')
_SPACED = re.compile("[|│┃║] ")
USUAL_SIZES = (4, 6, 8, 9, 10, 12, 16, 25, 36, 49)


def read_text(text: str, origin: str, options: Options, first_line: int = 1) -> Iterator[Entry]:
    """Every puzzle and invalid row. Empty lines, comments, borders and a header are skipped."""
    lines = _lines(text, options, first_line)
    found = find_mark_grids(without_header(lines) if first_line == 1 else lines)
    # The layout asks of the boxes only what size they make.
    groups = group_lines(found, (1, options.size) if options.size else options.box)
    written = cache(lambda: _drawing(text))

    def entry(group: Group) -> Entry:
        top, bottom = (group.lines[n].number - first_line for n in (0, -1))
        return _entry(group, written()[top : bottom + 1] if bottom > top else [], origin, options)

    return join_clipboards((group, entry(group)) for group in groups)


def _drawing(text: str) -> list[str]:
    """The lines as they are drawn, but with dots where a ruled grid has spaces for blanks."""
    lines = LINE_END.split(text)
    return with_dots(lines) if _SPACED.search(text) else lines


def _entry(group: Group, drawing: list[str], origin: str, options: Options) -> Entry:
    source = f"{origin}:{group.lines[0].number}"
    try:
        if len(group.lines) == 1 and not group.marks:
            return _one_line(group.lines[0], source, options)
        puzzle = _square(group, options)
        box, note = box_of(group.lines, drawing, options.box)
        if box != options.box:
            puzzle = _square(group, replace(options, box=box))
        warning = warn_of_rules(group.title, *(line.comment for line in group.lines))
        return warned(Entry(source=source, puzzle=puzzle, name=group.title, warning=warning), note)
    except ValueError as error:
        written = "\n".join(line.text for line in group.lines)
        return Entry(source=source, error=str(error), text=written, name=group.title)


def _square(group: Group, options: Options) -> Sudoku | PencilMarks:
    return from_rows(group.lines, options.box) if group.marks else _grid(group, options)


def has_cells(text: str, options: Options) -> bool:
    """Whether any line is an attempt at a puzzle or at a row of one."""
    return any(
        isinstance(line, Group)
        or line.stands_alone()
        or line.has_late_grid()
        or (not line.is_words() and sum(cell in VALUES for cell in line.cells) >= SMALLEST)
        for line in find_mark_grids(_lines(text, Options(symbols=options.symbols)))
    )


def whole_line(number: int, text: str, options: Options, after_gap: bool = False) -> Line:
    """A line, split as its form requires."""
    line = split_line(number, text, after_gap)
    is_long = line.width >= 81 and text.startswith(str(line.cells[:81]))
    if is_long and "~" not in text and not is_compact(text):
        return in_symbols(line, options.symbols) if options.symbols else line
    if is_link(text):
        return replace(line, cells=text, rest="", comment="", form="link")
    if ":" in text and (game := next(filter(GAME_ID.match, line.body.split()), "")):
        name = text.replace(game, "").strip(SEPARATORS)
        if not _MORE_CELLS.search(name):  # beside a grid, `10:30am` is part of a name
            return replace(line, cells=game, rest="", before=name, form="link")
    if (link := _LINK.search(text)) and is_link(link[0]):
        name = f"{text[: link.start()].strip(SEPARATORS)} {text[link.end() :].strip(SEPARATORS)}"
        if not _MORE_CELLS.search(name):  # beside a grid, it only says where that came from
            return replace(line, cells=link[0], before=name.strip(), form="link")
    exponent = EXPONENT.search(text)
    if exponent and all(len(field) < LONG for field in FIELD.findall(text[: exponent.start()])):
        return replace(line, cells=exponent[0], form="exponent")
    if options.symbols and (symbolic := in_symbols(line, options.symbols)).symbolic:
        return symbolic
    if len(text) <= 16:
        return line
    if is_library_line(line):
        return replace(line, form="library")
    return as_groups(line) or with_name_before(line, options.box) or line


def _lines(text: str, options: Options, first_line: int = 1) -> Iterator[Line]:
    after_gap, waiting = False, _drawing(text)[::-1]
    for number in range(first_line, first_line + len(waiting)):
        line = plain(waiting.pop()).strip()  # popped, so that the entries can reuse its memory
        skipped = not line or line.startswith("#") or (number == 1 and line[:-1] == "sep=")
        if not skipped:
            yield whole_line(number, line, options, after_gap)
        after_gap = skipped


def _one_line(line: Line, source: str, options: Options) -> Entry:
    box, values = options.box, VALUES
    if line.form == "link":
        entry = read_link(str(line.cells), source)
        is_classic = isinstance(entry.puzzle, Sudoku)
        entry = warned(entry, warn_of_rules(line.before) if is_classic else "")
        return replace(entry, name=line.before or entry.name)
    if line.form == "exponent" or (isinstance(line.cells, str) and is_rounded(line.cells)):
        raise ValueError(f"line {line.number}: {lost_digits(str(line.cells))}")
    if line.form == "library":
        position, code = from_library(line, box)
        return Entry(source=source, puzzle=position, name=f"{code} {line.comment}".strip())
    if line.form == "groups":
        puzzle, size = from_groups(line, box), 9
    elif size := string_size(line.cells, box):
        puzzle = from_string(line, size, box)
    else:
        size = _size(line, box)
        puzzle, values = sudoku_from(line.symbolic or line.cells, size, options)
        if all(puzzle._cells):
            _refuse_lone_solution(line)
    count = _COUNT.match(line.rest)
    solutions, name = _take_solutions(line.rest[count.end() if count else 0 :], size, values)
    if size == 8 and (zeros := lost_zeros(str(line.cells), 81)) and re.search("[1-9]{81}", name):
        raise ValueError(f"line {line.number} has 64 cells, but its solution has 81{zeros}")
    # Neither a second puzzle nor the rest of a broken line may pass for a name.
    for more in _MORE_CELLS.findall("".join(name.split())):
        long_enough = size < 9 or (2 * len(more) > line.width and more.strip(BLANKS))
        if long_enough and sum(mark in BLANKS for mark in more) >= 4:
            raise ValueError(
                f"line {line.number} breaks after {line.width} cells, and more follow; "
                "write one puzzle a line"
            )
    warning = _unchecked_solution(name, size)
    name = " ".join(filter(None, [line.before, name, line.comment]))
    return Entry(
        source=source,
        puzzle=puzzle,
        name=name,
        known_solutions=solutions,
        known_count=int(count[1]) if count else None,
        warning=warning or warn_of_rules(name),
    )


def _refuse_lone_solution(line: Line) -> None:
    """Refuse a solution whose puzzle was lost: a full grid would pass for a valid puzzle."""
    if number := EXPONENT.search(line.rest):
        raise ValueError(f"line {line.number}: {lost_digits(number[0])}")
    if isinstance(line.cells, str) and _EMPTY_FIELD.search(line.text.partition(line.cells)[0]):
        raise ValueError(f"line {line.number} has a solution, but an empty field for its puzzle")


def _unchecked_solution(name: str, size: int) -> str:
    if number := EXPONENT.search(name):
        return lost_digits(number[0], "the solution, which is not checked,")
    if len(name) > 70 and sum(map(str.isdigit, name)) >= max(size * size - 9, 70):
        return (
            "the digits after the puzzle are not one grid, so they are not checked as its solution"
        )
    return ""


def _size(line: Line, box: BoxChoice) -> int:
    if line.has_late_grid() and not line.before:
        raise ValueError(
            f"line {line.number} has text before the grid, and it is not clear where the puzzle "
            "starts; put a name after the grid"
        )
    size = isqrt(line.width)
    fits = size * size == line.width and size >= (SMALLEST if box is None else 4)
    if line.is_words() or (line.width < LONG and not fits):
        raise ValueError(
            f"line {line.number} is not a puzzle, nor a row of a whole grid; "
            "start it with # if it is a comment"
        )
    if not fits:
        sizes = [box[0] * box[1]] if isinstance(box, tuple) else USUAL_SIZES
        size = min(sizes, key=lambda size: abs(size * size - line.width))
        raise ValueError(
            f"line {line.number} has {line.width} cells, "
            f"but a {size}×{size} puzzle has {size * size}{lost_zeros(str(line.cells), size**2)}"
        )
    return size


def _take_solutions(
    rest: str, size: int, values: Mapping[str, int]
) -> tuple[tuple[Solution, ...], str]:
    """The full grids among what follows a puzzle, and the text that is left."""
    solutions: list[Solution] = []
    spaced = rf"[0-9]{{1,2}}(?: +[0-9]{{1,2}}){{{size * size - 1}}}(?![0-9])"

    def take(match: re.Match[str]) -> str:
        digits = solution_digits(split_line(0, match[0]).cells, size, values)
        # A typo or two still makes it a solution, a wrong one, which the check will report.
        typos = abs(len(digits) - size * size) + sum(not 1 <= digit <= size for digit in digits)
        if typos > 2:
            return match[0]
        solutions.append(digits)
        return ""

    left = re.sub(f"{spaced}|{FIELD.pattern}", take, rest) if len(rest) >= size * size - 2 else rest
    return tuple(solutions), left.strip(SEPARATORS)


def _grid(group: Group, options: Options) -> Sudoku:
    rows = group.lines
    width = most_common(row.width for row in rows)
    for row in rows:
        if rest := row.rest.strip(SEPARATORS):
            raise ValueError(f"line {row.number} has {rest[:20]!r} after {row.width} cells")
        if row.width != width:
            raise ValueError(
                f"line {row.number} has {row.width} cells, but the grid's other rows have {width}"
            )
    if len(rows) != width:
        raise ValueError(
            f"lines {rows[0].number} to {rows[-1].number} hold {len(rows)} rows of {width} cells, "
            f"but a grid has as many rows as columns"
        )
    cells = [cell for row in rows for cell in row.symbolic or row.cells]
    return sudoku_from(cells, width, options)[0]
