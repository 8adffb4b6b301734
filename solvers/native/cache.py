"""Files that are slow to make and can be made again, kept outside the installed package."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

_DIGEST = hashlib.sha256().digest_size


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gave for this name before, if that is still whole; or else what it gives now."""
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if hashlib.sha256(stored[_DIGEST:]).digest() == stored[:_DIGEST]:
                return stored[_DIGEST:]
        if os.access(folder, os.W_OK):
            break  # a new file would go here, so no later folder is ours
    data = make()
    for folder in _folders():
        with suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as scratch:
            Path(scratch, name).write_bytes(hashlib.sha256(data).digest() + data)
            os.replace(Path(scratch, name), folder / name)
            break
    return data


def _folders() -> Iterator[Path]:
    """Those that exist or can be made, best first."""
    usual = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for parent in filter(None, [os.environ.get("NUMBA_CACHE_DIR"), usual]):
        with suppress(OSError):
            Path(parent, "puzzlebench").mkdir(parents=True, exist_ok=True)
            yield Path(parent, "puzzlebench")
    with suppress(OSError):
        last = Path(tempfile.gettempdir(), f"puzzlebench-cache-{os.getuid()}")
        last.mkdir(mode=0o700, exist_ok=True)
        # It will hold code that we run, so nobody else may be able to write there.
        if (status := last.lstat()).st_uid == os.getuid() and not status.st_mode & 0o077:
            yield last
