"""The classic problems, one a line; and job shops in the format of JSPLIB and the OR-Library."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ....core.entry import Entry
from ....core.reader import Document
from ....formats.text import LINE_END, plain
from ..classics import Classic, Golomb, JobShop, Knapsack, Langford, MagicSquare, Pairs, Queens

_SIZED = {kind.word: kind for kind in (Queens, MagicSquare, Golomb, Langford)}
_KNOWN = re.compile(r"\s+(solutions|optimum)=([0-9]{1,18})\b")
_FORMS = "queens N, magic-square N, golomb N, langford N, knapsack CAPACITY WEIGHT:VALUE …, "
_FORMS += "job-shop MACHINE:TIME … | MACHINE:TIME …"


def _lines(text: str) -> list[tuple[int, str]]:
    """Each line that has more than a comment, and its number."""
    lines = (line.partition("#")[0].strip() for line in LINE_END.split(plain(text)))
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def read(text: str, origin: str) -> list[Entry]:
    entries: list[Entry] = []
    for number, line in _lines(text):
        source, known = f"{origin}:{number}", {k: int(n) for k, n in _KNOWN.findall(line)}
        try:
            puzzle = _problem(_KNOWN.sub("", line).lower())
            count, cost = known.get("solutions"), known.get("optimum")
            if cost is not None and not puzzle.has_cost:
                raise ValueError(f"{puzzle.word} has no cost, and so no optimum")
        except ValueError as error:
            entries.append(Entry(source=source, error=str(error), text=line))
        else:
            name = f"{puzzle.word} {puzzle._size}"
            entries.append(
                Entry(source=source, puzzle=puzzle, name=name, known_count=count, known_cost=cost)
            )
    return entries


def _problem(line: str) -> Classic:
    match re.sub("^(magic|job) ", r"\1-", line).split():
        case [kind, size] if kind in _SIZED:
            return _SIZED[kind](_number(size))
        case ["knapsack", capacity, *items]:
            return Knapsack(_number(capacity), _pairs(items))
        case ["job-shop", *tasks] if all(jobs := [j.split() for j in " ".join(tasks).split("|")]):
            return JobShop(tuple(map(_pairs, jobs)))
        case _:
            raise ValueError(f"a classic problem is one of {_FORMS}")


def _number(word: str) -> int:
    if not re.fullmatch("[0-9]{1,12}", word):
        raise ValueError(f"{word[:20]!r} is not a whole number from 0 up, of at most 12 digits")
    return int(word)


def _pairs(words: list[str]) -> Pairs:
    if odd := [word for word in words if word.count(":") != 1]:
        raise ValueError(f"{odd[0][:20]!r} is not two numbers with a colon between them")
    return tuple((_number(one), _number(other)) for one, other in (w.split(":") for w in words))


def read_jsplib(document: Document) -> list[Entry]:
    """One job shop; or, as in the OR-Library, many, each after `instance NAME` and a title."""
    lines = _lines(document.text)
    starts = [n for n, (_, line) in enumerate(lines) if re.fullmatch(r"instance \S+", line)]
    entries: list[Entry] = []
    for start, end in pairwise([*starts, len(lines)]):
        (number, heading), *rest = (each for each in lines[start:end] if each[1][0] != "+")
        rest = rest[1:] if rest and not "".join(rest[0][1].split()).isdecimal() else rest
        entry = _job_shop(document.origin, rest or [(number, "0 0")])
        entries.append(replace(entry, name=heading.split()[1]))
    return entries or [_job_shop(document.origin, lines)]


def _job_shop(origin: str, lines: list[tuple[int, str]]) -> Entry:
    (number, sizes), *rows = lines
    source, jobs = f"{origin}:{number}", list[Pairs]()
    try:
        if len(sizes.split()) != 2:
            raise ValueError("the numbers of jobs and of machines are expected here")
        count, machines = map(_number, sizes.split())
        if len(rows) != count or not count:
            raise ValueError(f"it promises {count} jobs, but {len(rows)} lines follow")
        first = int("0" not in rows[0][1].split()[::2] and str(machines) in rows[0][1].split()[::2])
        for number, row in rows:  # noqa: B007
            values = list(map(_number, row.split()))
            if len(values) != 2 * machines or not all(
                0 <= x - first < machines for x in values[::2]
            ):
                raise ValueError(
                    f"a job is {machines} pairs of a machine (from {first}) and a time"
                )
            jobs.append(tuple(zip(values[::2], values[1::2], strict=True)))
    except ValueError as error:
        return Entry(source=source, error=f"line {number}: {error}")
    return Entry(source=source, puzzle=JobShop(tuple(jobs)))
