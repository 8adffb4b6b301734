"""The `.non` format, for a genre whose layers are the lengths of blocks in `rows` and `columns`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...core.entry import Entry
from ...core.reader import Document, Reader
from ...core.wording import printable
from ...formats.text import LINE_END, plain
from ..grid import Grid
from ..puzzle import PencilPuzzle

_KEYWORD = re.compile(r"([A-Za-z]+):?(?:\s+(.*))?")
_REMARKS = {"catalogue", "title", "by", "copyright", "license", "licence", "maxrule"}


def reader_for(genre: type[PencilPuzzle]) -> Reader:
    def read(document: Document) -> list[Entry]:
        source = f"{document.origin}:1"
        try:
            return [_entry(genre, document.text, source)]
        except ValueError as error:
            return [Entry(source=source, error=printable(str(error)))]

    return Reader(_recognises, read)


def _recognises(document: Document) -> bool:
    keywords = re.findall(r"(?:^|[\r\n]) *(width|height|rows|columns)\b", document.head.lower())
    return len(set(keywords)) > 2


def _entry(genre: type[PencilPuzzle], text: str, source: str) -> Entry:
    sections: dict[str, list[str]] = {}
    lines = sections[""] = []
    for line in (plain(each).strip() for each in LINE_END.split(text)):
        if keyword := _KEYWORD.fullmatch(line):
            if (name := keyword[1].lower()) == "color":
                raise ValueError("it is in colour, and only black and white is read")
            if name in sections:
                raise ValueError(f"it has the keyword {name} twice; a .non file holds one puzzle")
            lines = sections[name] = [(keyword[2] or "").strip('"')]
        elif not line.startswith("#"):
            lines.append(line)
    for name in "width", "height", "rows", "columns":
        if name not in sections or (name[-1] != "s" and not sections[name][0].isdecimal()):
            raise ValueError(f"it does not give its {name}")
    genre.check_size(grid := Grid(int(sections["height"][0]), int(sections["width"][0])))
    values, doubts = {}, list[str]()
    for layer in genre.layers:
        count, lines = layer.sites.count(grid), sections[layer.name][1:]
        # An empty line is a line with no block, unless there are enough lines without.
        clues = filled if len(filled := list(filter(None, lines))) == count else lines
        if len(clues) < count or any(clues[count:]):
            raise ValueError(f"it does not have {count} lines under {layer.name}")
        if len(lines) == count and not lines[-1]:
            doubts.append(f"the empty line that ends its {layer.name} is taken for the last one")
        values[layer.name] = {n: layer.value(clues[n] or "0", grid, n) for n in range(count)}
    others = set(sections) - {"", "width", "height", "goal", *values, *_REMARKS}
    doubts += [f"the keywords {', '.join(sorted(others))} were not read"] * bool(others)
    strays = [*sections[""], *sections["width"][1:], *sections["height"][1:]]
    strays += [line for name in sorted(_REMARKS) for line in sections.get(name, [])[1:]]
    doubts += [f"the line {line[:30]!r} was not read" for line in strays if line][:1]
    goal = "".join(sections.get("goal", []))
    puzzle = genre(grid, **values)
    return Entry(
        source=source,
        puzzle=puzzle,
        name=sections.get("title", [""])[0],
        known_solutions=(puzzle.parse(" ".join(goal)),) if goal else (),
        warning="; ".join(doubts),
    )


def holds(puzzle: PencilPuzzle) -> bool:
    counts = {name: len(values) for name, values in puzzle.values.items()}
    is_whole = counts == {"columns": puzzle.grid.width, "rows": puzzle.grid.height}
    return is_whole and not puzzle.unknown_rules


def lines(puzzle: PencilPuzzle, name: str, goal: str) -> Iterator[str]:
    yield from [f'title "{name}"'] * bool(name)
    yield from [f"width {puzzle.grid.width}", f"height {puzzle.grid.height}"]
    for layer in reversed(puzzle.layers):
        yield from ["", layer.name]
        yield from (
            layer.word(each).replace(" ", ",") for each in puzzle.values[layer.name].values()
        )
    yield from ["", f'goal "{goal}"'] * bool(goal)
