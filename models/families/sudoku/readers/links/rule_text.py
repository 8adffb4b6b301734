"""Rule text, which is never interpreted: it is harmless only if it merely names the rules read."""

from __future__ import annotations

import re

from .draft import Draft, is_blank

_FILLER = {
    *("normal", "standard", "classic", "regular", "usual", "default", "sudoku", "the", "and"),
    *("for", "rule", "rules", "apply", "applies", "line", "lines"),
}
_NAMES = {
    "killer": "cage",
    "irregular": "jigsaw",
    "thermo": "thermometer",
    "antiknight": "anti-knight",
    "antiking": "anti-king",
    "kropki": "difference",
}


def note_rule_text(draft: Draft, text: object) -> None:
    if is_blank(text):
        return
    kinds = draft.kinds()
    for sentence in re.split(r"(?<=[.!])\s|\n", str(text)):
        words = set(re.findall(r"\w[\w-]*|[^\w\s.,:!+*-]", sentence.lower())) - _FILLER
        if any(_NAMES.get(word, word) not in kinds for word in words):
            quoted = " ".join(sentence.split())
            draft.unread.append(f'rule text, from "{quoted:.60}{"..." * (len(quoted) > 60)}"')
            return
