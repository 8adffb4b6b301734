"""The files of a certificate, and which of them may be replaced."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ...models import BaseSudoku, Entry, InputError, Puzzle, Variant
from ...models.families.sudoku.puzzle_json import from_json, to_json
from ...models.formats.atomic import as_input_error, write_folder
from ...models.formats.text import LINE_END, decode
from .drat import Flaw

FORMAT, VERSION = "puzzlebench-certificate", 1
INDEX, PUZZLE, SOLUTION = "certificate.json", "puzzle.json", "solution.txt"
FORMULA, PROOF = "formula.cnf", "proof.drat"
_FILES = INDEX, PUZZLE, SOLUTION, FORMULA, PROOF
"""INDEX marks the others as ours, so it is written first and removed last."""
_PUZZLE_KEYS = {"format", "version", "puzzle", "size", "digits", "box", "rules"}


def read_text(path: Path) -> str:
    """The file's text. It raises Flaw, as do the other readers."""
    try:
        if not path.is_file():  # a pipe would block for ever
            raise Flaw("it is not a regular file" if path.exists() else "it is missing")
        text = decode(path.read_bytes(), "utf-8")
    except OSError as error:
        raise Flaw(error.strerror) from None
    except InputError:
        text = "\0"
    if "\0" in text:
        raise Flaw("it is not text" + "; binary DRAT is not read" * (path.name == PROOF))
    return LINE_END.sub("\n", text) if "\r" in text else text


def read_index(folder: Path) -> dict[str, Any]:
    index = _read_object(folder / INDEX)
    if index.get("format") != FORMAT:
        raise Flaw(f"its format is not {FORMAT!r}")
    return index


def read_puzzle(folder: Path) -> Variant:
    data = _read_object(folder / PUZZLE)
    # To a person or another program, a further key might say something that is not proved.
    if strays := sorted(data.keys() - _PUZZLE_KEYS):
        raise Flaw(f"it has the unknown key {strays[0][:30]!r}")
    try:
        return from_json(data).as_variant()
    except (ValueError, TypeError, OverflowError) as error:
        raise Flaw(str(error)) from None


def _read_object(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise Flaw(f"it is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise Flaw("it is not a JSON object")
    return data


def certificates_in(top: Path) -> list[Path]:
    """The certificates at any depth. One that lacks files is listed too, so that it is reported."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    found: list[Path] = []
    visited: set[str] = set()
    for folder, folders, files in os.walk(top, onerror=refuse, followlinks=True):
        if os.path.realpath(folder) in visited:  # by way of a link
            folders.clear()
            continue
        visited.add(os.path.realpath(folder))
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        if {INDEX, FORMULA, PROOF}.intersection(files):
            found.append(Path(folder))
    if not found:
        raise InputError(f"{top}: no certificate is in this folder")
    return found


def check_folders(out: Path, plan: Mapping[Path, Puzzle | None], replace: bool) -> list[Path]:
    """Check that the planned folders can be written. Returns those with stale certificates.

    A certificate of another puzzle must not stay, as it would pass for one of this input.
    """
    try:
        standing = next(each for each in (out, *out.absolute().parents) if os.path.lexists(each))
        if not standing.is_dir() or not os.access(standing, os.W_OK | os.X_OK):
            raise InputError(f"{standing}: not a folder that can be written to")
        inside = sorted(out.iterdir()) if out.is_dir() else []
        numbered = [path for path in inside if re.fullmatch(r"[0-9]{4,}", path.name)]
        ours = dict.fromkeys(folder for folder in (out, *numbered) if _is_ours(folder))
        for folder in plan:
            taken = [folder / name for name in _FILES if os.path.lexists(folder / name)]
            if os.path.lexists(folder) and not folder.is_dir():
                taken = [folder]
            if taken and folder not in ours:
                raise InputError(f"{taken[0]} is in the way; choose another folder")
        stale = [folder for folder in ours if not _is_of(folder, plan.get(folder))]
        if stale and not replace:
            raise InputError(
                f"{stale[0]} holds a certificate from another input; "
                "choose another folder, or say --replace"
            )
        return stale
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror}") from None


def write(folder: Path, entry: Entry, solution: str, formula: str, proof: str) -> None:
    assert isinstance(entry.puzzle, BaseSudoku)
    index = {"format": FORMAT, "version": VERSION, "name": entry.name, "warning": entry.warning}
    lines = json.dumps(index), json.dumps(to_json(entry.puzzle)), solution
    texts = [*(f"{line}\n" for line in lines), formula, proof]
    write_folder(folder, zip(_FILES, map(str.encode, texts), strict=True), follow_links=False)


def remove(out: Path, folders: Iterable[Path]) -> None:
    """Remove these certificates, and each folder below `out` that is then empty."""
    for folder in folders:
        with as_input_error(folder):
            for name in reversed(_FILES):
                (folder / name).unlink(missing_ok=True)
            if folder != out and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()


def _is_ours(folder: Path) -> bool:
    try:
        return bool(read_index(folder))
    except Flaw:
        return False


def _is_of(folder: Path, puzzle: Puzzle | None) -> bool:
    try:
        return isinstance(puzzle, BaseSudoku) and read_puzzle(folder) == puzzle.as_variant()
    except (Flaw, ValueError):
        return False
