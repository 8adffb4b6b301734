"""Writes a run folder, so that it can be resumed wherever the writing stops."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ...models import InputError
from ...models.formats.atomic import PART, Staged
from .joining import each_once
from .reader import file_errors, is_torn, read_info, read_puzzles, read_ratings, read_records
from .run import Record, Run, have_other_states, planned_records

_SYNC_S = 2.0
_ADVICE = "; the finished records are kept, and --resume goes on from them"


class RunWriter:
    def __init__(self, path: Path, run: Run, resume: bool, extend: bool) -> None:
        """Lock the folder for `run`. To resume or extend, load what is stored there into `run`."""
        import fcntl

        self.path = path
        self.has_duplicates = False
        self._records = path / "records.jsonl"
        self._ratings = path / "ratings.jsonl"
        self._streams: dict[Path, int] = {}
        self._next_sync = time.monotonic() + _SYNC_S
        try:
            with file_errors(path):
                if path.exists() and not path.is_dir():
                    raise InputError(f"{path}: exists and is not a folder; name another --out")
                path.mkdir(parents=True, exist_ok=True)
                self._streams[path] = os.open(path, os.O_RDONLY)
                try:
                    fcntl.flock(self._streams[path], fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InputError(f"{path}: another run is writing to it") from None
                except OSError:
                    pass  # some network file systems have no locks
                self._start(run, resume, extend)
        except BaseException:
            self.close()
            raise

    def _start(self, run: Run, resume: bool, extend: bool) -> None:
        left_over = set(self.path.glob(f"{PART}*"))  # by a run that was killed
        present = {each.name for each in self.path.iterdir() if each not in left_over}
        if extend:
            self._extend(run)
        elif "run.json" in present and resume:
            self._resume(run, present)
        elif "run.json" in present:
            raise InputError(
                f"{self.path}: holds a run already; --resume continues it and --extend adds to it, "
                "or name another --out"
            )
        elif present:
            raise InputError(f"{self.path}: exists and is not an empty folder; name another --out")
        for each in left_over:
            each.unlink(missing_ok=True)
        self._write_info(run.info)
        if "puzzles.jsonl" not in present:
            self._replace("puzzles.jsonl", _lines(run.puzzles))
        self._open(self._records)

    def _resume(self, run: Run, present: set[str]) -> None:
        old, new = read_info(self.path), dict(run.info)
        stored = puzzles_hash(read_puzzles(self.path)) if "puzzles.jsonl" in present else None
        old.setdefault("puzzles_sha256", stored)
        if differences := list(_differences(old, new)):
            if stored != new["puzzles_sha256"] and any("state_sha256" in p for p in run.puzzles):
                differences.append("your own Puzzle needs the same __str__ in every process")
            raise InputError(
                f"{self.path}: cannot resume, as its set-up differs: {'; '.join(differences)}"
            )
        if stored not in (None, new["puzzles_sha256"]):
            raise InputError(f"{self.path / 'puzzles.jsonl'}: damaged (not the run's puzzles)")
        for place, theirs in enumerate(read_puzzles(self.path) if stored else ()):
            self._keep_stored(run, place, theirs, "resume")
        self._load(run, old, {})

    def _extend(self, run: Run) -> None:
        old, new = read_info(self.path), dict(run.info)
        grown = old | {
            key: each_once([old.get(key, []), new[key]]) for key in ("invalid", "inputs")
        }
        grown |= {key: new[key] | old.get(key, {}) for key in ("definitions", "versions")}
        grown["options"] = old["options"] | {k: new["options"][k] for k in ("solvers", "runs")}
        grown["puzzles_sha256"] = new["puzzles_sha256"]
        if differences := list(_differences(grown, new | {"invalid": grown["invalid"]})):
            raise InputError(
                f"{self.path}: cannot extend, as its set-up differs: {'; '.join(differences)}"
            )
        # The puzzles are written before run.json, so after a crash they may be the new ones.
        stored = puzzles_hash(read_puzzles(self.path))
        if stored not in (old.get("puzzles_sha256", stored), new["puzzles_sha256"]):
            raise InputError(f"{self.path / 'puzzles.jsonl'}: damaged (not the run's puzzles)")
        places = {line["id"]: place for place, line in enumerate(run.puzzles)}
        for theirs in read_puzzles(self.path):
            self._keep_stored(run, places[theirs["id"]], theirs, "extend")
        added = [
            name for name in new["options"]["solvers"] if name not in old["options"]["solvers"]
        ]
        self._load(run, grown, {"added": added} if added else {})
        self._replace("puzzles.jsonl", _lines(run.puzzles))

    def _keep_stored(self, run: Run, place: int, theirs: dict[str, Any], verb: str) -> None:
        """Take the stored line for one of our puzzles, which may have been read by another path."""
        if (ours := run.puzzles[place]) == theirs:
            return
        start = f"{self.path}: cannot {verb}, as {ours['source']} has the stored puzzle's text but"
        if have_other_states(ours, theirs):
            advice = "if they do not matter, define to_dict() to say what does"
            raise InputError(f"{start} other attributes; {advice}")
        if puzzles_hash([ours]) != puzzles_hash([theirs]):
            raise InputError(f"{start} other known answers")
        run.puzzles[place] = {**ours, **theirs}

    def _load(self, run: Run, info: dict[str, Any], session: dict[str, Any]) -> None:
        """Give `run` the stored results and `info`, and note this session if it has work to do."""
        session |= {k: run.info[k] for k in ("started", "machine", "cluster") if k in run.info}
        session["jobs"] = run.info["options"]["jobs"]
        if self._records.exists():
            self.has_duplicates = read_records(self.path, info, run.puzzles, run.records)
        run.ratings.update(read_ratings(self.path, info, run.puzzles))
        run.info.clear()
        run.info.update(info)
        if len(run.records) < planned_records(run):
            run.info["resumed"] = [*info.get("resumed", []), session]

    def append(self, records: Sequence[Record]) -> None:
        self._append(self._records, (record.to_dict() for record in records))

    def save_info(self, info: dict[str, Any]) -> None:
        with file_errors(self.path / "run.json", _ADVICE):
            self._write_info(info)

    def open_ratings(self, info: dict[str, Any]) -> None:
        with file_errors(self._ratings, _ADVICE):
            self._write_info(info)
            self._open(self._ratings)

    def append_rating(self, rating: dict[str, Any]) -> None:
        self._append(self._ratings, [rating])

    def rewrite(self, records: Sequence[Record]) -> None:
        with file_errors(self._records, _ADVICE):
            self._replace(self._records.name, _lines(record.to_dict() for record in records))

    def close(self) -> None:
        while self._streams:
            os.close(self._streams.popitem()[1])

    def _write_info(self, info: dict[str, Any]) -> None:
        self._replace("run.json", [json.dumps(info, indent=2) + "\n"])

    def _open(self, path: Path) -> None:
        if path.exists():
            _end_with_whole_line(path)
        self._streams[path] = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)

    def _append(self, path: Path, objects: Iterable[dict[str, Any]]) -> None:
        data = "".join(_lines(objects)).encode()
        with file_errors(path, _ADVICE):
            while data:
                data = data[os.write(self._streams[path], data) :]
            if time.monotonic() > self._next_sync:
                os.fsync(self._streams[path])
                self._next_sync = time.monotonic() + _SYNC_S

    def _replace(self, name: str, lines: Iterable[str]) -> None:
        with closing(Staged(self.path / name)) as staged:
            advice = _ADVICE * (self.path / "run.json").exists()
            with file_errors(staged.path, advice), open(staged.part, "w", encoding="utf-8") as file:
                file.writelines(lines)
            staged.keep()


def _end_with_whole_line(path: Path) -> None:
    with open(path, "rb+") as file:
        last = b"\n"
        for last in file:  # noqa: B007
            pass
        if is_torn(last):
            file.truncate(file.tell() - len(last))
        elif not last.endswith(b"\n"):
            file.write(b"\n")


def _lines(objects: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json.dumps(dict(each)) + "\n" for each in objects)


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    """What forbids resuming. The machine and `jobs` may change: all solvers share them."""

    def changed(before: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
        for key, value in now.items():
            if before.get(key, value) != value and key != "jobs":
                yield f"{key} was {json.dumps(before[key])} and is now {json.dumps(value)}"

    def commands(info: dict[str, Any]) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, definition in info.get("definitions", {}).items():
            for key, text in definition.items():
                found[f"the {key} of {name}" if key in ("folder", "protocol") else name] = text
            found.setdefault(f"the protocol of {name}", "lines")
        return found

    yield from changed({"permute": 0, "clock": "wall"} | old["options"], new["options"])
    yield from changed(commands(old), commands(new))
    yield from changed(old["versions"], new["versions"])
    unread = [{"the number of invalid rows": len(info["invalid"])} for info in (old, new)]
    yield from changed(*unread)
    if old.get("puzzles_sha256") != new["puzzles_sha256"]:
        names = ", ".join(each["name"] for each in old.get("inputs", [])[:5])
        yield f"its puzzles are not these{f' (it read {names})' if names else ''}"


def puzzles_hash(lines: Iterable[dict[str, Any]]) -> str:
    """A hash of the puzzles in order, with their known answers but not their sources."""
    digest = hashlib.sha256()
    for line in lines:
        facts = line["id"], line.get("known_count"), line.get("known_solutions")
        facts += (line["known_cost"],) if "known_cost" in line else ()
        digest.update(json.dumps(facts).encode())
    return digest.hexdigest()


def new_run_name() -> str:
    # The random part keeps apart runs that start in the same second.
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}"
