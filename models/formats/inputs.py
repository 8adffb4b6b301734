"""From what the user names (a file, a folder, a suite, a typed puzzle) to entries."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Unpack

from ..core.entry import Entry, InputError
from ..core.puzzle import Puzzle
from ..core.reader import DATA_FILES, NAMED_FILE, Document
from ..core.registry import check_options, suite_owner
from ..python.files import split_reference
from ..python.objects import entry_of, has_parameters, read_python
from ..read_options import ReadOptions
from .comments import COMMENT
from .long_list import BLOCK, LongList, entries_in, stream_for
from .parameters import with_parameters
from .readers import document_of, read_document, reader_for
from .text import encoding_of, is_packed, model_ending, unpack

_Input = str | os.PathLike[str] | Puzzle | Entry
Inputs = _Input | Iterable[_Input]
"""Whatever `read` takes: one input, or several."""
Options = Mapping[str, Any]
"""The keywords of `read`, once they are checked."""
Part = list[Entry] | LongList
_STREAMED = 2**21
"""From this many bytes on, `read_each` reads a list block by block."""


def read(inputs: Inputs, **options: Unpack[ReadOptions]) -> list[Entry]:
    """Read files, folders, bundled suites, `-` (standard input) and puzzles written as text.

    The .dzn and .json files that follow a MiniZinc model are its instances.
    `file.py:name` runs that file, and takes its puzzles. A Puzzle, a CPMpy model or an Entry is
    passed through, and may be paired with its parameters: `(model, {"n": 8})`. A row that cannot
    be read becomes an Entry with an `error`. An input that cannot be opened, or holds no puzzle
    at all, raises InputError.
    `family` settles what cannot be detected, and `encoding` overrides the guess for text files.
    The other keywords are the families' own options, which `get_family(name).options` describes.
    """
    return list(read_each(inputs, options, streams=False))


def read_each(inputs: Inputs, options: Options, streams: bool = True) -> Iterator[Entry]:
    """The entries of `read`. With `streams`, a very long list in a file is never all in memory."""
    check_options(options)
    several = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes)
    several = several and not has_parameters(inputs)
    suites: dict[str, str] = {}
    for number, item, data in _with_data(inputs if several else [inputs]):  # pyright: ignore
        if not isinstance(item, str | os.PathLike):
            if not (entry := entry_of(item, f"<input {number}>")):
                raise InputError(
                    f"{item!r} is not a path, a text or a Puzzle; for digits, use Sudoku()"
                )
            yield entry
        else:
            lazy = streams and os.path.isfile(item) and os.path.getsize(item) >= _STREAMED
            for suite, origin, found in _open(item, number, {**options, **data}, lazy):
                # Two files of one name must not share a row of the table.
                name = suite if suites.setdefault(suite, origin) == origin else origin
                for entry in found if isinstance(found, list) else _streamed(found):
                    object.__setattr__(entry, "suite", name)
                    yield entry


def _streamed(part: LongList) -> Iterator[Entry]:
    # A comment may be about the puzzles of other blocks. Those at the top have been seen to.
    if any(COMMENT.search(part.text_of(block)) for block in islice(part.blocks(), 1, None)):
        yield from entries_of(_file(part.origin, part.options, lazy=False))
        return
    with open(part.origin, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    for entry in entries_in([part]):
        object.__setattr__(entry, "sha256", digest)
        yield entry


def read_lazily(names: Iterable[str], **options: Any) -> list[Part]:
    """`read`, file by file, except that a long list is only opened."""
    check_options(options)
    opened = (_open(name, n, options | data, lazy=True) for n, name, data in _with_data(names))
    return [part for files in opened for _, _, part in files]


def _with_data(items: Iterable[Any]) -> Iterator[tuple[int, Any, dict[str, Any]]]:
    """Each input with its number. Data files go with the model before them, as its option.

    A lone model also takes the .dzn files before it, which is where FOLDER/* may put them.
    """
    listed = list(items)
    names = (os.fspath(x) if isinstance(x, str | os.PathLike) else "" for x in listed)  # pyright: ignore
    endings = list(map(model_ending, names))
    data: dict[int, list[str]] = {n: [] for n, ending in enumerate(endings) if ending == "mzn"}
    model, taken = None, set[int]()
    for n, ending in enumerate(endings if data else ()):
        model = n if ending == "mzn" else model if ending in ("dzn", "json") else None
        owner = min(data) if ending == "dzn" and len(data) == 1 else model
        if owner not in (None, n):
            data[owner].append(os.fspath(listed[n]))
            taken.add(n)
    for n, item in enumerate(listed):
        if n not in taken:
            yield n + 1, item, {DATA_FILES: data[n]} if n in data else {}


def entries_of(part: Part) -> list[Entry]:
    if isinstance(part, list):
        return part
    options = {**part.options, "encoding": part.encoding and "utf-8"}
    return _parse(b"".join(part.blocks()), part.origin, options)


def read_suite(name: str, options: Options) -> list[Entry]:
    """Read a bundled suite, even if a file has its name."""
    family = suite_owner(name)
    assert family, name
    given = [
        each for each in family.options if options.get(each.name, each.default) != each.default
    ]
    own = {each.name: options[each.name] for each in given if each.in_suites != "ignored"}
    drops_counts = any(each.in_suites == "drops counts" for each in given)
    own |= {"family": family.name, "encoding": "utf-8"}
    dropped = {"known_count": None, "known_cost": None} if drops_counts else {}
    return [
        replace(entry, suite=name, **dropped)
        for entry in _parse(family.suites[name].read_bytes(), name, own)
    ]


def read_bytes(data: bytes | str, origin: str, options: Options) -> list[Entry]:
    return _entries(document_of(data, origin, options))


def _entries(document: Document) -> list[Entry]:
    return with_parameters(document.text, document.origin, read_document(document))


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
        yield _stem(name), name, _file(name, {**options, NAMED_FILE: name}, lazy)
    elif isinstance(item, str) and (reference := split_reference(item)):
        yield reference[1], name, read_python(*reference)
    elif isinstance(item, str) and suite_owner(name):
        yield name, name, read_suite(name, options)
    elif isinstance(item, str) and (typed := _typed(item, number, options)):
        yield "input", "input", _entries(typed)
    else:
        raise InputError(
            f"{name}: no such file or folder, and not a puzzle or a bundled suite "
            "(`puzzlebench suites` lists those)"
        )


def _typed(text: str, number: int, options: Options) -> Document | None:
    """The argument as a document, unless it seems to be the name of a missing file."""
    document = document_of(text, f"<input {number}>", options)
    return document if document.cached(reader_for).is_typed(document) else None


def _folder(name: str, options: Options, lazy: bool) -> Iterator[tuple[str, str, Part]]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    any_read, first_fault = False, ""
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
                first_fault = first_fault or f"; {file}: {entries[0].error}"
            yield _stem(file), path, entries
    if not any_read:
        raise InputError(f"{name}: no file in this folder holds a puzzle{first_fault}")


def _stem(path: str) -> str:
    return Path(re.sub(r"\.(gz|xz|bz2|lzma)$", "", path)).stem


def _file(path: str, options: Options, lazy: bool) -> Part:
    if path.lower().endswith(".py"):
        raise InputError(f"{path}: a Python file is run only if you name it as file.py:name")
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
    head = file.read(BLOCK if lazy else -1)
    if is_packed(head):
        data = head + file.read()
        return _with_hash(read_bytes(unpack(data, origin), origin, options), data)
    if not lazy:
        return _parse(head, origin, options)
    # A head that ends inside a character would hide the encoding.
    ends = range(len(head) - 4, 0, -4) if len(head) == BLOCK else ()
    sample = head[: next((n for n in ends if head[n] < 128), None)]
    start = document_of(sample, origin, options)
    if stream := stream_for(start):
        guess = encoding_of(sample)
        encoding = options.get("encoding") or (guess if guess != "utf_8" else None)
        return LongList(origin, options, stream, lambda: file, head, encoding=encoding)
    if len(head) == BLOCK:
        return _parse(head + file.read(), origin, options)
    return _with_hash(_entries(start), head)


def _parse(data: bytes, origin: str, options: Options) -> list[Entry]:
    return _with_hash(read_bytes(data, origin, options), data)


def _with_hash(entries: list[Entry], data: bytes) -> list[Entry]:
    digest = hashlib.sha256(data).hexdigest()
    for entry in entries:  # nobody else has them yet, and copies would double the time and memory
        object.__setattr__(entry, "sha256", entry.sha256 or digest)
    return entries
