"""Reads a run folder: its set-up, puzzles, records and ratings."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from msgspec import ValidationError, convert

from ...models import InputError
from .joining import join, select
from .run import PuzzleLine, RatingLine, Record, Run, RunInfo
from .spill import Spill, list_like, new_list

FORMAT = 1
RATINGS_FORMAT = 1
FILES = ("run.json", "puzzles.jsonl", "records.jsonl", "ratings.jsonl")
_T = TypeVar("_T")


def load_run(
    folder: str | os.PathLike[str],
    *others: str | os.PathLike[str],
    solvers: Collection[str] | None = None,
    suites: Collection[str] | None = None,
    compact: bool = False,
) -> Run:
    """Open a run folder, finished or not. A last record that was cut off is left out.

    With `others`, the runs are joined into one, and their answers judged together. `solvers` and
    `suites` keep only those. With `compact`, records and puzzles are read-only views of a
    temporary file, which are slower and take under a tenth of the memory.
    """
    spill = Spill() if compact else None
    runs = [_load(Path(each), spill) for each in (folder, *others)]
    run = join(runs) if others else runs[0]
    return run if solvers is None and suites is None else select(run, solvers, suites)


def _load(folder: Path, spill: Spill | None) -> Run:
    info = read_info(folder)
    puzzles, records = new_list(spill, read_puzzles(folder)), new_list(spill)
    read_records(folder, info, puzzles, records)
    ratings = read_ratings(folder, info, puzzles)
    return Run(info=info, puzzles=puzzles, records=records, ratings=ratings, folder=folder)


def read_info(folder: Path) -> dict[str, Any]:
    path = folder / "run.json"
    if not path.exists():
        raise InputError(f"{folder}: not a run folder, as it has no run.json")

    def checked(info: Any) -> dict[str, Any]:
        # The formats come first, as a later one may have another schema.
        formats = [("format", convert(info, dict).get("format"), FORMAT)]
        if isinstance(ratings := info.get("ratings"), dict) and "format" in ratings:
            formats.append(("ratings of format", ratings["format"], RATINGS_FORMAT))
        for what, found, known in formats:
            if found != known:
                raise InputError(
                    f"{path}: this version of puzzlebench cannot read {what} {found!r}, "
                    f"only format {known}"
                )
        solvers = convert(info, RunInfo)["options"]["solvers"]
        if len(set(solvers)) < len(solvers):
            raise ValueError("options.solvers: a name is there twice")
        return info

    with file_errors(path):
        return _parse(path.read_bytes(), str(path), checked)


def read_puzzles(folder: Path) -> Iterator[dict[str, Any]]:
    def shared(line: Any) -> dict[str, Any]:
        line["suite"] = sys.intern(convert(line, PuzzleLine)["suite"])
        return _interned(line)

    return _read_lines(folder / "puzzles.jsonl", shared)


def read_records(
    folder: Path, info: dict[str, Any], puzzles: list[dict[str, Any]], records: list[Record]
) -> bool:
    """Fill `records`. Returns whether any was there twice: a resumed run may judge it again."""
    ids = {puzzle["id"]: puzzle["id"] for puzzle in puzzles}
    solvers = {name: name for name in info["options"]["solvers"]}

    def record(values: Any) -> Record:
        found = convert(values, Record)
        if found.repeat >= info["options"]["runs"]:
            raise ValueError(f"the run has no repeat {found.repeat}")
        # Records share their strings, to save memory.
        for key, value, known in ("puzzle", found.puzzle, ids), ("solver", found.solver, solvers):
            if value not in known:
                raise ValueError(f"the run has no {key} {value!r}")
            object.__setattr__(found, key, known[value])
        object.__setattr__(found, "stats", _interned(found.stats))
        object.__setattr__(found, "host", sys.intern(found.host))
        return found

    key = attrgetter("puzzle", "solver", "repeat")
    later, places = list_like(records), dict[object, int]()
    # A bit for each attempt, since a set of them would be larger than the records.
    bits, seen = dict[object, int](), dict.fromkeys(ids, 0)
    for each in _read_lines(folder / "records.jsonl", record):
        bit = 1 << bits.setdefault((each.solver, each.repeat), len(bits))
        if seen[each.puzzle] & bit:
            places[key(each)] = len(later)
            later.append(each)
        else:
            seen[each.puzzle] |= bit
            records.append(each)
    for place, each in enumerate(records if later else ()):
        if key(each) in places:
            records[place] = later[places[key(each)]]
    return bool(later)


def read_ratings(
    folder: Path, info: dict[str, Any], puzzles: list[dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """The ratings by puzzle id. Of two for one puzzle the later counts, as it had more time."""
    path = folder / "ratings.jsonl"
    if "ratings" not in info or not path.exists():
        return {}
    ids = {puzzle["id"] for puzzle in puzzles}

    def rating(values: Any) -> tuple[str, dict[str, Any]]:
        if convert(values, RatingLine)["puzzle"] not in ids:
            raise ValueError(f"the run has no puzzle {values['puzzle']!r}")
        return values["puzzle"], _interned(values | {"reach": _interned(values["reach"])})

    return dict(_read_lines(path, rating))


def _interned(values: Mapping[str, Any]) -> dict[str, Any]:
    """The same mapping with interned keys, which all lines then share."""
    return {sys.intern(key): value for key, value in values.items()}


def _read_lines(path: Path, make: Callable[[Any], _T]) -> Iterator[_T]:
    with file_errors(path), open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            if not line.isspace() and not is_torn(line):
                yield _parse(line, f"{path}:{number}", make)


def is_torn(line: bytes) -> bool:
    """Whether a line was cut off as it was written."""
    if line.endswith(b"\n"):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _parse(data: bytes, place: str, make: Callable[[Any], _T]) -> _T:
    try:
        return make(json.loads(data))  # msgspec's parser refuses NaN and lone surrogates
    except InputError:
        raise
    except ValidationError as error:
        cause, _, key = str(error).partition(" - at `$.")
        cause = f"{key.rstrip('`')}: " * bool(key) + cause[0].lower() + cause[1:]
        raise InputError(f"{place}: damaged ({cause})") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: damaged ({error})") from None


@contextmanager
def file_errors(path: Path, advice: str = "") -> Generator[None]:
    """Turn an OSError into an InputError that names the path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}{advice}") from None
