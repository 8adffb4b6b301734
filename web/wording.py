"""Rewords the command line's messages for the page."""

from __future__ import annotations

import re

_ADVICE = {
    r"[;,] (or )?try (a longer|a larger|another) --[a-z-]+": "",
    r"; `puzzlebench why` names them": "",
    r"; solve, count, verify and compare take it": "",
    r"which is done only for a file that you name.*": "which the page never does",
    r"\bsat ran out": "the search ran out",
    r"say --box none": "set Boxes to none",
    r"; --clock cpu ranks by CPU time": "",
    r"Add one with --solver": "Add one to the race",
    r"\b(Try|Use) (--runs|--clock|--permute)": r"\1 puzzlebench compare \2",
    r"say (which with )?--family\b": "choose the family",
    r"--family\b": "Family",
    r"--box\b": "Boxes",
    r"--symbols\b": "Symbols",
}


def for_the_page(message: str) -> str:
    """A message without the advice that only the command line can follow."""
    for pattern, instead in _ADVICE.items():
        message = re.sub(pattern, instead, message)
    return message
