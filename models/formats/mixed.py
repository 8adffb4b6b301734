"""Sorts the lines of a text that mixes families, or JSON lines with others, by their owners.

A line that a family claims is a section by itself, and so is a JSON line. A line that names a
family starts one. Every other section goes to the family that recognises it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..core.family import Family
from ..core.reader import HEAD
from ..core.registry import (
    all_families,
    default_family,
    families_to_ask,
    get_family,
    is_family_name,
)
from .text import LINE_END, plain

# One JSON, XML or pzprv3 document, whose lines mean nothing alone.
_MARKUP = re.compile(r'(?:\s*+#.*+)*+\s*+(?:<|pzprv3|\[\s*+[\[{"]|\{(?!.*\}[ \t]*+(?:[\r\n]|$)))')
_LONG_ENOUGH = re.compile(r"\S{8}|.{16}| / ")
_ROW = re.compile(r"[-+=|*_.0-9 ]*")
"""Unless the default family claims it, this is part of a grid: no other is imported for it."""
_FIRST_LINE = re.compile(r"(?:\s*+#.*+)*+\s*+(.{1,40})")
_VALUES = re.compile(r"[0-9.]+")
_GAME_ID = re.compile(r"[0-9]+(?:x[0-9]+)?(?:[a-z][\w.]*)?[:#]\S+(?:\s+#|\s*$)")
_SIZE_LINE = re.compile(r"(?m)^\s*[0-9]+[ \t]+[0-9]+(?:[ \t]+\S+)?[ \t]*$")
_LINK = re.compile(r"https?://\S+[?#]\S+")
_SEQUEL = re.compile(r"(?i)\s*+(?:(?:solution|answer)\b|(?:rules?|variant):)")
_MOST_LINES = 5000  # a longer list must stay quick
_HEADING = re.compile(r"([A-Za-z]{3,})(?:[ _-]([A-Za-z]+))?")


class Owner(NamedTuple):
    family: str
    is_json: bool = False


class _Section(NamedTuple):
    owner: Owner | None
    lines: range


def claimant(line: str) -> str | None:
    """The family of which this line is surely one whole puzzle."""
    if not _LONG_ENOUGH.search(line):
        return None
    if default_family().claims(line):  # the usual case, without the cost of the loop
        return default_family().name
    if _ROW.fullmatch(line):
        return None
    return next((family.name for family in all_families(line) if family.claims(line)), None)


def is_json_line(line: str) -> bool:
    return line.startswith("{") and line.endswith("}")


def by_owner(text: str, has_default: Callable[[str], bool]) -> dict[Owner, str]:
    """For each owner, the text with the others' lines emptied. Empty if no line shows an owner.

    `has_default` says whether a section that no family is sure of has a puzzle of the default one.
    """
    if _MARKUP.match(text):
        return {}
    written = LINE_END.split(text)
    lines = [plain(line).strip() for line in written]
    sections = list(_sections(lines))
    if len(sections) == 1 and not sections[0].owner:
        return {}

    def text_of(section: _Section) -> str:
        return "\n".join(written[section.lines.start : section.lines.stop])

    unsure = {
        n: text_of(each)
        for n, each in enumerate(sections)
        if not each.owner and not all(_is_remark(lines[line]) for line in each.lines)
    }
    owners = [_recognise(unsure[n]) if n in unsure else x.owner for n, x in enumerate(sections)]
    default = Owner(default_family().name)
    if set(owners) - {default, None}:
        for n, part in unsure.items():
            # A grid that names no family is not to be taken for one of its neighbours'.
            is_default = not owners[n] and (_SIZE_LINE.search(part) or has_default(part))
            owners[n] = default if is_default else owners[n]
        for n, part in unsure.items():  # a puzzle's key or further rule stays with it
            if n and owners[n - 1] not in (default, None) and _SEQUEL.match(part):
                owners[n] = owners[n - 1]
    known = [owner for owner in owners if owner]
    if len(set(known)) < 2:
        return dict.fromkeys(known[:1], text)
    # The comments at the top are about the whole text.
    top = next(n for n, line in enumerate(lines) if not _is_remark(line))
    top -= bool(top and lines[top - 1] and _named_by(lines[top]))  # but for one puzzle's title
    shares = {owner: written[:top] + [""] * (len(lines) - top) for owner in dict.fromkeys(known)}
    following = known[-1]
    for owner, section in zip(reversed(owners), reversed(sections), strict=True):
        following = owner or following  # a title or a damaged line goes with what follows it
        span = slice(section.lines.start, section.lines.stop)
        shares[following][span] = written[span]
    return {owner: "\n".join(share) for owner, share in shares.items()}


def _is_remark(line: str) -> bool:
    return not line or line[0] == "#"


def _sections(lines: list[str]) -> Iterator[_Section]:
    start = 0
    for (owner, _), run in groupby(_labels(lines)):
        end = start + sum(1 for _ in run)
        yield _Section(owner, range(start, end))
        start = end


def _labels(lines: list[str]) -> Iterator[tuple[Owner | None, int]]:
    """Each line's owner, if it shows one, and the number of headings so far."""
    default, headings, in_grid, under_name = default_family().name, 0, False, False
    forms: dict[str, Owner] = {}
    grids = _default_grids(lines)
    for n, (before, line, after) in enumerate(
        zip(["", *lines], lines, [*lines[1:], ""], strict=False)
    ):
        owner = None
        if headings and line and not before and _returns_to_default(lines, n):
            headings += 1
        if not line:
            in_grid = under_name = False
        elif is_json_line(line):
            if (form := _VALUES.sub("", line)) not in forms:  # a long list has few forms
                forms[form] = Owner((_recognise(line) or Owner(default)).family, is_json=True)
            owner = forms[form]
        elif line[0] != "#" and (family := claimant(line)):
            # Under a heading, a short run of digits and dots is a row of that family's grid.
            is_row = in_grid and family == default and len(line) < 81 and ":" not in line
            owner, under_name = None if is_row else Owner(family), False
        elif _LINK.fullmatch(line) or _GAME_ID.match(line):
            # Unclaimed, so its neighbours' family must not take it for a title, or for its own.
            owner = None if under_name else Owner(default)
        elif _named_by(after if line[0] == "#" else line):  # a comment above a heading is its title
            headings, in_grid = headings + (line[0] == "#" or before[:1] != "#"), True
            under_name = not re.search("[0-9]", line) and bool(_GAME_ID.match(after))
        elif not before and line[0].isalpha() and _named_by(after):
            headings += 1  # so is a line of words, which then goes with what follows it
        elif n in grids and not headings:
            owner = Owner(default)
        yield owner, headings


def _default_grids(lines: list[str]) -> set[int]:
    """The lines of each paragraph that the default family is sure of, unless it is sure of all."""
    if len(lines) > _MOST_LINES:
        return set()
    runs = groupby(range(len(lines)), lambda n: bool(lines[n]))
    paragraphs = [list(run) for is_filled, run in runs if is_filled]
    # Under a line that gives a size, a paragraph may be one layer of another family's puzzle.
    starts = ([bool(_SIZE_LINE.match(lines[n])) for n in each[:2]] for each in paragraphs)
    if any(start in ([True], [True, False]) for start in starts):
        return set()
    sure = [
        each
        for each in paragraphs
        if len(each) < 20 and default_family().recognises("\n".join(lines[n] for n in each))
    ]
    return {n for each in sure for n in each} if len(sure) < len(paragraphs) else set()


def _returns_to_default(lines: list[str], start: int) -> bool:
    """Whether the default family's name or grid starts here, and not the grid of a heading."""
    family = default_family()
    if lines[start].lower().startswith(family.name):
        return True
    is_after_heading = len(lines[start - 2].split()) <= 4 and any(
        map(_named_by, lines[max(start - 4, 0) : start])
    )
    title = lines[start]
    start += title[0].isalpha() and not (_SEQUEL.match(title) or _named_by(title))
    return not is_after_heading and family.recognises("\n".join(lines[start : start + 20]))


def _named_by(line: str) -> str | None:
    """The family whose name a line starts with."""
    if not (words := _HEADING.match(line)):
        return None
    names = {words[1].lower(), f"{words[1]}-{words[2]}".lower()} - {default_family().name}
    return next(filter(is_family_name, names), None)


def families_for(head: str) -> Iterator[Family]:
    """Every family, but first the one that the text names, lest another take it by its looks."""
    if (start := _FIRST_LINE.match(head)) and (name := _named_by(start[1])):
        yield get_family(name)
    yield from families_to_ask(head)


def _recognise(text: str) -> Owner | None:
    head = text[:HEAD].lstrip("\n")
    return next((Owner(each.name) for each in families_for(head) if each.recognises(head)), None)
