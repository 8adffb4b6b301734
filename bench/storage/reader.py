"""Reading a run folder: its set-up, puzzles, records and ratings."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from ...models import InputError
from ...solvers import Judgement, Stop, Verdict
from .run import Record, Run
from .schema import INFO, PUZZLE, RATING, RATINGS, RECORD, check

FORMAT = 1
RATINGS_FORMAT = 1
FILES = ("run.json", "puzzles.jsonl", "records.jsonl", "ratings.jsonl")
_T = TypeVar("_T")


def load_run(folder: str | os.PathLike[str]) -> Run:
    """Open a run folder, finished or not. A last record that was cut off is left out."""
    folder = Path(folder)
    info = read_info(folder)
    puzzles = list(read_puzzles(folder))
    records, _ = read_records(folder, info, puzzles)
    ratings = read_ratings(folder, info, puzzles)
    return Run(info=info, puzzles=puzzles, records=records, ratings=ratings, folder=folder)


def read_info(folder: Path) -> dict[str, Any]:
    path = folder / "run.json"
    if not path.exists():
        raise InputError(f"{folder}: not a run folder, as it has no run.json")

    def checked(info: Any) -> dict[str, Any]:
        if dict(info).get("format") != FORMAT:
            raise InputError(
                f"{path}: format {info.get('format')!r} is not known to this version "
                f"of puzzlebench, which reads format {FORMAT}"
            )
        if ratings := check(info, INFO).get("ratings"):
            if ratings["format"] != RATINGS_FORMAT:
                raise InputError(
                    f"{path}: ratings of format {ratings['format']} are not known to this version "
                    f"of puzzlebench, which reads format {RATINGS_FORMAT}"
                )
            check(ratings, RATINGS)
        return info

    with file_errors(path):
        return _parse(path.read_bytes(), str(path), checked)


def read_puzzles(folder: Path) -> Iterator[dict[str, Any]]:
    def shared(line: Any) -> dict[str, Any]:
        line["suite"] = sys.intern(check(line, PUZZLE)["suite"])
        return _interned(line)

    return _read_lines(folder / "puzzles.jsonl", shared)


def read_records(
    folder: Path, info: dict[str, Any], puzzles: list[dict[str, Any]]
) -> tuple[list[Record], bool]:
    """The records, and whether any came twice: a resumed run may have judged it again."""
    ids = {puzzle["id"]: puzzle["id"] for puzzle in puzzles}
    solvers = {name: name for name in info["options"]["solvers"]}

    def record(values: Any) -> Record:
        check(values, RECORD)
        for key, known in [("puzzle", ids), ("solver", solvers)]:
            if values[key] not in known:
                raise ValueError(f"the run has no {key} {values[key]!r}")
            values[key] = known[values[key]]
        if values["repeat"] >= info["options"]["runs"]:
            raise ValueError(f"the run has no repeat {values['repeat']}")
        for key, kind in ("stop", Stop), ("verdict", Verdict), ("judgement", Judgement):
            values[key] = kind(values[key])
        values |= {"stats": _interned(values["stats"]), "host": sys.intern(values.get("host", ""))}
        return Record(**{key: values[key] for key in Record.__dataclass_fields__ if key in values})

    lines = list(_read_lines(folder / "records.jsonl", record))
    key = attrgetter("puzzle", "solver", "repeat")
    records = list({key(each): each for each in lines}.values())
    return records, len(records) < len(lines)


def read_ratings(
    folder: Path, info: dict[str, Any], puzzles: list[dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Of two for one puzzle, the later stands: it had more time."""
    path = folder / "ratings.jsonl"
    if "ratings" not in info or not path.exists():
        return {}
    ids = {puzzle["id"] for puzzle in puzzles}

    def rating(values: Any) -> tuple[str, dict[str, Any]]:
        if check(values, RATING)["puzzle"] not in ids:
            raise ValueError(f"the run has no puzzle {values['puzzle']!r}")
        return values["puzzle"], _interned(values | {"reach": _interned(values["reach"])})

    return dict(_read_lines(path, rating))


def _interned(values: dict[str, Any]) -> dict[str, Any]:
    """Each line would otherwise have its own copy of every key."""
    return {sys.intern(key): value for key, value in values.items()}


def _read_lines(path: Path, make: Callable[[Any], _T]) -> Iterator[_T]:
    with file_errors(path), open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            if not line.isspace() and not is_torn(line):
                yield _parse(line, f"{path}:{number}", make)


def is_torn(line: bytes) -> bool:
    """Whether the writing stopped in the middle of it."""
    if line.endswith(b"\n"):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _parse(data: bytes, place: str, make: Callable[[Any], _T]) -> _T:
    try:
        return make(json.loads(data))
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError(f"{place}: damaged ({error})") from None


@contextmanager
def file_errors(path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}{advice}") from None
