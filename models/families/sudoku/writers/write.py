"""Writing a file, and keeping it only if it reads back as the same puzzles."""

from __future__ import annotations

import codecs
import pickle
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import IO

from ....core.entry import Entry, InputError
from ....formats.atomic import Staged, as_input_error
from ....formats.inputs import read_lazily
from ....formats.long_list import entries_in
from ..pencil_marks import PencilMarks
from .conversions import are_equivalent, simplify
from .formats import ENDINGS, FORMATS, Format
from .tables import other_columns

_BATCH = 1000


def choose(name: str | None, path: Path | None) -> Format:
    by_ending = ENDINGS.get(path.suffix.lower()) if path else None
    if name is None and by_ending is None:
        cause = f"{path}: its ending stands for no format; name" if path else "name"
        raise InputError(f"{cause} a --format: {', '.join(FORMATS)}")
    chosen = by_ending if name is None else FORMATS.get(name)
    if chosen is None:
        raise InputError(f"the format cannot be {name!r}; choose from {', '.join(FORMATS)}")
    if chosen.ending == ".xlsx" and not path:
        raise InputError("a workbook is not text; name its file with --out")
    if by_ending and by_ending.ending not in (".txt", chosen.ending):
        raise InputError(
            f"{path}: its ending stands for {by_ending.name}, not {chosen.name}; "
            f"end it in {chosen.ending}"
        )
    return chosen


def write(entries: Iterable[Entry], format: Format, out: Path | IO[bytes]) -> tuple[int, list[str]]:
    """Write the entries. Gives their number, and warnings about what was not kept."""
    entries = iter(entries)
    if not (first := list(islice(entries, _BATCH))):
        return 0, []
    refuse_loss(first, format)
    with ExitStack() as stack:
        with as_input_error(out if isinstance(out, Path) else "a temporary file"):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="puzzlebench-")))
        target = out if isinstance(out, Path) else folder / f"out{format.ending}"
        staged = stack.enter_context(closing(Staged(target)))
        with as_input_error(target), open(folder / "originals", "w+b") as originals:
            format.write(_fitted(chain(first, entries), format, originals), staged.part)
            originals.seek(0)
            count, warnings = _compare(_unpickled(originals), staged.part, format)
        if isinstance(out, Path):
            staged.keep()
        else:
            _copy_to(staged.part, out)
    return count, warnings


def refuse_loss(entries: list[Entry], format: Format) -> None:
    """Raise InputError if the format cannot hold the entries."""
    if len(entries) > 1 and not format.several:
        advice = _advice(entries, "them all")
        raise InputError(f"{format.name} holds one puzzle, and the input has more; {advice}")
    for entry in entries:
        _refuse_loss(entry, format, entries)


def _copy_to(path: Path, stream: IO[bytes]) -> None:
    with open(path, "rb") as file:
        stream.write(file.read(3).removeprefix(codecs.BOM_UTF8))
        shutil.copyfileobj(file, stream)
    stream.flush()


def _fitted(entries: Iterator[Entry], format: Format, originals: IO[bytes]) -> Iterator[Entry]:
    """The entries as they are written. The originals are saved to disk for comparison."""
    while batch := list(islice(entries, _BATCH)):
        pickle.dump(batch, originals)
        for entry in batch:
            _refuse_loss(entry, format, batch)
            yield format.fit(entry)


def _unpickled(file: IO[bytes]) -> Iterator[Entry]:
    while True:
        try:
            yield from pickle.load(file)
        except EOFError:
            return


def _refuse_loss(entry: Entry, format: Format, among: list[Entry]) -> None:
    if loss := format.loss(entry):
        raise InputError(f"{_place(entry)}: {format.name} {loss}; {_advice(among, 'it')}")


def _advice(entries: list[Entry], what: str) -> str:
    able = [each for each in FORMATS.values() if each.several or len(entries) == 1]
    names = [each.name for each in able if not any(map(each.loss, entries))]
    if not names:
        return f"no format would keep {what}"
    return f"{' or '.join(filter(None, [', '.join(names[:-1]), names[-1]]))} would keep {what}"


def _place(entry: Entry) -> str:
    return f"{entry.source} ({entry.name})" if entry.name else entry.source


def _compare(originals: Iterator[Entry], path: Path, format: Format) -> tuple[int, list[str]]:
    count, lost, first = 0, Counter[str](), dict[str, str]()
    columns: dict[str, None] = {}
    for original, back in zip_longest(originals, _read_back(path)):
        if original is None:
            raise InputError(f"as {format.name}, more rows would be read back than were written")
        if fault := _fault(format.fit(original), back, format.position):
            others = "" if format.everything else "; try json"
            raise InputError(f"{_place(original)}: as {format.name}, {fault}{others}")
        count += 1
        for what in _not_kept(original, back):
            lost[what] += 1
            first.setdefault(what, original.source)
        columns |= dict.fromkeys(_lost_columns(original, back))
    warnings = [
        f"{format.name} does not keep {what} of "
        + (f"{times} puzzles, from {first[what]} on" if times > 1 else first[what])
        for what, times in lost.items()
    ]
    if columns:
        names = ", ".join(list(columns)[:10]) + " and more" * (len(columns) > 10)
        warnings.append(f"{format.name} does not keep the column{'s' * (len(columns) > 1)} {names}")
    return count, warnings


def _lost_columns(original: Entry, back: Entry) -> Iterator[str]:
    """In a table with no column for names, the others make the name, and are kept as that."""
    kept, name = dict(back._columns), f" {' '.join(back.name.split())} "
    for label, value in other_columns(original).items():
        text = " ".join(str(value).split())
        if text and kept.get(label, "") == "" and f" {text} " not in name:
            yield repr(label[:40]) if label else "with no heading"


def _read_back(path: Path) -> Iterator[Entry]:
    try:
        yield from entries_in(read_lazily([str(path)]))
    except InputError as error:
        yield Entry(source="", error=str(error).removeprefix(f"{path}: "))


def _fault(written: Entry, back: Entry | None, apart: bool) -> str | None:
    """How the entry read back differs. `apart`: the marks were written beside the puzzle."""
    if not written.puzzle:
        return None if back and not back.puzzle else "it would not be read back as an invalid row"
    if back is None or back.puzzle is None:
        return "it could not be read back" + (f" ({back.error})" if back else "")
    if not are_equivalent(written.puzzle, back.puzzle if apart else back.position or back.puzzle):
        return "it would be read back as another puzzle"
    marks = written.position if apart else None
    if marks and not (back.position and are_equivalent(marks, back.position)):
        return "its pencil marks would be lost"
    if written.warning not in back.warning:
        return "its warning would be lost"
    return None


def _not_kept(original: Entry, back: Entry) -> Iterator[str]:
    if not original.puzzle:
        return
    if original.name and original.name.split() != back.name.split():
        yield "the exact name" if back.name else "the name"
    if not set(original.known_solutions) <= set(back.known_solutions):
        yield "every answer key" if back.known_solutions else "the answer key"
    if original.known_count not in (None, back.known_count):
        yield "the known count of solutions"
    if original.puzzle == back.puzzle and original.position == back.position:
        return
    if original.position and not back.position:
        yield "the pencil marks apart from the puzzle"
    elif _filled_cells(original) != _filled_cells(back):
        yield "the record of given and filled cells"


def _filled_cells(entry: Entry) -> object:
    assert entry.puzzle
    puzzle = entry.position or simplify(entry.puzzle)
    if isinstance(puzzle, PencilMarks):
        entered = [cell for cell in sorted(puzzle.filled) if not puzzle.sudoku.givens[cell]]
        return puzzle.sudoku, entered
    return puzzle, []
