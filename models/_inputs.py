"""From what the user names (a file, a folder, a suite, a typed puzzle) to entries."""

from __future__ import annotations

import codecs
import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ._entry import Entry, InputError
from ._lines import BLANKS, split_line
from ._puzzle import Puzzle
from ._sudoku import LARGEST, BoxChoice
from ._suites import NAMES, suite_path
from ._text import has_cells, read_text

_Input = str | os.PathLike[str] | Puzzle | Entry
Inputs = _Input | Iterable[_Input]
"""Whatever `read` takes: one input, or several."""


def read(inputs: Inputs, *, box: BoxChoice = "auto") -> list[Entry]:
    """Read files, folders, bundled suites, `-` (standard input) and puzzles written as text.

    A Puzzle or an Entry is passed through. A row that cannot be read becomes an Entry with an
    `error`. An input that cannot be opened, or holds no puzzle at all, raises InputError.
    `box` is (rows, columns), None for Latin squares, or "auto".
    """
    if not (box in ("auto", None) or (isinstance(box, tuple) and len(box) == 2)):
        raise InputError(f'box must be (rows, columns), None or "auto", not {box!r}')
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
            for suite, origin, found in _open(item, number, box):
                # Two files of one name must not share a row of the table.
                name = suite if suites.setdefault(suite, origin) == origin else origin
                for entry in found:
                    object.__setattr__(entry, "suite", name)
                entries += found
    return entries


def read_suite(name: str, box: BoxChoice) -> list[Entry]:
    """A bundled suite, even if a file has its name."""
    entries = _parse(suite_path(name).read_bytes(), name, box)
    # The counts hold only for the boxes that the suite was made with.
    return [
        replace(entry, suite=name, known_count=entry.known_count if box == "auto" else None)
        for entry in entries
    ]


def _open(
    item: str | os.PathLike[str], number: int, box: BoxChoice
) -> Iterator[tuple[str, str, list[Entry]]]:
    """The suite's name, the origin and the entries of each file that an input names."""
    name = os.fspath(item)
    if item == "-":
        yield "stdin", "<stdin>", _parse(sys.stdin.buffer.read(), "<stdin>", box)
    elif os.path.isdir(name):
        yield from _folder(name, box)
    elif os.path.exists(name):
        yield Path(name).stem, name, _file(name, box)
    elif item in NAMES:
        yield name, name, read_suite(name, box)
    elif isinstance(item, str) and _is_typed(item):
        yield "input", "input", list(read_text(item, f"<input {number}>", box))
    else:
        raise InputError(
            f"{name}: no such file or folder, and not a puzzle or a bundled suite "
            "(`puzzlebench suites` lists those)"
        )


def _is_typed(text: str) -> bool:
    if "\n" in text.strip():
        return has_cells(text)
    line = split_line(1, text)
    if line.width <= LARGEST and re.search(r"\.[a-z]{2,}$", "".join(line.cells)):
        return False
    marks = sum(cell.isdigit() or cell in BLANKS for cell in line.cells)
    return line.width >= 9 and marks > line.width / 3 and text.count("/", 0, line.width) == 0


def _folder(name: str, box: BoxChoice) -> Iterator[tuple[str, str, list[Entry]]]:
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
                entries = _file(path, box)
                any_read = True
            except InputError as error:
                # Skipping it would let a folder pass with some of its puzzles unchecked.
                entries = [Entry(source=path, error=str(error).removeprefix(f"{path}: "))]
            yield Path(file).stem, path, entries
    if not any_read:
        raise InputError(f"{name}: no file in this folder holds a puzzle")


def _file(path: str, box: BoxChoice) -> list[Entry]:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return _parse(data, path, box)


def _parse(data: bytes, origin: str, box: BoxChoice) -> list[Entry]:
    text = _decode(data)
    if text.count("\0", 0, 4096) > 3:
        raise InputError(f"{origin}: not a text file; save the puzzles as plain text, in UTF-8")
    if not has_cells(text):
        raise InputError(f"{origin}: holds no puzzle; write one a line, or as a grid of rows")
    entries, digest = list(read_text(text, origin, box)), hashlib.sha256(data).hexdigest()
    for entry in entries:  # nobody else has them yet, and copies would double the time and memory
        object.__setattr__(entry, "sha256", digest)
    return entries


def _decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        # Cells are ASCII, so a wrong guess here can spoil only a name.
        return data.decode("utf-16" if wide else "cp1252", errors="replace")
