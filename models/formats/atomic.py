"""Atomic output: a file is written whole or not at all, and never over an input.

Use `write_file` for one file, `write_folder` for several that belong together, and `Staged` for a
file that is written bit by bit. Each raises an InputError that names the file and the cause.
"""

from __future__ import annotations

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ..core.entry import InputError

PART = ".puzzlebench-"
"""How the name of a temporary file begins. Only a killed process leaves one."""


@contextmanager
def as_input_error(path: Path | str) -> Iterator[None]:
    """Report an OSError as an InputError about `path`, even if it came from a temporary file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def write_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a file. If that fails, any old one is left as it was."""
    with closing(Staged(path)) as staged:
        staged.write(data)
        staged.keep()


def write_folder(
    folder: Path, files: Iterable[tuple[str, bytes]], *, follow_links: bool = True
) -> list[Path]:
    """Write (name, data) pairs into a folder. No old file is replaced until all are on disk."""
    with ExitStack() as stack:
        with as_input_error(folder):
            if os.path.lexists(folder) and not folder.is_dir():
                raise InputError(f"{folder}: exists and is not a folder")
            undo = stack.enter_context(ExitStack())
            _make_folder(folder, undo)
        parts: list[Staged] = []
        for name, data in files:
            parts.append(stack.enter_context(closing(Staged(folder / name, follow_links))))
            parts[-1].write(data)
        try:
            for staged in parts:
                staged.keep()
        except KeyboardInterrupt:  # too late to go back, and a mix of old and new would mislead
            for staged in parts:
                if staged.part.exists() and not staged.is_stream:
                    staged.keep()
            raise
        undo.pop_all()
    return [staged.path for staged in parts]


class Staged:
    """A temporary file, `part`, which `keep` renames to `path`. A bad path fails at once.

    The file keeps its permissions, and a device or a pipe is written to, not replaced. Without
    `follow_links`, a link is replaced, and the file that it points to is left alone.
    """

    def __init__(self, path: Path, follow_links: bool = True) -> None:
        self.path = path
        with as_input_error(path), ExitStack() as undo:
            old = None
            if follow_links or not path.is_symlink():
                with suppress(FileNotFoundError):
                    old = path.stat()
            if old and stat.S_ISDIR(old.st_mode):
                raise InputError(f"{path}: is a folder; name a file")
            self._descriptor = _descriptor_of(path, old) if old else None
            self.is_stream = self._descriptor is not None or bool(old and not path.is_file())
            if old and self._descriptor is None and not os.access(path, os.W_OK):
                raise InputError(f"{path}: Permission denied")
            self._target = Path(os.path.realpath(path)) if follow_links else path
            folder = Path(tempfile.gettempdir()) if self.is_stream else self._target.parent
            _make_folder(folder, undo)
            if not os.access(folder, os.W_OK):
                raise InputError(f"{path}: Permission denied, as {folder} is read-only")
            # Hidden, so that reading its folder does not take it for an input.
            self.part = folder / f"{PART}{os.urandom(4).hex()}{path.suffix[:20]}"
            self.part.touch(0o600 if old else 0o666, exist_ok=False)
            undo.callback(self.part.unlink, missing_ok=True)
            self._old, self._undo = old, undo.pop_all()

    def write(self, data: bytes | Iterable[bytes]) -> None:
        """Fill `part` in one go."""
        with as_input_error(self.path):
            with open(self.part, "wb") as file:
                file.writelines([data] if isinstance(data, bytes | bytearray) else data)
            self._sync()

    def keep(self) -> None:
        with as_input_error(self.path):
            if self.is_stream:
                if sys.stdout:
                    sys.stdout.flush()
                place = self.path if self._descriptor is None else os.dup(self._descriptor)
                with open(self.part, "rb") as source, open(place, "wb") as stream:
                    shutil.copyfileobj(source, stream)
                return
            self._sync()
            if old := self._old:
                with suppress(OSError, AttributeError):  # Windows has no owners
                    os.chown(self.part, -1, old.st_gid)
                    os.chown(self.part, old.st_uid, -1)  # only root may
                with suppress(OSError):
                    self.part.chmod(stat.S_IMODE(old.st_mode))
            self.part.replace(self._target)

    def close(self) -> None:
        """Remove `part` unless it was kept, and any folders that were made for it in vain."""
        self._undo.close()

    def _sync(self) -> None:
        with open(self.part, "rb+") as file:
            os.fsync(file.fileno())  # some file systems report a full disk no sooner


def _descriptor_of(path: Path, status: os.stat_result) -> int | None:
    """The descriptor that a path such as /dev/stdout stands for. Opening it anew may empty it."""
    if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
        return int(path.name)
    for descriptor in 1, 2:
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), status):
                return descriptor
    return None


def _make_folder(folder: Path, undo: ExitStack) -> None:
    """Make a folder and its parents. `undo` removes those that are new and still empty."""

    def remove(made: Path) -> None:
        with suppress(OSError):
            made.rmdir()

    for each in *reversed(folder.parents), folder:
        if not each.exists():
            each.mkdir(exist_ok=True)
            undo.callback(remove, each)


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
