"""Reads a genre's puzzles from a text in which plain text, links, game IDs and JSON may mix."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.entry import Entry, warned
from ...core.wording import printable
from ...formats.comments import VARIANT, with_variant_warnings
from ...formats.text import LINE_END, plain
from ..puzzle import LINE_BREAK, PencilPuzzle
from .game_ids import match_id
from .links import match_link
from .plain_text import (
    SIZE,
    Line,
    has_solution,
    heading,
    read_solution,
    take_puzzle,
    take_rules,
    take_solution,
)

Genre = type[PencilPuzzle]
_PUZZLE_KEYS = "puzzle", "text", "problem", "url", "link", "id"
_RULE_KEYS = "rules", "rule", "variant", "constraints"
_KNOWN_KEYS = {*_RULE_KEYS, "unknown_rules", "parameters", "tags"}
_KNOWN_KEYS |= {"unique", "valid", "solved", "published"}
_ROW = re.compile(r"(?!#\s*[0-9]+$)[-.#xo0-9\s]+")
_WIDTH = re.compile(r"^(?:[A-Za-z][-A-Za-z_: ]*+\s*+)?[0-9]+ ?[\sx×]\s*([0-9]{1,6})(?:\s+\S+)?$")
_REMARK = re.compile(r"\s#\s*+(?=[^\W\d_]{2}|\w+ [^\W\d_]{3}).*")
_TITLE = re.compile(r"(?!(?i:solutions?|answers?|rules?|variant)\b)(?!.*\S{21})[^\W\d_]{3}.{0,80}")
_COMMENTS = re.compile(r"(?:\s*+#.*+)*+\s*+")
_FIELD = re.compile(r'"(family|genre|game|puzzle|text|url|link|id)"\s*:\s*"([^"\\]*)')


def claims(genre: Genre, line: str) -> bool:
    """Whether a line is surely one whole puzzle of the genre."""
    if LINE_BREAK in line:
        return bool(heading(genre).match(line))
    word = line.split(maxsplit=1)[0] if line.strip() else ""
    return any(each and each.takes(word) for each in (genre.link, genre.game_id))


def recognises(genre: Genre, head: str) -> bool:
    """Whether a text starts with a puzzle of the genre, or with JSON that holds one."""
    head = plain(_COMMENTS.sub("", head, 1))
    first = LINE_END.split(head, 1)[0].strip()
    if not head.startswith(("{", "[")):
        return bool(heading(genre).match(first)) or claims(genre, first)
    head = first if first.endswith("}") else head  # JSON Lines
    fields = dict(found := _FIELD.findall(head))
    if head[0] == "[" or len(fields) < len(found):  # several records, perhaps of several families
        texts = [text for key, text in found if key in ("puzzle", "url", "link")]
        return bool(texts) and head[0] == "[" and all(claims(genre, text) for text in texts)
    if name := fields.get("family") or fields.get("genre"):
        return bool(heading(genre).fullmatch(name))
    if "game" in fields:
        return bool(genre.game_id and genre.game_id.game == fields["game"])
    return any(recognises(genre, text) for text in fields.values() if text[:1].isalnum())


def read(genre: Genre, text: str, origin: str) -> list[Entry]:
    """A faulty puzzle is an Entry with an error, and reading carries on after it."""
    if (records := _json_document(text)) is not None:
        entries = [read_record(genre, each, f"{origin}:{n}") for n, each in enumerate(records, 1)]
    else:
        entries = list(_entries(genre, text, origin))
    return with_variant_warnings(text, origin, entries)


def _json_document(text: str) -> list[Any] | None:
    """The records of a JSON text, unless it has one on each line."""
    start = text.lstrip()
    if not start.startswith(("{", "[")) or re.match(r"\{.*\}\s*?(?:[\r\n]|$)", start):
        return None
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        return [ValueError(f"it is not valid JSON: {error}")]
    return data if isinstance(data, list) else [data]


def _entries(genre: Genre, text: str, origin: str) -> Iterator[Entry]:
    written = ["", *(plain(line).strip() for line in LINE_END.split(text))]
    kept, header = dict(_without_comments(written)), heading(genre)
    for number, line in [*kept.items()]:
        # Words between an empty line and a heading are that puzzle's title, as a comment would be.
        is_title = number - 1 not in kept and _TITLE.fullmatch(line) and not _is_whole(line)
        if is_title and header.match(kept.get(number + 1, "")) and not header.match(line):
            del kept[number]
        elif header.fullmatch(line) and _is_whole(kept.get(number + 1, "-")):
            del kept[number]  # it only heads links or game IDs
            written[number] = ""
    lines = deque(Line(*each) for each in kept.items())

    def starts_puzzle(line: Line) -> bool:
        is_apart = line.number - 1 not in kept
        return bool(
            _is_whole(line.text)
            or heading(genre).match(line.text)
            or (is_apart and SIZE.fullmatch(line.text))
        )

    def is_surplus(line: Line, puzzle: PencilPuzzle) -> bool:
        """Whether a line straight after a puzzle could be a further row of it."""
        is_size = SIZE.fullmatch(line.text) and len(line.text.split()) != puzzle.grid.width
        return bool(written[line.number - 1]) and not (is_size or starts_puzzle(line))

    def take(source: str, name: str) -> Entry:
        if _is_whole(lines[0].text):
            entry = _read_line(genre, lines.popleft(), source, name)
            if not isinstance(puzzle := entry.puzzle, genre):
                return entry
            rules = take_rules(lines)
            key = take_solution(puzzle, lines) if has_solution(lines) else None
            rules += take_rules(lines)
        else:
            puzzle = take_puzzle(genre, lines)
            entry = Entry(source=source, puzzle=puzzle, name=name)
            key, rules = take_solution(puzzle, lines), take_rules(lines)
            if lines and is_surplus(lines[0], puzzle):
                raise ValueError(f"line {lines[0].number} is one too many for a {puzzle.grid} grid")
        if rules:
            puzzle = puzzle.with_unknown(rules)
        keys = entry.known_solutions + (() if key is None else (key,))
        return replace(entry, puzzle=puzzle, known_solutions=keys)

    while lines:
        start = lines[0].number
        above = "" if start - 1 in kept else written[start - 1]
        name = above.removeprefix("#").strip()
        entry = _guarded(partial(take, f"{origin}:{start}", name), f"{origin}:{start}", name)
        if entry.error:
            # It may have taken lines of the next puzzle, or left some of its own.
            last = lines[0].number if lines else len(written)
            lines.extendleft(Line(n, kept[n]) for n in range(last - 1, start, -1) if n in kept)
            while lines and not _is_whole(written[start]) and not starts_puzzle(lines[0]):
                lines.popleft()
            end = lines[0].number if lines else len(written)
            text = "\n".join(written[start:end]).strip()
            entry = Entry(source=entry.source, name=entry.name, error=entry.error, text=text)
        yield entry


def _without_comments(written: list[str]) -> Iterator[tuple[int, str]]:
    """The lines that state something, and their numbers. In a grid, `#` is a black cell."""
    widths, in_block = set[int](), False
    for number, line in enumerate(written):
        entries = len(line.split()) if len(line.split()) > 1 else len(line)
        is_row = in_block and entries in widths and bool(_ROW.fullmatch(line))
        if re.fullmatch(r"(?i)#\s*(?:solution|answer):?", line):
            line = "solution"
        if in_block := is_row or line[:1] not in ("", "#"):
            yield number, (text := line if _is_whole(line) else _REMARK.sub("", line))
            widths.update(map(int, _WIDTH.findall(text)))


def _is_whole(line: str) -> bool:
    """Whether it is in a form that has a whole puzzle on one line."""
    word = line.split()[0]
    return line[0] == "{" or LINE_BREAK in line or "://" in word or _is_address(word)


def _is_address(word: str) -> bool:
    return bool(match_link(word) or match_id(word))


def _read_line(genre: Genre, line: Line, source: str, name: str) -> Entry:
    if line.text[0] == "{":
        try:
            return read_record(genre, json.loads(line.text), source)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is not valid JSON: {error}") from None
    word, *remark = line.text.split(maxsplit=1)
    if "://" in word or _is_address(word):
        if match_id(word) and remark and remark[0][0] != "#":
            raise ValueError("only a comment, with #, may follow a game ID")
        if remark and remark[0][0] != "#" and any(map(match_link, remark[0].split())):
            raise ValueError("it has several links; put each on a line of its own")
        name = "".join(remark).lstrip("# ") or name
        return Entry(source=source, puzzle=read_address(genre, word), name=name)
    text, _, remark = line.text.partition(" # ")
    name = remark or name
    rows = enumerate(map(str.strip, text.split(LINE_BREAK)), 1)
    lines = deque(Line(number, row) for number, row in rows if row)
    puzzle = take_puzzle(genre, lines)
    key = take_solution(puzzle, lines)
    if lines:
        raise ValueError(f"it has too many rows for a {puzzle.grid} grid")
    keys = () if key is None else (key,)
    return Entry(source=source, puzzle=puzzle, name=name, known_solutions=keys)


def read_address(genre: Genre, text: str) -> PencilPuzzle:
    """The puzzle of a link or a game ID. Raises ValueError."""
    if genre.link and genre.link.takes(text):
        reading = genre.link.read(text, genre.layers, genre.check_size)
    elif genre.game_id and match_id(text):
        reading = genre.game_id.read(text, genre.layers, genre.check_size)
    elif link := match_link(text):
        raise ValueError(f"the link's genre is {link['genre'][:30]}, not {genre.family}")
    else:
        raise ValueError(f"it is not a link or a game ID of {genre.title}")
    return genre(reading.grid, reading.unknown_rules, **reading.values)


def read_record(genre: Genre, record: Any, source: str) -> Entry:
    """A JSON object: the puzzle in any form, and perhaps its name and solution."""
    name = str(record.get("name") or "") if isinstance(record, dict) else ""
    return _guarded(partial(_record, genre, record, source, name), source, name)


def _record(genre: Genre, record: Any, source: str, name: str) -> Entry:
    if isinstance(record, ValueError):
        raise record
    given: dict[str, Any] = record if isinstance(record, dict) else {"puzzle": record}
    fields = {key.lower(): value for key, value in given.items()}
    stated = fields.get("family") or fields.get("genre") or genre.family
    if not heading(genre).fullmatch(str(stated)):
        raise ValueError(f"its family is {str(stated)[:30]}, not {genre.family}")
    if fields.get("format") == "puzzlebench" and fields.get("version", 1) != 1:
        raise ValueError(f"it is of version {fields['version']}, and needs a newer puzzlebench")
    texts = {key: fields[key].strip() for key in _PUZZLE_KEYS if isinstance(fields.get(key), str)}
    # An `id` may be only a name, and a `url` only where the puzzle comes from.
    texts = {k: t for k, t in texts.items() if k in _PUZZLE_KEYS[:3] or _is_address(t)}
    entries = [each for text in texts.values() for each in _entries(genre, text, "")]
    if not entries or len(entries) != len(texts):
        raise ValueError(f"it must have one puzzle, under a key such as {_PUZZLE_KEYS[0]!r}")
    puzzles = [entry.puzzle for entry in entries if isinstance(entry.puzzle, genre)]
    if errors := [entry.error for entry in entries if entry.error]:
        raise ValueError(errors[0])
    if len(set(puzzles)) > 1:
        raise ValueError(f"its {' and its '.join(texts)} are different puzzles")
    puzzle, keys = puzzles[0], entries[0].known_solutions
    if solution := fields.get("solution") or fields.get("answer") or fields.get("answer_key"):
        if not isinstance(solution, str):
            raise ValueError("its solution must be a text")
        keys = (read_solution(puzzle, solution),)
    if others := [key for key in _RULE_KEYS if fields.get(key)]:
        puzzle = puzzle.with_unknown([f"its {others[0]}"])
    warning = str(fields.get("warning") or "")
    entry = Entry(source=source, puzzle=puzzle, name=name, known_solutions=keys, warning=warning)
    for key, value in fields.items():
        if value and key not in _KNOWN_KEYS and _may_state_rule(genre, key, value):
            entry = warned(entry, f"{key[:40]!r} may state a further rule, and was not read")
    return entry


def _may_state_rule(genre: Genre, key: str, value: object) -> bool:
    if isinstance(value, bool | list | dict) or any(key == layer.name for layer in genre.layers):
        return True
    if key in (*_PUZZLE_KEYS, "name", "warning"):
        return False
    return str(value).lower() in ("true", "yes") or bool(VARIANT.search(f"{key} {value}"))


def _guarded(read: Callable[[], Entry], source: str, name: str) -> Entry:
    try:
        return read()
    except ValueError as error:
        return Entry(source=source, name=name, error=printable(str(error)))
