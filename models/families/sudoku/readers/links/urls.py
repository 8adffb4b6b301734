"""Finding the puzzle in a link."""

from __future__ import annotations

import json
import re
from urllib.parse import unquote, unquote_plus

from .....formats.lzstring import decompress
from .detect import LINK, MOST_CHARACTERS, constraint_lines, is_fpuzzles
from .draft import Draft
from .fpuzzles import read_fpuzzles
from .iss import read_iss

_PACKED = re.compile(
    r"(?:[?&]load=|(?:^|/|[?&]puzzleid=)fpuz(?:zles)?(?=N4Ig|[^?&#]{40})|^(?=N4Ig))([^?&#]*)"
)
CURE = "give the puzzle's long f-puzzles link (?load=...) or its f-puzzles JSON instead"


def read_text(text: str) -> Draft:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it has more than {MOST_CHARACTERS:,} characters")
    text = text.strip()
    if text.startswith((".", "#")):
        return _read_lines(text)
    if not LINK.match(text):
        raise ValueError("it is neither a link to a puzzle nor a constraint string")
    if packed := _PACKED.search(text):
        return _unpack(packed[1])
    if query := re.search(r"[?&]q=([^&#]*)", text):
        return read_iss(unquote_plus(query[1]))
    if re.search(r"(?:^|[/=])(?:scl|ctc|scf)[^?&#]{20}", text):
        raise ValueError(
            f"the link is in SudokuPad's own format, which has drawings but no rules; {CURE}"
        )
    if re.search("penpa-edit|sudokumaker", text):
        raise ValueError(f"links of Penpa+ and Sudoku Maker cannot be read; {CURE}")
    if "sigh.github.io" in text:
        raise ValueError("the link has no constraint string (?q=...); copy it with the puzzle open")
    raise ValueError(f"a short link names a puzzle on a server and cannot be read offline; {CURE}")


def _read_lines(text: str) -> Draft:
    draft, lines = read_iss(text), constraint_lines(text)
    whole = [line for line in lines if line[0] == "." and (line[1:2] == "~" or "." in line[1:])]
    if len(whole) > 1:
        draft.remarks.append(
            f"its {len(lines)} lines were read as one puzzle; "
            "if they are several, give each a row of a CSV or JSON Lines file"
        )
    return draft


def _unpack(packed: str) -> Draft:
    # A link that was passed through another link is encoded twice.
    unpacked = decompress(unquote(unquote(packed)), MOST_CHARACTERS)
    try:
        data = json.loads(unpacked)
    except ValueError:
        raise ValueError("the link's data is not JSON; copy the whole link again") from None
    if not is_fpuzzles(data):
        raise ValueError(f"the link's data has no f-puzzles grid; {CURE}")
    return read_fpuzzles(data)
