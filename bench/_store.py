"""Reading a run folder: `run.json`, `puzzles.jsonl` and `records.jsonl`."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from types import NoneType
from typing import Any, TypeVar

from ..models import InputError
from ..solvers import Judgement, Stop, Verdict
from ._run import Record, Run

FORMAT = 1
FILES = ("run.json", "puzzles.jsonl", "records.jsonl")
_T = TypeVar("_T")

_Kinds = Mapping[str, tuple[type, ...]]
_TEXT, _WHOLE, _NUMBER = (str,), (int,), (int, float)
_MAYBE = (*_NUMBER, NoneType)
_INFO: _Kinds = {"options": (dict,), "machine": (dict,), "versions": (dict,), "invalid": (list,)}
_OPTIONS: _Kinds = {"solvers": (list,), "task": _TEXT, "runs": _WHOLE, "time_limit": _MAYBE}
_PUZZLE: _Kinds = dict.fromkeys(["id", "suite", "source", "name", "family"], _TEXT)
_RECORD: _Kinds = {
    **dict.fromkeys(["puzzle", "solver"], _TEXT),
    **dict.fromkeys(["repeat", "count"], _WHOLE),
    **dict.fromkeys(["build_s", "solve_s", "cpu_s"], _NUMBER),
    "peak_mb": _MAYBE,
    "solutions": (list,),
    "stats": (dict,),
}


def load_run(folder: str | os.PathLike[str]) -> Run:
    """Open a run folder, finished or not. A last record that was cut off is left out."""
    folder = Path(folder)
    info = read_info(folder)
    puzzles = list(read_puzzles(folder))
    records, _ = read_records(folder, info, puzzles)
    return Run(info=info, puzzles=puzzles, records=records, folder=folder)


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
        _check(_check(info, _INFO)["options"], _OPTIONS)
        return info

    with naming(path):
        return _parse(path.read_bytes(), str(path), checked)


def read_puzzles(folder: Path) -> Iterator[dict[str, Any]]:
    def shared(line: Any) -> dict[str, Any]:
        line["suite"] = sys.intern(_check(line, _PUZZLE)["suite"])
        return _interned(line)

    return _read_lines(folder / "puzzles.jsonl", shared)


def read_records(
    folder: Path, info: dict[str, Any], puzzles: list[dict[str, Any]]
) -> tuple[list[Record], bool]:
    """The records, and whether any came twice: a resumed run may have judged it again."""
    ids = {puzzle["id"]: puzzle["id"] for puzzle in puzzles}
    solvers = {name: name for name in info["options"]["solvers"]}

    def record(values: Any) -> Record:
        _check(values, _RECORD)
        for key, known in [("puzzle", ids), ("solver", solvers)]:
            if values[key] not in known:
                raise ValueError(f"the run has no {key} {values[key]!r}")
            values[key] = known[values[key]]
        if not 0 <= values["repeat"] < info["options"]["runs"]:
            raise ValueError(f"the run has no repeat {values['repeat']}")
        if not all(0 <= values[key] < math.inf for key in ("build_s", "solve_s", "cpu_s")):
            raise ValueError("a time is negative or not finite")
        for key, kind in ("stop", Stop), ("verdict", Verdict), ("judgement", Judgement):
            values[key] = kind(values[key])
        values |= {"stats": _interned(values["stats"]), "host": sys.intern(values.get("host", ""))}
        return Record(**{key: values[key] for key in Record.__dataclass_fields__ if key in values})

    lines = list(_read_lines(folder / "records.jsonl", record))
    key = attrgetter("puzzle", "solver", "repeat")
    records = list({key(each): each for each in lines}.values())
    return records, len(records) < len(lines)


def _check(values: Any, kinds: _Kinds) -> Any:
    for key, kind in kinds.items():
        if key not in values:
            raise ValueError(f"{key} is missing")
        if not isinstance(values[key], kind):
            raise ValueError(f"{key} cannot be {values[key]!r:.40}")
    return values


def _interned(values: dict[str, Any]) -> dict[str, Any]:
    """Each line would otherwise have its own copy of every key."""
    return {sys.intern(key): value for key, value in values.items()}


def _read_lines(path: Path, make: Callable[[Any], _T]) -> Iterator[_T]:
    with naming(path), open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if not line.isspace():
                    yield _parse(line, f"{path}:{number}", make)
            except InputError:
                if line.endswith(b"\n"):
                    raise


def _parse(data: bytes, place: str, make: Callable[[Any], _T]) -> _T:
    try:
        return make(json.loads(data))
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError(f"{place}: damaged ({error})") from None


@contextmanager
def naming(path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}{advice}") from None
