"""Users' words, made fit to set, and broken into lines."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable

Measure = Callable[[str], float]


def tidy(text: str) -> str:
    """On one line, and with nothing that XML or a font forbids. Joiners stay: scripts need them."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(
        "\ufffd" if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" else c
        for c in text
    )


def wrap(text: str, width: float, measure: Measure) -> list[str]:
    """At spaces; or anywhere within a word that is longer than a line."""
    lines: list[str] = []
    for word in text.split():
        if lines and measure(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        elif measure(word) <= width:
            lines.append(word)
        else:
            lines.append("")
            for letter in word:
                if lines[-1] and measure(lines[-1] + letter) > width:
                    lines.append("")
                lines[-1] += letter
    return lines
