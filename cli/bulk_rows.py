"""Lines of output for many puzzles at once. A column is an array of byte strings."""

from __future__ import annotations

import json
from json.encoder import encode_basestring_ascii
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ..workshop.bulk.long_lists import Rows

Column = NDArray[np.bytes_]
_CHARACTERS = bytes.maketrans(bytes(range(10)), b".123456789")


def grids(digits: NDArray[np.uint8]) -> Column:
    return np.frombuffer(digits.tobytes().translate(_CHARACTERS), "S81")


def numbers(values: NDArray[np.int64]) -> Column:
    """A column of whole numbers from 1 up."""
    width = len(str(values.max()))
    leading = values[:, None] // 10 ** np.arange(width - 1, -1, -1)
    return np.where(leading, leading % 10 + ord("0"), 0).astype(np.uint8).view(f"S{width}")[:, 0]


def either(test: NDArray[np.bool_], then: str, otherwise: str) -> Column:
    return np.where(test, then.encode(), otherwise.encode())


def join(*pieces: str | Column) -> str:
    """A line for each row, with no final newline. Zero bytes are padding."""
    columns = [np.array(p.encode()) if isinstance(p, str) else p for p in (*pieces, "\n")]
    table = np.rec.fromarrays(np.broadcast_arrays(*columns))
    return table.tobytes().replace(b"\0", b"")[:-1].decode()


def solutions(rows: Rows) -> list[str | Column]:
    return ['"', grids(rows.solutions), '"']


def _names(rows: Rows) -> str | list[Column]:
    names = rows.names.tolist()
    return [np.array(list(map(encode_basestring_ascii, names)), np.bytes_)] if any(names) else ""


def json_lines(rows: Rows, values: dict[str, Any]) -> str:
    """The lines that `Output.print_json` would write. A list value is pieces of JSON to join."""
    source = [json.dumps(f"{rows.origin}:")[:-1], numbers(rows.lines), '"']
    head = {"source": source, "name": _names(rows), "puzzle": ['"', grids(rows.puzzles), '"']}
    tail = {"stop": [either(rows.complete, '"complete"', '"limit"')], "message": ""}
    pieces: list[str | Column] = []
    for key, value in (head | values | tail).items():
        pieces.append(f'{", " if pieces else "{"}"{key}": ')
        pieces += value if isinstance(value, list) else [json.dumps(value)]
    return join(*pieces, "}")
