"""The run folder: `run.json`, `puzzles.jsonl` and `records.jsonl`."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..models import InputError
from ..solvers import Judgement, Stop, Verdict
from ._run import Record, Run

FORMAT = 1
_T = TypeVar("_T")


def create_folder(folder: Path, run: Run) -> None:
    """Write all but the records. Nothing that is there already is overwritten."""
    with _naming(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder}: exists and is not an empty folder; name another --out")
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / "run.json", "x", encoding="utf-8") as file:
            file.write(json.dumps(run.info, indent=2) + "\n")
    _append(folder / "puzzles.jsonl", run.puzzles)
    append_records(folder, [])


def append_records(folder: Path, records: Iterable[Record]) -> None:
    _append(folder / "records.jsonl", map(vars, records))


def load_run(folder: str | os.PathLike[str]) -> Run:
    """Open a run folder. A last record that was cut off in mid-line is left out."""
    folder = Path(folder)
    with _naming(folder / "run.json"):
        info = _parse((folder / "run.json").read_bytes(), f"{folder / 'run.json'}", dict)
    if info.get("format") != FORMAT:
        raise InputError(
            f"{folder / 'run.json'}: format {info.get('format')!r} is not known to this version "
            f"of puzzlebench, which reads format {FORMAT}"
        )
    puzzles = _read_lines(folder / "puzzles.jsonl", dict)
    records = _read_lines(folder / "records.jsonl", _record)
    return Run(info=info, puzzles=puzzles, records=records, folder=folder)


def _record(values: dict[str, Any]) -> Record:
    kinds = {"stop": Stop, "verdict": Verdict, "judgement": Judgement}
    known = {key: values[key] for key in Record.__dataclass_fields__ if key in values}
    return Record(**known | {key: kind(values[key]) for key, kind in kinds.items()})


def _append(path: Path, objects: Iterable[dict[str, Any]]) -> None:
    with _naming(path), open(path, "a", encoding="utf-8") as file:
        file.write("".join(json.dumps(each) + "\n" for each in objects))


def _read_lines(path: Path, make: Callable[[Any], _T]) -> list[_T]:
    objects: list[_T] = []
    with _naming(path), open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            try:
                objects.append(_parse(line, f"{path}:{number}", make))
            except InputError:
                if line.endswith(b"\n"):
                    raise
    return objects


def _parse(data: bytes, place: str, make: Callable[[Any], _T]) -> _T:
    try:
        return make(json.loads(data))
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{place}: damaged ({error})") from None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
