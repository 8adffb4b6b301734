"""The Readers of plain text. The parsing itself is in `plain_text/`."""

from __future__ import annotations

import re

from ....core.entry import Entry, InputError
from ....core.reader import HEAD, Document, Reader, Stream
from ....formats.text import LINE_END, plain
from ..classic import LARGEST
from .links.detect import is_link
from .plain_text.marks import string_size
from .plain_text.reader import has_cells, read_text, whole_line
from .symbols import BLANKS, Options

# Printable ASCII without the quote, the delimiters and the tilde, which other formats use.
_TEXT = r"[ !#-+\--:<-{}]"
_COMMENTS = rf"(?:# *+{_TEXT}++[\r\n]|[\r\n])*+"
_BARE_LINES = rf"{_COMMENTS}(?:[0-9.]{{81}}(?:[ :]{_TEXT}*+)?(?:[\r\n]|\Z){_COMMENTS})++"
_BARE_GRID = rf"{_COMMENTS}((?:[-+|= \r\n]*+(?:[0-9.][ |]*+){{9}}(?:[\r\n]|\Z)){{9}})[-+|= \r\n]*+"


def _is_bare_9x9(document: Document) -> bool:
    """Whether it has only lines of 81 cells, or one grid with more blanks than other puzzles."""
    head = document.head.rpartition("\n")[0] if len(document.text) > HEAD else document.text
    if re.fullmatch(_BARE_LINES, head):
        return True
    grid = re.fullmatch(_BARE_GRID, document.text)
    return grid is not None and grid[1].count(".") + grid[1].count("0") >= 20


def _read(document: Document) -> list[Entry]:
    text, options = document.text, Options.of(document)
    if has_cells(text, options) and (found := list(read_text(text, document.origin, options))):
        return found
    error = f"{document.origin}: holds no puzzle; write one a line, or as a grid of rows"
    lines = [plain(line) for line in LINE_END.split(document.head) if line.strip()][:9]
    has_letters = any(re.fullmatch(r"(?=.*\..*\.)[A-Za-z. ]{9,}", line) for line in lines)
    if has_letters and not options.symbols:
        error += "; if its digits are letters, name them with --symbols"
    raise InputError(error)


def _stream(start: Document) -> Stream | None:
    from .streaming import text_stream  # a single puzzle does without it

    return text_stream(start)


def _is_typed(document: Document) -> bool:
    text, options = document.text, Options.of(document)
    if is_link(text):
        return True
    if "\n" in text.strip():
        return has_cells(text, options)
    line = whole_line(1, plain(text), options)
    if line.form != "cells" or line.symbolic:
        return True
    if line.width > LARGEST and string_size(line.cells, options.box):
        return True
    if line.before:  # in the name of a missing file, a long number is no grid
        return line.width > LARGEST or not re.search(r"/|\.[a-z]{2,}$", text)
    if line.width <= LARGEST and re.search(r"\.[a-z]{2,}$", "".join(line.cells)):
        return False
    marks = sum(cell.isdigit() or cell in BLANKS for cell in line.cells)
    return line.width >= 9 and marks > line.width / 3 and text.count("/", 0, line.width) == 0


BARE_9X9 = Reader(_is_bare_9x9, _read, stream=_stream)
PLAIN_TEXT = Reader(lambda document: True, _read, is_sure=False, stream=_stream, is_typed=_is_typed)
