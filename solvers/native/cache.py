"""The cache on disk, for machine code and pattern databases. It is safe to delete.

It is `puzzlebench/` in the first writable of `$NUMBA_CACHE_DIR` and `$XDG_CACHE_HOME` (by default
`~/.cache`), or else a private temporary folder. Files are written atomically, with a checksum.
"""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs.unix import Unix

from ...models import InputError
from ...models.formats.atomic import write_file

_DIGEST = hashlib.sha256().digest_size


def read_cached(name: str) -> bytes | None:
    """The bytes stored under `name`, or None if they are missing or damaged."""
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if hashlib.sha256(stored[_DIGEST:]).digest() == stored[:_DIGEST]:
                return stored[_DIGEST:]
        if os.access(folder, os.W_OK):
            break  # a new file would go here, so no later folder is ours
    return None


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under `name`. If they are missing or damaged, stores those of `make()`."""
    if (data := read_cached(name)) is not None:
        return data
    data = make()
    for folder in _folders():
        with suppress(InputError):
            write_file(folder / name, hashlib.sha256(data).digest() + data)
            break
    return data


def _folders() -> Iterator[Path]:
    """The cache folders that exist or can be made, best first."""
    with suppress(OSError):
        if parent := os.environ.get("NUMBA_CACHE_DIR"):
            Path(parent, "puzzlebench").mkdir(parents=True, exist_ok=True)
            yield Path(parent, "puzzlebench")
    with suppress(OSError, RuntimeError):  # the user may have no home
        yield Unix("puzzlebench", ensure_exists=True).user_cache_path  # on macOS too
    with suppress(OSError):
        last = Path(tempfile.gettempdir(), f"puzzlebench-cache-{os.getuid()}")
        last.mkdir(mode=0o700, exist_ok=True)
        # It will hold code that we run, so nobody else may be able to write there.
        if (status := last.lstat()).st_uid == os.getuid() and not status.st_mode & 0o077:
            yield last
