"""From what the user names (a file, a folder, a suite, a typed puzzle) to entries."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, Unpack

from ..core.entry import Entry, InputError
from ..core.family import Family
from ..core.puzzle import Puzzle
from ..core.registry import (
    check_options,
    default_family,
    get_family,
    own_options,
    read_as,
    recognise,
)
from ..families.sudoku.classic import LARGEST, BoxChoice
from ..families.sudoku.readers import read_workbook
from ..families.sudoku.readers.json import is_json
from ..families.sudoku.readers.links import is_foreign_text
from ..families.sudoku.readers.long_list import BLOCK, LongList, long_listing
from ..families.sudoku.readers.opensudoku import is_xml
from ..families.sudoku.readers.plain_text.lines import BLANKS
from ..families.sudoku.readers.plain_text.marks import string_size
from ..families.sudoku.readers.plain_text.reader import has_cells, whole_line
from ..families.sudoku.readers.symbols import Reading
from ..read_options import ReadOptions
from .suites import suite_owner
from .text import decode, plain
from .workbook import is_workbook

_Input = str | os.PathLike[str] | Puzzle | Entry
Inputs = _Input | Iterable[_Input]
"""Whatever `read` takes: one input, or several."""
Options = Mapping[str, Any]
"""The keywords of `read`, once they are checked."""
Part = list[Entry] | LongList


def read(inputs: Inputs, **options: Unpack[ReadOptions]) -> list[Entry]:
    """Read files, folders, bundled suites, `-` (standard input) and puzzles written as text.

    A Puzzle or an Entry is passed through. A row that cannot be read becomes an Entry with an
    `error`. An input that cannot be opened, or holds no puzzle at all, raises InputError.
    `box` is (rows, columns), None for Latin squares, or "auto". `symbols` names the digits in
    order, as "0-F" or "A-P", where a file does not show them. `family` settles what cannot be
    detected. `goal` is that of sliding puzzles, `colours` asks whether so many suffice for a
    graph, and `reconstruct` asks for the games that lead to an Othello position.
    """
    check_options(options)
    several = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes)
    entries: list[Entry] = []
    suites: dict[str, str] = {}
    for number, item in enumerate(inputs if several else [inputs], 1):  # pyright: ignore
        if isinstance(item, Entry):
            entries.append(item)
        elif isinstance(item, Puzzle):
            entries.append(Entry(source=f"<input {number}>", puzzle=item, suite="input"))
        elif not isinstance(item, str | os.PathLike):
            raise InputError(
                f"{item!r} is not a path, a text or a Puzzle; for digits, use Sudoku()"
            )
        else:
            for suite, origin, found in _open(item, number, options, lazy=False):
                assert isinstance(found, list)
                # Two files of one name must not share a row of the table.
                name = suite if suites.setdefault(suite, origin) == origin else origin
                for entry in found:
                    object.__setattr__(entry, "suite", name)
                entries += found
    return entries


def read_lazily(names: Iterable[str], **options: Any) -> list[Part]:
    """`read`, file by file, except that a long list of 9×9 puzzles is only opened."""
    check_options(options)
    opened = (_open(name, number, options, lazy=True) for number, name in enumerate(names, 1))
    return [part for files in opened for _, _, part in files]


def entries_of(part: Part, box: BoxChoice) -> list[Entry]:
    if isinstance(part, list):
        return part
    return _parse(b"".join(part.blocks()), part.origin, {"box": box})


def read_suite(name: str, options: Options) -> list[Entry]:
    """A bundled suite, even if a file has its name."""
    family = suite_owner(name)
    assert family, name
    own = {**options, "symbols": None, "family": family.name}
    # The counts hold only for the boxes that the suite was made with.
    is_as_made = options.get("box", "auto") == "auto"
    return [
        replace(entry, suite=name, known_count=entry.known_count if is_as_made else None)
        for entry in _parse(family.suites[name].read_bytes(), name, own)
    ]


def read_bytes(data: bytes, origin: str, options: Options) -> list[Entry]:
    """Raises InputError if it cannot be read, or holds no puzzle at all."""
    if is_workbook(data):
        if options.get("family") not in (None, "sudoku"):
            raise InputError(f"{origin}: a workbook can hold only Sudoku; save the sheet as CSV")
        return read_workbook(data, origin, _sudoku_reading(options))
    text = decode(data)
    if text.count("\0", 0, 4096) > 3 or text.startswith("%PDF"):
        raise InputError(
            f"{origin}: not a text file or a workbook; save the puzzles as plain text, CSV or XLSX"
        )
    return _read_text(text, origin, options)


def _read_text(text: str, origin: str, options: Options) -> list[Entry]:
    text = text.lstrip("\ufeff")
    if text.lstrip().startswith("```"):  # pasted from Markdown
        text = re.sub(r"(?m)^ *```\w*", "", text)
    return read_as(_family_for(text, options), text, origin, options)


def _family_for(text: str, options: Options) -> Family:
    named = options.get("family")
    return get_family(named) if named else recognise(text) or default_family()


def _sudoku_reading(options: Options) -> Reading:
    return Reading.of(**own_options(default_family(), options))


def _open(
    item: str | os.PathLike[str], number: int, options: Options, lazy: bool
) -> Iterator[tuple[str, str, Part]]:
    """The suite's name, the origin and the entries of each file that an input names."""
    name = os.fspath(item)
    if item == "-":
        yield "stdin", "<stdin>", _load(sys.stdin.buffer, "<stdin>", options, lazy)
    elif os.path.isdir(name):
        yield from _folder(name, options, lazy)
    elif os.path.exists(name):
        yield Path(name).stem, name, _file(name, options, lazy)
    elif isinstance(item, str) and suite_owner(name):
        yield name, name, read_suite(name, options)
    elif isinstance(item, str) and _is_typed(item, options):
        yield "input", "input", _read_text(item, f"<input {number}>", options)
    else:
        raise InputError(
            f"{name}: no such file or folder, and not a puzzle or a bundled suite "
            "(`puzzlebench suites` lists those)"
        )


def _is_typed(text: str, options: Options) -> bool:
    reading = _sudoku_reading(options)
    if _family_for(text, options) is not default_family():
        return bool(re.search(r"\s", text.strip())) or not re.search(r"/|\.[A-Za-z]+$", text)
    if is_json(text) or is_xml(text) or is_foreign_text(text):
        return True
    if "\n" in text.strip():
        return has_cells(text, reading)
    line = whole_line(1, plain(text), reading)
    if line.form != "cells" or line.spelled:
        return True
    if line.width > LARGEST and string_size(line.cells, reading.box):
        return True
    if line.before:  # in the name of a missing file, a long number is no grid
        return line.width > LARGEST or not re.search(r"/|\.[a-z]{2,}$", text)
    if line.width <= LARGEST and re.search(r"\.[a-z]{2,}$", "".join(line.cells)):
        return False
    marks = sum(cell.isdigit() or cell in BLANKS for cell in line.cells)
    return line.width >= 9 and marks > line.width / 3 and text.count("/", 0, line.width) == 0


def _folder(name: str, options: Options, lazy: bool) -> Iterator[tuple[str, str, Part]]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    any_read = False
    visited: set[str] = set()
    for folder, folders, files in os.walk(name, onerror=refuse, followlinks=True):
        if os.path.realpath(folder) in visited:  # by way of a link
            folders.clear()
            continue
        visited.add(os.path.realpath(folder))
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        for file in sorted(each for each in files if not each.startswith(".")):
            path = os.path.join(folder, file)
            try:
                if not os.path.isfile(path):  # a pipe would block for ever
                    raise InputError("not a regular file")
                entries = _file(path, options, lazy)
                any_read = True
            except InputError as error:
                # Skipping it would let a folder pass with some of its puzzles unchecked.
                entries = [Entry(source=path, error=str(error).removeprefix(f"{path}: "))]
            yield Path(file).stem, path, entries
    if not any_read:
        raise InputError(f"{name}: no file in this folder holds a puzzle")


def _file(path: str, options: Options, lazy: bool) -> Part:
    try:
        with ExitStack() as opened:
            part = _load(opened.enter_context(open(path, "rb")), path, options, lazy)
            if not isinstance(part, LongList):
                return part
            if os.path.isfile(path):
                # Opened again in its turn, so that a folder of lists holds no files or heads.
                lines = part.head.count(b"\n") * os.path.getsize(path) // len(part.head)
                return replace(
                    part, open=lambda: open(path, "rb"), head=b"", estimate=lines or None
                )
            opened.pop_all()  # a pipe cannot be opened again
            return part
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _load(file: BinaryIO, origin: str, options: Options, lazy: bool) -> Part:
    reading = _sudoku_reading(options)
    is_plain = reading.box in ("auto", (3, 3))
    if not lazy or not is_plain or reading.symbols:
        return _parse(file.read(), origin, options)
    head = file.read(BLOCK)
    is_sudoku = _family_for(decode(head[:4096]), options) is default_family()
    if is_sudoku and (found := long_listing(head, origin, reading)):
        return LongList(origin, *found, lambda: file, head)
    return _parse(head + file.read() if len(head) == BLOCK else head, origin, options)


def _parse(data: bytes, origin: str, options: Options) -> list[Entry]:
    entries, digest = read_bytes(data, origin, options), hashlib.sha256(data).hexdigest()
    for entry in entries:  # nobody else has them yet, and copies would double the time and memory
        object.__setattr__(entry, "sha256", digest)
    return entries
