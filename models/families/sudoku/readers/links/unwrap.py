"""Finds the puzzle in a link, or in a JSON record that wraps one or lists cages or regions."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from math import isqrt
from typing import Any
from urllib.parse import unquote, unquote_plus

from ..... import rules
from ...classic import LARGEST, resolve_box
from ...puzzle_json import parse_givens
from ...shape import Cell, grouped
from ..fields import rule_in, rule_warning
from .compact import read_arrow_killer, read_coded_killer, read_jigsaw
from .detect import (
    ARROW_KILLER,
    CODED_KILLER,
    GAME_ID,
    GRID_IN_LINK,
    LINK,
    MAX_CHARACTERS,
    constraint_lines,
    is_fpuzzles,
    is_solo,
    is_sudoku_maker,
    jigsaw_regions,
    wrapped_puzzle,
)
from .draft import Draft, Unsupported, as_list, is_blank, note_rule_text, number, title
from .fpuzzles import read_fpuzzles
from .iss.reader import read_iss
from .lzstring import decompress
from .solo import read_solo
from .sudoku_maker import read_sudoku_maker

_PACKED = re.compile(
    r"(?:[?&]load=|[?&]puzzle=(?=N4Ig)|(?:^|/|[?&]puzzleid=)fpuz(?:zles)?(?=N4Ig|[^?&#]{40})|^(?=N4Ig))([^?&#]*)"
)
REMEDY = "give the puzzle's long f-puzzles link (?load=...) or its f-puzzles JSON instead"
_GRID_KEYS = "givens", "puzzle", "grid"
_KNOWN = {
    *("n", "size", "box_rows", "box_cols", "cages", "regions", "solution"),
    *("name", "title", "id", "author", "url", "link", "source", "date", "difficulty", "rating"),
    *_GRID_KEYS,
}


def parse_link(text: str) -> Draft:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CHARACTERS:,} characters")
    text = text.strip()
    if ARROW_KILLER.match(text):
        return read_arrow_killer(text)
    if CODED_KILLER.match(text):
        return read_coded_killer(text)
    if jigsaw_regions(text):
        return read_jigsaw(text)
    if text.startswith((".", "#")):
        return _read_lines(text)
    if (game := re.search(r"/solo\.html#(.+)", text)) and is_solo(unquote(game[1])):
        text = unquote(game[1])
    if is_solo(text):
        return read_solo(text)
    if GAME_ID.match(text) or "greenend.org.uk" in text:
        if re.search(r"[0-9a-z](?:#|%23)[0-9]+$", text):
            raise ValueError("it is a random seed of Simon Tatham's collection; give the game ID")
        raise ValueError(
            "it is a game ID of Simon Tatham's collection, but of no game that it is sure to be; "
            "say which with --family"
        )
    if not LINK.match(text):
        raise ValueError("it is neither a link to a puzzle nor a constraint string")
    if packed := _PACKED.search(text):
        return _unpack(packed[1])
    if query := re.search(r"[?&]q=([^&#]*)", text):
        return read_iss(unquote_plus(query[1]))
    if re.search(r"(?:^|[/=])(?:scl|ctc|scf)[^?&#]{20}", text):
        raise ValueError(
            f"the link is in SudokuPad's own format, which has drawings but no rules; {REMEDY}"
        )
    if "penpa-edit" in text:
        raise ValueError(f"links of Penpa+ cannot be read; {REMEDY}")
    if "sudokumaker" in text:
        raise ValueError("the Sudoku Maker link has no puzzle (?puzzle=N4Ig...); copy all of it")
    if re.search(r"\?(?:\w+=\w+&)*sudoku(?:_edit|_play)?(?:/|%2[Ff])", text):
        from .puzz_link import read_puzz_link

        return read_puzz_link(text)
    if genre := re.search(r"(?:puzz\.link|pzv\.jp|pzplus|pzprxs)[^?]*\??([\w-]*)", text):
        raise ValueError(f"puzz.link's genre {genre[1]!r:.30} is not one that can be read")
    if re.search(GRID_IN_LINK, text):
        return _read_grid(text)
    if "sigh.github.io" in text:
        raise ValueError("the link has no constraint string (?q=...); copy it with the puzzle open")
    raise ValueError(
        f"a short link names a puzzle on a server and cannot be read offline; {REMEDY}"
    )


def _read_grid(link: str) -> Draft:
    """A link of any site, with 81 cells in it. Its other parts may name or hold further rules."""
    grids = list(dict.fromkeys(each.replace(".", "0") for each in re.findall(GRID_IN_LINK, link)))
    if any("0" in grid for grid in grids[1:]):
        raise ValueError("the link has several grids, and it is not clear which is the puzzle")
    draft = Draft(9, 9, box=(3, 3))
    draft.givens = {c: int(d) for c, d in zip(draft.cells(), grids[0], strict=True) if d != "0"}
    for solution in grids[1:]:
        draft.add_solution(solution)
    host, _, rest = re.sub(GRID_IN_LINK, "", link).split("//")[-1].partition("/")
    if rule := rule_in(unquote(rest)):
        draft.refuse(rule, "in the link")
    elif rule_in(host) or re.search(r"=[^&]{30}", rest):
        draft.remarks.append(rule_warning("the rest of the link"))
    return draft


def _read_lines(text: str) -> Draft:
    draft, lines = read_iss(text), constraint_lines(text)
    whole = [line for line in lines if line[0] == "." and (line[1:2] == "~" or "." in line[1:])]
    if len(whole) > 1 and ".End" not in lines:
        draft.remarks.append(
            f"its {len(lines)} lines were read as one puzzle; "
            "if they are several, give each a row of a CSV or JSON Lines file"
        )
    return draft


def _unpack(packed: str) -> Draft:
    # A link that was passed through another link is encoded twice.
    unpacked = decompress(unquote(unquote(packed)), MAX_CHARACTERS)
    try:
        data = json.loads(unpacked)
    except ValueError:
        raise ValueError("the link's data is not JSON; copy the whole link again") from None
    if is_sudoku_maker(data):
        return read_sudoku_maker(data)
    if not is_fpuzzles(data):
        raise ValueError(f"the link's data has no f-puzzles grid; {REMEDY}")
    return read_fpuzzles(data)


def name_of(data: Mapping[str, Any]) -> str:
    return title(data.get("name")) or title(data.get("title")) or title(data.get("id"))


def parse_record(data: Mapping[str, Any]) -> Draft:
    if is_fpuzzles(data):
        return read_fpuzzles(data)
    if is_sudoku_maker(data):
        return read_sudoku_maker(data)
    if (inner := wrapped_puzzle(data)) is None:
        draft = _read_plain(data)
    else:
        draft = parse_link(inner) if isinstance(inner, str) else read_fpuzzles(inner)
        for key in "cages", "regions":
            if not is_blank(data.get(key)):
                draft.refuse(key, "beside a whole puzzle")
        note_rule_text(draft, data.get("rules"))
    draft.add_solution(data.get("solution"))
    return draft


def _read_plain(data: Mapping[str, Any]) -> Draft:
    if is_fpuzzles({"grid": data.get("cells")}):
        raise ValueError(f"it is in SudokuPad's own format, with drawings but no rules; {REMEDY}")
    givens = parse_givens(next((data[key] for key in _GRID_KEYS if data.get(key)), None))
    regions = _region_labels(data.get("regions") or [])
    size = number(data.get("n") or data.get("size") or isqrt(len(givens or regions)))
    if not 1 <= size <= LARGEST:
        raise ValueError(f"it needs givens or a size, n, of up to {LARGEST}")
    for key, values in ("givens", givens), ("regions", regions):
        if values and len(values) != size**2:
            raise ValueError(f"{key} has {len(values)} cells, not {size**2}")
    draft = Draft(size, size)
    cells = draft.cells()
    draft.givens = {cell: given for cell, given in zip(cells, givens, strict=False) if given}
    if data.get("box_rows") or data.get("box_cols"):
        with draft.part("box_rows and box_cols"):
            box = number(data.get("box_rows")), number(data.get("box_cols"))
            draft.box = resolve_box(size, box)
    elif not regions:
        draft.box = resolve_box(size, "auto")
    if regions:
        groups = grouped(cells, regions)
        for region, group in groups.items():
            if len(group) != size:
                raise ValueError(f"region {region!r:.20} has {len(group)} cells, not {size}")
        draft.add("regions", [rules.Jigsaw(tuple(groups.values()))])
    for place, cage in enumerate(as_list(data.get("cages") or [], "cages"), 1):
        with draft.part("cage", f"cage {place}"):
            draft.add("cage", [_cage(draft, cage)])
    draft.refuse_others(data, _KNOWN)
    return draft


def _region_labels(written: object) -> list[object]:
    if isinstance(written, str):
        return list("".join(written.split()))
    rows = as_list(written, "regions")
    regions = [cell for row in rows for cell in (row if isinstance(row, list) else [row])]
    if any(type(region) not in (int, str) for region in regions):
        raise ValueError("regions must have a number or a letter for each cell")
    return regions


def _cage(draft: Draft, written: object) -> rules.Cage:
    if not isinstance(written, Mapping):
        raise ValueError(f"it must be an object with cells and a sum, not {written!r:.20}")
    if strays := set(written) - {"cells", "sum", "id"}:
        raise Unsupported(f"with {min(strays):.20}")
    cells = []
    for cell in as_list(written.get("cells"), "cells"):
        if isinstance(cell, str):
            cells.append(Cell.parse(cell))
        else:
            row, column = divmod(number(cell), draft.columns)
            cells.append(Cell(row + 1, column + 1))
    return rules.Cage(draft.inside(cells), number(written.get("sum") or 0) or None)
