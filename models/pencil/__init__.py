"""What the pencil-puzzle genres of `models/families/` share. It names no genre.

A genre subclasses a class of `kinds`. It declares its clues as `layers`, checks a solution with
the vocabulary of `checks`, states its Model with that of `constraints`, draws on a `sketch`, and
puts its formats together from `formats`. `models/families/nurikabe.py` is a good one to copy.

Other packages may use `family`, `grid`, `kinds`, `layers`, `puzzle`.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

# A link, a game ID, a record of one, or a `.non` file.
_SIGNS = re.compile(r'\?\S*(?:/|%2f)|[0-9][a-z]*[:#]\S|\.html#|"game"|\bwidth\b')


def genres_ruled_out(text: str) -> frozenset[str]:
    """The genres that surely have no puzzle in a text, and so need not be imported."""
    text = text.lower()
    is_named = any(name.partition("-")[0] in text for name in _bundled())
    return frozenset() if is_named or _SIGNS.search(text) else _bundled()


@cache
def _bundled() -> frozenset[str]:
    return frozenset(path.stem for path in Path(__file__).with_name("suites").iterdir())
