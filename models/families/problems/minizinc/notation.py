"""Solutions in the notation of MiniZinc's data files: `q = [2, 4, 1, 3]; won = true;`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ....core.wording import printable
from .parser import Shown

_ASSIGNMENT = re.compile(r"('[^']*'|\w+)\s*=((?:'[^']*'|[^;])*)")
_VALUE = re.compile(r"(?:'[^']*'|\([^)]*\)|[^,|])+")


def _labelled(shown: Shown, place: int, number: int) -> str:
    """A value (place 0) or an index, by its name if it is the member of an enum."""
    labels = shown.labels[place] if place < len(shown.labels) else ()
    if not place and shown.is_bool and number in (0, 1):
        return "true" if number else "false"
    return _member(labels[number - 1]) if 0 < number <= len(labels) else str(number)


def _member(label: str) -> str:
    return label if re.fullmatch(r"\w+(\(.*\))?|'.*'", label) else f"'{label}'"


def element_names(shown: Shown) -> Iterator[str]:
    for index in product(*shown.indices):
        texts = [_labelled(shown, place, number) for place, number in enumerate(index, 1)]
        yield f"{shown.name}[{','.join(texts)}]" if texts else shown.name


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else f"'{printable(name)}'"


def write(all_shown: Sequence[Shown], solution: Sequence[int]) -> str:
    values = iter(solution)
    parts = ((each, islice(values, len(each.terms))) for each in all_shown)
    texts = ((each, [_labelled(each, 0, value) for value in part]) for each, part in parts)
    return " ".join(f"{_quoted(each.name)} = {printable(_shaped(each, x))};" for each, x in texts)


def _shaped(shown: Shown, texts: list[str]) -> str:
    indices, listed = shown.indices, f"[{', '.join(texts)}]"
    if len(indices) > 2 or any(each.start != 1 for each in indices):
        sets = "".join(f"{each.start}..{each.stop - 1}, " for each in indices)
        return f"array{len(indices)}d({sets}{listed})"
    if len(indices) == 2:
        width = len(indices[1])
        rows = (", ".join(texts[at : at + width]) for at in range(0, len(texts), width))
        return f"[| {' | '.join(rows)} |]"
    return listed if indices else texts[0]


def read(all_shown: Sequence[Shown], text: str) -> tuple[int, ...]:
    """The inverse of `write`, in any order of the names. Raises ValueError."""
    given = dict(_ASSIGNMENT.findall(text))
    values: list[int] = []
    for each in all_shown:
        written = given.get(_quoted(each.name), "")
        words = _VALUE.findall(written.rpartition("[")[2].partition("]")[0])
        if len(words := [word.strip() for word in words if word.strip()]) != len(each.terms):
            raise ValueError(f"it does not give {printable(each.name)} whole")
        numbers = {_member(x): n for n, x in enumerate(each.labels[0] if each.labels else (), 1)}
        numbers |= {"false": 0, "true": 1}
        values += (numbers[word] if word in numbers else int(word) for word in words)
    return tuple(values)
