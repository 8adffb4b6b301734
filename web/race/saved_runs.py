"""The run folders in the results folder. A request names one by an id, never by a path."""

from __future__ import annotations

import hashlib
import os
import time
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from ... import bench
from ...bench.storage.reader import FILES, file_errors, read_info
from ...bench.storage.run import planned_records, result_of
from ...models import InputError
from ...models.core.wording import plural
from ...models.formats.html import content_policy

_MOST_LISTED = 100
_MOST_READ_BYTES = 2**26


def id_of(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder.name)).hexdigest()[:16]


def listing(results: Path, seconds: float) -> dict[str, Any]:
    """The saved runs, newest first. One that is too long, or reached too late, is `unread`."""
    folders, deadline = _folders(results), time.monotonic() + seconds
    runs = [_described(folder, deadline) for folder in folders[:_MOST_LISTED]]
    return {"runs": runs, "total": len(folders)}


def report_of(results: Path, run: str) -> tuple[bytes, str] | None:
    """The HTML report of the run with this id, and its content security policy."""
    folder = next((each for each in _folders(results) if id_of(each) == run), None)
    if folder is None:
        return None
    with _reading(folder):
        html = bench.report(bench.load_run(folder), "html")
    from ...bench.reports.formats.html import TEMPLATES  # it imports Matplotlib

    # The sandbox gives it an origin of its own, to which this server answers nothing.
    policy = (
        f"sandbox allow-scripts; {content_policy(TEMPLATES)}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    return html.encode(errors="replace"), policy


def _folders(results: Path) -> list[Path]:
    with file_errors(results):
        if not results.exists():
            return []
        with os.scandir(results) as entries:
            found = [
                (entry.stat(follow_symlinks=False).st_mtime, Path(entry.path))
                for entry in entries
                if entry.is_dir(follow_symlinks=False) and os.path.lexists(Path(entry, "run.json"))
            ]
    return [folder for _, folder in sorted(found, reverse=True)]


def _described(folder: Path, deadline: float) -> dict[str, Any]:
    known = {"id": id_of(folder), "name": folder.name}
    try:
        with _reading(folder):
            return known | _facts(folder, deadline)
    except InputError as error:
        return known | {"error": str(error)}


def _facts(folder: Path, deadline: float) -> dict[str, Any]:
    info = read_info(folder)
    facts = {key: info["options"][key] for key in ("task", "solvers")}
    facts["started"] = str(info.get("started", ""))
    files = [path.stat() for name in FILES if (path := folder / name).exists()]
    if sum(each.st_size for each in files) > _MOST_READ_BYTES or time.monotonic() > deadline:
        return facts | {"unread": True}
    return facts | _results(folder, tuple((each.st_size, each.st_mtime_ns) for each in files))


@lru_cache(maxsize=2 * _MOST_LISTED)
def _results(folder: Path, version: object) -> dict[str, Any]:
    """`version` changes with the files, so that the cache is never stale."""
    run = bench.load_run(folder)
    return {
        "suites": list(dict.fromkeys(puzzle["suite"] for puzzle in run.puzzles)),
        "puzzles": len(run.puzzles),
        "finished": len(run.records) == planned_records(run),
        "ok": run.ok,
        "faults": list(_faults(run)),
    }


def _faults(run: bench.Run) -> Iterator[str]:
    results: dict[str, Counter[str]] = defaultdict(Counter)
    for record in run.records:
        results[record.solver][result_of(record)] += 1
    total = sum(results.values(), Counter[str]())
    counts = {
        "wrong answer": total["wrong"],
        "disputed answer": total["disputed"],
        "failed attempt": total["error"],
        "invalid row": len(run.info["invalid"]),
    }
    yield from (plural(count, noun) for noun, count in counts.items() if count)
    for solver in run.info["options"]["solvers"]:
        if results[solver].keys() <= {"unavailable", "unsupported"}:
            yield f"{solver} never ran"


@contextmanager
def _reading(folder: Path) -> Generator[None]:
    """Whatever is wrong with the folder becomes an InputError that names no path outside it."""
    try:
        with file_errors(folder):
            for path in (folder / name for name in FILES):
                # A link could lead out of the results, and a pipe would block for ever.
                if path.is_symlink() or (path.exists() and not path.is_file()):
                    raise InputError(f"{path}: not a regular file; links are not followed")
            yield
    except InputError as error:
        raise InputError(str(error).replace(str(folder), folder.name)) from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{folder.name}: damaged ({type(error).__name__}: {error})") from None
