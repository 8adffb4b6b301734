"""Sudoku: classic grids, variants and pencil marks, with their readers, writers and drawing.

Other packages may use `built_in`, `classic`, `drawing`, `puzzle_json`, `readers`, `rule`,
`shape`, `writers`.
"""

from __future__ import annotations

import re
from math import isqrt
from typing import Any

from ...core.entry import Entry
from ...core.family import Family, FamilyOption, suites_beside
from ...core.reader import Document
from ...formats.readers import read_document
from . import readers
from .base import BaseSudoku
from .classic import BoxChoice, Sudoku
from .pencil_marks import PencilMarks
from .puzzle_json import features, restore
from .random_clues import random_clues
from .readers.links.detect import is_solo
from .readers.symbols import parse_symbols
from .variant import Variant

__all__ = ["FAMILY", "BaseSudoku", "BoxChoice", "PencilMarks", "Sudoku", "Variant"]

# A 9×9 grid on one line; or in rows, with dots for blanks.
_CLASSIC = re.compile(
    r"(?:\s*+#.*+)*+\s*+(?:[0-9.]{81}(?![^\s:,;])|(?=[^.]{0,80}\.)"
    r"(?:[-+|= \r\n]*+(?:[0-9.][ |]*+){9}(?:[\r\n]|$)){9})"
)
_ONE_LINE = re.compile(
    r"(?:[0-9.]{81}|[0-9._*-]{81}|[0-9.]{64}|[0-9.]{36}|[0-9.]{16}|[0-9A-P.]{100,}+)(?![^\s:,;|])"
)
_NAMED = re.compile(r"[\w-]{1,40}[ ,;\t](?=[1-9]*+[.0])(?=[01.]*+[2-9])[0-9.]{81}(?![^\s,;])")


def _claims(line: str) -> bool:
    if _ONE_LINE.match(line) or _NAMED.match(line) or is_solo(line):
        return True
    if len(line) < 161 or not re.fullmatch("[0-9 ]+", line):
        return False
    size = isqrt(len(numbers := line.split()))
    return size * size == len(numbers) and numbers.count("0") >= size


def _read(text: str, origin: str, **options: Any) -> list[Entry]:
    return read_document(Document(origin, text, options | {"family": Sudoku.family}))


def _parse_box(text: str) -> BoxChoice:
    if text.lower() in ("none", "auto"):
        return None if text.lower() == "none" else "auto"
    if match := re.fullmatch(r"([1-9][0-9]?)[xX×]([1-9][0-9]?)", text):
        return int(match[1]), int(match[2])
    raise ValueError(f"{text!r} is neither ROWSxCOLUMNS, as in 2x3, nor none")


def _check_box(box: object) -> None:
    if not (box is None or (isinstance(box, tuple) and len(box) == 2)):
        raise ValueError(f'box must be (rows, columns), None or "auto", not {box!r}')


def _check_symbols(symbols: object) -> None:
    if not isinstance(symbols, str):
        raise ValueError(f'symbols must be a text such as "0-F", not {symbols!r}')
    parse_symbols(symbols)


_LEVELS = "easy", "hard", "adversarial", "multiple", "unsolvable"

FAMILY = Family(
    name="sudoku",
    title="Sudoku",
    noun="a Sudoku",
    kinds={Variant.family: "Sudoku", PencilMarks.family: "Sudoku"},
    recognises=lambda head: bool(_CLASSIC.match(head)),
    claims=_claims,
    read=_read,
    readers=readers.readers,
    restore=restore,
    features=features,
    random=random_clues,
    options=[
        FamilyOption(
            "box",
            "rows and columns of a box, or none for Latin squares (default: as square as can be)",
            _parse_box,
            metavar="RxC|none",
            check=_check_box,
            default="auto",
            in_suites="drops counts",
        ),
        FamilyOption(
            "symbols",
            "what stands for the digits, in order, as 0-F or A-P (default: as the file shows)",
            str,
            metavar="DIGITS",
            check=_check_symbols,
            in_suites="ignored",
        ),
    ],
    suites=suites_beside(__file__, *_LEVELS, "4x4", "6x6", "8x8", "12x12", "16x16"),
    sample=(*_LEVELS, "4x4", "16x16"),
)
