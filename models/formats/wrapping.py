"""Cleans users' text for display, measures its width, and breaks it into lines."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

_ANSI_STYLE = re.compile(r"\x1b\[[0-9;]*m")


def tidy(text: str) -> str:
    """The text on one line, without what XML or a font forbids. Joiners stay: scripts need them."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(
        "\ufffd" if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" else c
        for c in text
    )


@lru_cache(4096)
def width_of(text: str) -> int:
    """The columns that a text takes on a terminal."""
    if (text := _ANSI_STYLE.sub("", text)).isascii():
        return len(text)
    from rich.cells import cell_len  # slow to import

    return cell_len(text)


def pad(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def wrap(
    text: str, width: float, measure: Callable[[str], float], first: str = "", rest: str = ""
) -> list[str]:
    """Break at spaces, or inside a word too long for a line. `first` and `rest` are indents."""
    lines: list[str] = []
    for gap, word in re.findall(r"(\s*)(\S+)", text):
        if lines and measure(lines[-1] + gap + word) <= width:
            lines[-1] += gap + word
            continue
        lines.append(rest if lines else first)
        for piece in [word] if measure(lines[-1] + word) <= width else word:
            if lines[-1].strip() and measure(lines[-1] + piece) > width:
                lines.append(rest)
            lines[-1] += piece
    return lines
