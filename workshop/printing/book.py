"""Prints a book of puzzles, each first proved to have one solution."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ...models import BaseSudoku, Entry, InputError, Inputs, Picture
from ...models.core.picture import has_small_print, lay_out
from ...models.families.sudoku.classic import BoxChoice
from ...models.families.sudoku.drawing.picture import picture_of
from ...models.families.sudoku.readers.symbols import parse_symbols
from ...models.formats.atomic import Staged, refuse_if_input
from ...models.formats.svg import render_svg
from ...models.formats.wrapping import tidy
from ...models.pencil.puzzle import PencilPuzzle
from ...solvers import Solvers, Verdict
from ..explaining.rate import rate
from ..solving.answers import DEFAULT_TIME_LIMIT, Answer
from ..solving.questions import verify
from ..sudoku_inputs import read_grids
from .page_layout import PAPERS, Book, Item

PER_PAGE = 1, 2, 4, 6
_ANSWERS_PER_PAGE = 12
_FLAWS = {
    Verdict.MULTIPLE: "This puzzle has more than one solution.",
    Verdict.NONE: "This puzzle has no solution.",
    Verdict.UNKNOWN: "This puzzle is not proved to have exactly one solution.",
}


class NotUniqueError(InputError):
    """Nothing was printed. `answers` has the rows that are not proved to have one solution."""

    def __init__(self, message: str, answers: Sequence[Answer] = ()) -> None:
        super().__init__(message)
        self.answers = tuple(answers)


@dataclass(frozen=True, kw_only=True)
class Printout:
    """What `print_book` wrote."""

    path: Path
    puzzles: int
    """How many were printed."""
    pages: int
    unproved: tuple[Answer, ...] = ()
    """The rows that `force` let through. Invalid ones are left out of the book."""
    warnings: tuple[str, ...] = ()


def print_book(
    inputs: Inputs,
    out: str | os.PathLike[str],
    *,
    title: str = "",
    per_page: int = 4,
    paper: str = "a4",
    answers: bool = True,
    levels: bool = True,
    force: bool = False,
    fonts: Iterable[str | os.PathLike[str]] = (),
    solvers: Solvers | None = None,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    family: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    seed: int = 0,
) -> Printout:
    """Write a PDF book; or one puzzle, with no answer, if `out` ends in .svg.

    Raises NotUniqueError, unless `force`, if a row is not proved to have exactly one solution.
    `fonts` are files that supply the characters which DejaVu Sans lacks. The options from
    `solvers` on are as for `verify`. If it fails, an older file stays as it was.
    """
    path, paper, title = Path(out), paper.lower(), tidy(title)
    is_svg = _check(path, per_page, paper)
    given = (
        list(inputs) if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
    )
    refuse_if_input(path, given)
    entries = read_grids(given, box, symbols, encoding, family)
    if not entries or (is_svg and len(entries) > 1):
        hint = "; an SVG file holds one, and a .pdf any number" * bool(entries)
        raise InputError(f"{path}: there are {len(entries)} puzzles{hint}")
    for entry in entries:
        if entry.puzzle and not isinstance(entry.puzzle, BaseSudoku | PencilPuzzle):
            raise InputError(f"{entry.source}: the family {entry.puzzle.family} cannot be printed")
    pdf = None
    if not is_svg:
        from .pdf import Pdf

        files = [fonts] if isinstance(fonts, str | os.PathLike) else fonts
        pdf = Pdf(PAPERS[paper], title, [Path(file) for file in files])

    with closing(Staged(path)) as staged:
        checked = verify(
            entries,
            solvers=solvers,
            time_limit=time_limit,
            mem_limit=mem_limit,
            jobs=jobs,
            seed=seed,
        )
        unproved = tuple(each for each in checked if each.verdict is not Verdict.UNIQUE)
        kept = [each for each in checked if each.entry.puzzle]
        if (unproved and not force) or not kept:
            raise NotUniqueError(_refusal(len(unproved), len(checked)), unproved)
        warnings = [f"{each.source}: {note}" for each in checked for note in _cautions(each)]
        sound = [each.entry for each in kept if levels and each.verdict is Verdict.UNIQUE]
        sound = [entry for entry in sound if isinstance(entry.puzzle, BaseSudoku)]
        rated = rate(sound, time_limit=time_limit, mem_limit=mem_limit, jobs=jobs) if sound else []
        warnings += [
            f"{r.source}: printed with no level: {r.message}" for r in rated if not r.level
        ]
        level_of = {id(entry): r.level or "" for entry, r in zip(sound, rated, strict=True)}
        marks = parse_symbols(symbols).marks if symbols else ()
        grades = [level_of.get(id(each.entry), "").capitalize() for each in kept]
        pictures = [_picture(each, marks) for each in kept]
        if pdf:
            puzzles = list(map(_item, _titles([each.entry for each in kept]), grades, pictures))
            book = Book(pdf, paper, title)
            warnings += [f"the title: {note}" for note in pdf.font_warnings(title)]
            enlarged = set(book.add(puzzles, per_page))
            for number, (each, item) in enumerate(zip(kept, puzzles, strict=True)):
                notes = pdf.font_warnings(" ".join([item.title, *item.legend]))
                notes += ["given more room, so that it can be read"] * (number in enlarged)
                warnings += [f"{each.source}: {note}" for note in notes]
            if answers:
                keys = [_key(a, item.title, marks) for a, item in zip(kept, puzzles, strict=True)]
                book.add(keys, _ANSWERS_PER_PAGE, "Answers")
            data, pages = pdf.output(), book.pages
        else:
            svg = render_svg(pictures[0], title or kept[0].entry.name, grades[0])
            data, pages = svg.encode(), 1
        staged.write(data)
        staged.keep()
    return Printout(
        path=path, puzzles=len(kept), pages=pages, unproved=unproved, warnings=tuple(warnings)
    )


def _check(path: Path, per_page: int, paper: str) -> bool:
    """Check the options, and return whether the output is SVG."""
    if path.suffix.lower() not in (".pdf", ".svg"):
        raise InputError(f"{path}: name a file that ends in .pdf or .svg")
    if per_page not in PER_PAGE:
        raise InputError(f"a page takes 1, 2, 4 or 6 puzzles, not {per_page}")
    if paper not in PAPERS:
        raise InputError(f"the paper is a4 or letter, not {paper!r}")
    return path.suffix.lower() == ".svg"


def _refusal(unproved: int, total: int) -> str:
    which = f"{unproved} of {total} puzzles" if total > 1 else "the puzzle"
    return f"{which} {'are' if unproved > 1 else 'is'} not proved unique, so nothing was printed"


def _cautions(answer: Answer) -> list[str]:
    entry, notes = answer.entry, []
    if not entry.puzzle:
        return [f"left out, as it is invalid: {answer.message}"]
    if answer.verdict is not Verdict.UNIQUE:
        notes.append(f"printed with no answer: {answer.message}")
    elif answer.answer_key == "wrong":
        notes.append("its answer key is wrong, and was not used")
    if entry.warning:
        notes.append(f"the page may lack part of it: {entry.warning}")
    return notes


def _titles(entries: Sequence[Entry]) -> list[str]:
    """The headings: numbered, unless the names already are: "3. No. 4" would only confuse."""
    names = [tidy(entry.name) for entry in entries]
    if len(set(names)) == len(names) and all(any(map(str.isdigit, name)) for name in names):
        return names
    return [f"{n}. {name}" if name else f"Puzzle {n}" for n, name in enumerate(names, 1)]


def _picture(answer: Answer, symbols: Sequence[str], solved: bool = False) -> Picture:
    puzzle, solution = answer.entry.puzzle, answer.solution if solved else None
    if isinstance(puzzle, PencilPuzzle):
        picture = puzzle.to_picture(solution)
    else:
        assert isinstance(puzzle, BaseSudoku)
        picture = picture_of(puzzle, solution, symbols)
    return replace(picture, legend=filter(None, [_FLAWS.get(answer.verdict), *picture.legend]))


def _item(title: str, level: str, picture: Picture) -> Item:
    legend, figure = list(map(tidy, picture.legend)), lay_out(picture)
    return Item(title, level, figure, legend, has_small_print(figure.marks))


def _key(answer: Answer, title: str, symbols: Sequence[str]) -> Item:
    if answer.verdict is not Verdict.UNIQUE:
        return Item(title, "", None, ["No answer is given.", _FLAWS[answer.verdict]])
    return _item(title, "", Picture(_picture(answer, symbols, solved=True).rows))
