"""Graphs in the DIMACS format. One with any fault is an invalid entry, never a smaller graph."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...core.entry import Entry, InputError
from ...core.wording import plural
from ...formats.text import LINE_END, plain
from .puzzles import ChromaticNumber, GraphColouring, check_vertices, edge_between

_FORMATS = ("edge", "edges", "col")
_HEADER = "`p edge VERTICES EDGES`"
_P_LINE = re.compile(r"[\r\n][ \t]*+p[ \t]++(?:edges?|col)(?![^\s;])", re.IGNORECASE)
# With no valid p line, only an edge at the very start counts: a Sudoku's row may be labelled E.
_FIRST_EDGE = re.compile(
    r"(?:\s*+(?:[cp]\b|[#%])[^\r\n]*+)*+\s*+e(?:[ \t]++[0-9]{1,5}){2}[ \t]*+(?:[;\r\n]|$)"
)
_NOTE = re.compile(r"[c#]\s+(name|chromatic number)\s*[:=]\s*(\S.*)", re.IGNORECASE)
_COMMENT = re.compile(r"c(?![a-z])|[#%]", re.IGNORECASE)


def recognises(head: str) -> bool:
    head = head.replace("\xa0", " ")
    # Most lists of Sudoku have no letters at all, and this is far quicker than the search.
    has_header = ("p" in head or "P" in head) and _P_LINE.search(f"\n{head}")
    return bool(has_header or _FIRST_EDGE.match(head))


def claims(line: str) -> bool:
    return bool(re.match(r"p edge [0-9]+ [0-9]+; *e ", line))


@dataclass
class _Draft:
    """One graph, from its p line on."""

    line: int
    notes: dict[str, str]
    vertices: int = 0
    promised: int = 0
    colours: int | None = None
    edges: list[tuple[int, int]] = field(default_factory=list)
    error: str = ""
    text: str = ""
    loops: list[int] = field(default_factory=list)
    warnings: dict[str, None] = field(default_factory=dict)

    def start(self, words: list[str]) -> None:
        if len(words) != 4 or words[1].lower() not in _FORMATS:
            raise ValueError(f"a graph starts with {_HEADER}")
        self.vertices, self.promised = map(_number, words[2:])
        check_vertices(self.vertices)

    def take(self, words: list[str]) -> None:
        match words:
            case ["e" | "E", one, other] if one == other and 0 < _number(one) <= self.vertices:
                self.loops.append(int(one))
            case ["e" | "E", one, other]:
                self.edges.append(edge_between(_number(one), _number(other), self.vertices))
            case ["e" | "E", *_]:
                raise ValueError("an edge is `e VERTEX VERTEX`")
            case ["n" | "N", _, _]:
                self.warnings["its vertices' weights are not used: each takes one colour"] = None
            case ["k" | "K", colours] if self.colours is None:
                self.colours = _number(colours)
            case _:
                raise ValueError("it is no edge; start it with c if it is a comment")

    def has_ended(self, line: int) -> bool:
        """Whether a stray line here cannot be one of its edges, or could do it no more harm."""
        is_whole = 0 < self.promised == len(self.edges) + len(self.loops)
        return line > self.line and (is_whole or bool(self.error))

    def entry(self, origin: str, colours: int | None) -> Entry:
        source, name = f"{origin}:{self.line}", self.notes.get("name", "")
        if error := self.error or self._miscount():
            return Entry(source=source, error=error, text=self.text, name=name)
        known = self.notes.get("chromatic number", "")
        fewest = int(known) if re.fullmatch("[0-9]{1,9}", known) else None
        warnings = list(self.warnings)
        if self.loops:
            loops = f"{plural(len(set(self.loops)), 'self-loop')} (at vertex {self.loops[0]})"
            warnings.append(f"{loops} left out, as published results do")
        if known and fewest is None:
            warnings.append(
                f"its chromatic number, {known[:20]!r}, is no number, so is not checked"
            )
        if colours and self.colours not in (None, colours):
            warnings.append(f"{colours} colours are used in place of its own {self.colours}")
        colours = colours or self.colours
        if colours is None:
            puzzle, count = ChromaticNumber(self.vertices, self.edges), None
        else:
            puzzle = GraphColouring(self.vertices, self.edges, colours)
            count, fewest = 0 if colours < (fewest or 0) else None, None
        return Entry(
            source=source,
            puzzle=puzzle,
            name=name,
            known_cost=fewest,
            known_count=count,
            warning="; ".join(warnings),
        )

    def _miscount(self) -> str:
        """Some files list each edge both ways, and the p line counts the lines or the edges."""
        lines = len(self.edges) + len(self.loops)
        if self.promised in (lines, len(self.edges)):
            return ""
        if self.promised == (distinct := len(set(self.edges)) + len(set(self.loops))):
            return ""
        found = f"{lines} ({distinct} different)" if distinct < lines else str(lines)
        fault = (
            f"line {self.line} promises {plural(self.promised, 'edge')}, but the graph has {found}"
        )
        if distinct > self.promised:
            return f"{fault}; correct that line if they all belong"
        if self.promised == 2 * distinct == 2 * lines:
            return f"{fault}: the file is cut short, or counts each twice and should say {lines}"
        return f"{fault}: the file seems cut short"


def _number(word: str) -> int:
    if not (word.isascii() and word.isdigit()):
        raise ValueError(f"{word[:20]!r} is not a whole number from 0 up")
    if len(word) > 18:
        raise ValueError(f"a number of {len(word)} digits is too large")
    return int(word)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each line and its number. Outside comments, a semicolon also ends a line."""
    for number, line in enumerate(LINE_END.split(plain(text).rstrip("\x1a")), 1):
        line = line.strip()
        if ";" in line and not _COMMENT.match(line):
            yield from ((number, part) for part in map(str.strip, line.split(";")) if part)
        elif line:
            yield number, line


def read(text: str, origin: str, colours: int | None) -> list[Entry]:
    drafts: list[_Draft] = []
    strays: list[_Draft] = []
    notes: dict[str, str] = {}
    number, line = 0, ""
    for number, line in _statements(text):
        if line[0] != "e" and _COMMENT.match(line):
            if note := _NOTE.fullmatch(line):
                # It is about the next graph, unless it stands between a p line and its edges.
                is_inside = drafts and drafts[-1].promised and not drafts[-1].edges
                (drafts[-1].notes if is_inside else notes)[note[1].lower()] = note[2]
            continue
        words = line.split()
        is_header, is_first = words[0] in ("p", "P"), not drafts
        may_belong = words[0] in "pPeEnNkK" or (len(words) <= 3 and len(line) < 20)
        if not may_belong and drafts and drafts[-1].has_ended(number):
            error = f"line {number} is no part of a graph; start it with c if it is a comment"
            strays.append(_Draft(number, {}, error=error, text=line))
            continue
        if is_header or is_first:
            drafts.append(_Draft(number, notes, text=line))
            notes = {}
        draft = drafts[-1]
        try:
            if is_header:
                draft.start(words)
            elif is_first:
                raise ValueError(f"{_HEADER} must come first, or c if it is a comment")
            elif not draft.error:
                draft.take(words)
        except ValueError as error:
            draft.error, draft.text = f"line {number}, {line[:40]!r}: {error}", line
    if not drafts:
        raise InputError(f"{origin}: holds no graph; one starts with {_HEADER}")
    last = drafts[-1]
    is_open = not text[-1].isspace() and number > last.line and line[0] in "eE"
    if is_open and not last.error and 10 * int(line.split()[-1]) <= last.vertices:
        last.warnings[f"line {number} has no line end, so its last number may be cut short"] = None
    return [draft.entry(origin, colours) for draft in sorted(drafts + strays, key=lambda d: d.line)]
