"""Atomic output: a file is written whole or not at all, and never over an input."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.entry import InputError


@contextmanager
def as_input_error(path: Path) -> Iterator[None]:
    """Report an OSError as an InputError about `path`, even if it came from a temporary file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


class Staged:
    """A temporary file, `part`, which `keep` renames to `path`. A bad path fails at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with as_input_error(path):
            if path.is_dir():
                raise InputError(f"{path}: is a folder; name a file")
            if path.exists() and not os.access(path, os.W_OK):
                raise InputError(f"{path}: Permission denied")
            # A device or a pipe is written to, not replaced; and a link stays a link.
            self._is_stream = path.exists() and not path.is_file()
            self._target = path if self._is_stream else Path(os.path.realpath(path))
            folder = Path(tempfile.gettempdir()) if self._is_stream else self._target.parent
            if not folder.exists():
                folder.mkdir(parents=True)
            # Hidden, so that reading its folder does not take it for an input.
            self.part = folder / f".puzzlebench-{os.urandom(4).hex()}{path.suffix[:20]}"
            self.part.touch(exist_ok=False)

    def keep(self) -> None:
        with as_input_error(self._path):
            if self._is_stream:
                with open(self.part, "rb") as source, open(self._target, "wb") as stream:
                    shutil.copyfileobj(source, stream)
                return
            with suppress(OSError):
                shutil.copymode(self._target, self.part)
            self.part.replace(self._target)

    def close(self) -> None:
        self.part.unlink(missing_ok=True)


def refuse_if_input(path: Path, inputs: Iterable[object]) -> None:
    """Refuse a `path` that is one of the inputs, by any name, or that an input folder holds."""
    if not os.path.isfile(path):
        return
    target = path.stat()
    for name in inputs:
        for file in _files(name) if isinstance(name, str | os.PathLike) else ():
            try:
                found = os.stat(file)
            except (OSError, ValueError):  # a typed puzzle names no file
                continue
            if os.path.samestat(found, target):
                raise InputError(f"{path}: that is one of the inputs; name another --out")


def _files(name: str | os.PathLike[str]) -> Iterator[str | os.PathLike[str] | int]:
    yield 0 if name == "-" else name
    visited: set[str] = set()
    for folder, folders, files in os.walk(name, followlinks=True) if os.path.isdir(name) else ():
        if os.path.realpath(folder) in visited:
            folders.clear()
        visited.add(os.path.realpath(folder))
        yield from (os.path.join(folder, file) for file in files)
