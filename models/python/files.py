"""Runs a user's Python file, which is named as `file.py:name`, for a solver or for puzzles.

Only `inputs` (for an argument that the user wrote) and the registry of solvers call this. No
Reader does, so a folder, a page or a pasted text cannot have a file run.
"""

from __future__ import annotations

import hashlib
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..core.entry import InputError

_PREFIX = "_users_file_"
_REFERENCE = re.compile(r"([^\n]+\.py):([^\W\d]\w*)", re.IGNORECASE)


def split_reference(text: str) -> tuple[str, str] | None:
    """The path and the name in `file.py:name`; None for any other text."""
    found = _REFERENCE.fullmatch(text)
    return (found[1], found[2]) if found else None


def users_line(error: BaseException) -> str:
    """The innermost place of an error in a file that was run here, as ` (in f, file.py:3)`."""
    where, folder = "", None
    for frame, line in traceback.walk_tb(error.__traceback__):
        # Not the code's own file name, which is lost on the way to a worker.
        file = Path(frame.f_globals.get("__file__") or "")
        if file.parent == folder or frame.f_globals.get("__name__", "").startswith(_PREFIX):
            where, folder = f" (in {frame.f_code.co_name}, {file.name}:{line})", file.parent
    return where


class _Loaded(NamedTuple):
    module: ModuleType
    file: Path
    sha256: str

    def is_current(self) -> bool:
        return self.file.is_file() and _sha256(self.file.read_bytes()) == self.sha256


_FOLDERS: dict[Path, dict[str, _Loaded]] = {}
"""Neighbours, and files that define classes, are run once while they are unchanged. So a user's
solver and puzzles see the same classes."""


class PythonFile:
    """A file that has been run as a module. It may import the files that are beside it."""

    def __init__(self, path: str) -> None:
        self.path, self._full = path, Path(path).expanduser().absolute()
        try:
            source = self._full.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        self.sha256 = _sha256(source)
        self._known = _FOLDERS.setdefault(self._full.parent, {})
        if not all(each.is_current() for each in self._known.values()):
            self._known.clear()
        # No import finds this name, so its classes are copied to workers whole.
        name = _PREFIX + _sha256(os.fsencode(self._full.resolve()))[:12]
        if name in self._known:
            self._module = self._known[name].module
            return
        self._module = sys.modules[name] = ModuleType(name)
        self._module.__file__ = str(self._full)
        with self.running():
            exec(compile(source, self._full, "exec", dont_inherit=True), vars(self._module))
        if any(isinstance(x, type) and x.__module__ == name for x in vars(self._module).values()):
            self._known[name] = _Loaded(self._module, self._full, self.sha256)

    @property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of it, and of the files that were imported from beside it, by name."""
        beside = (each for name, each in self._known.items() if not name.startswith(_PREFIX))
        found = {str(each.file.relative_to(self._full.parent)): each.sha256 for each in beside}
        return {self._full.name: self.sha256} | found

    def get(self, name: str) -> Any:
        names = vars(self._module)
        if name in names:
            return names[name]
        own = [
            key
            for key, value in names.items()
            if not key.startswith("_") and not isinstance(value, ModuleType)
            if not callable(value) or getattr(value, "__module__", "") == self._module.__name__
        ]
        raise InputError(f"{self.path} defines no {name!r}; it has {', '.join(own[:20]) or 'none'}")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Surrounds the user's code. It prints to stderr, and its errors become InputError."""
        folder, arguments, before = str(self._full.parent), sys.argv, set(sys.modules)
        sys.modules.update({k: each.module for k, each in self._known.items() if k not in before})
        sys.path.insert(0, folder)
        sys.argv = [self.path]
        invalidate_caches()
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            raise InputError(self._describe(error)) from None
        finally:
            sys.argv = arguments
            if folder in sys.path:
                sys.path.remove(folder)
            # Kept for imports inside its functions, but last, so that it hides no library.
            sys.path += [folder] * (folder not in sys.path)
            self._forget_neighbours(set(sys.modules) - before)

    def _forget_neighbours(self, imported: set[str]) -> None:
        """Unlist its neighbours: another folder may have a `helper.py` too, and a cluster none."""
        for name in sorted(imported):
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            place = self._full.parent.joinpath(*name.split("."))
            is_ours = name.partition(".")[0] == __name__.partition(".")[0]
            if file in (place.with_suffix(".py"), place / "__init__.py") and not is_ours:
                loaded = _Loaded(sys.modules.pop(name), file, _sha256(file.read_bytes()))
                self._known.setdefault(name, loaded)

    def _describe(self, error: BaseException) -> str:
        """The error, at the innermost line of the user's own files."""
        places = [
            (each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)
        ]
        text = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            text = error.msg
        elif isinstance(error, SystemExit):
            text = 'the file exits; put what only a script does under if __name__ == "__main__"'
        where = self.path
        for file, line in places:
            if Path(file).parent == self._full.parent:
                where = f"{Path(self.path).with_name(Path(file).name)}:{line}"
        return f"{where}: {type(error).__name__}{': ' * bool(text)}{text}"


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
