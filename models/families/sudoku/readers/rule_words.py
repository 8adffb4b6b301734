"""Words that show a puzzle to have more rules than its grid states."""

from __future__ import annotations

import re

_RULE = re.compile(
    r"(?<![a-z])(?:cages?|killer|regions?|jigsaw|irregular|squiggly|variants?|diagonals?|diag"
    r"|constraints?|rules?|thermos?|thermometers?|arrows?|kropki|xv|windoku|hyper|disjoint"
    r"|anti.?(?:knight|king)|knights?|(?:non.?)?consecutive|odd.even|even.odd|parity|renban"
    r"|whispers?|palindromes?|sandwich|skyscrapers?|x.?sums?|quadruples?|clones?|samurai|argyle"
    r"|girandola|asterisk|futoshiki|inequalit(?:y|ies)|greater.than|sudoku.?x|x.?sudoku"
    r"|(?:hyper|killer|jigsaw|diagonal|chaos.?)sudoku|f-?puzzles|sudokupad|r[0-9]c[0-9][~_]|~r[0-9]c[0-9])(?![a-z])"
)


def words_of(key: str) -> list[str]:
    """Of `quizString`, `Puzzle ID` or `box_rows`, in lower case."""
    return re.findall(r"[^\W\d_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", key).lower())


def rule_in(text: str) -> str:
    """The first word that names a variant or its rules, if there is one."""
    found = len(text) > 1 and (_RULE.search(text.lower()) or _RULE.search(" ".join(words_of(text))))
    return found[0] if found else ""


def caution(what: str) -> str:
    return f"{what} may state a further rule; the verdict covers only the rules that were read"


def caution_about(*titles: str) -> str:
    return next((caution(repr(title[:60])) for title in titles if rule_in(title)), "")
