"""Classifies the labelled values beside a puzzle, and finds words that name a variant rule."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from ....formats.text import plain

_RULE = re.compile(
    r"(?<![a-z])(?:cages?|killer|regions?|jigsaw|irregular|squiggly|variants?|diagonals?|diag"
    r"|constraints?|rules?|thermos?|thermometers?|arrows?|kropki|xv|windoku|hyper|disjoint"
    r"|anti.?(?:knight|king)|knights?|(?:non.?)?consecutive|odd.even|even.odd|parity|renban"
    r"|whispers?|palindromes?|sandwich|skyscrapers?|x.?sums?|quadruples?|clones?|samurai|argyle"
    r"|miracle|king.?s.?move|cent(?:er|re).?dot|magic.square|entropic|between.lines?|ratio.dots?"
    r"|nabner|zippers?|lockout|modular|fortress|toroidal|nrc|anti.?queen|(?:offset|colou?r).?sudoku"
    r"|[a-p]{36,}"  # a jigsaw's regions, as a letter for each cell
    r"|girandola|asterisk|futoshiki|inequalit(?:y|ies)|greater.than|sudoku.?x|x.?sudoku"
    r"|(?:hyper|killer|jigsaw|diagonal|chaos.?)sudoku|f-?puzzles|sudokupad|r[0-9]c[0-9][~_]|~r[0-9]c[0-9])(?![a-z])"
)


class Role(Enum):
    PUZZLE = auto()
    SOLUTION = auto()
    NAME = auto()
    SHAPE = auto()
    RULE = auto()
    KIND = auto()
    """It may name a variant, or only a level."""
    ABOUT = auto()
    """As OTHER, but it is used as the name if there is no better one."""
    OTHER = auto()


class Field(NamedTuple):
    label: str
    role: Role
    value: Any


_SOLUTION = re.compile(
    r"sol(?:ution|ved|n|uci[oó]n|uzione)?s?|answers?|l(?:ö|oe)sung(?:en)?|result"
)
_NAME = {"name", "id", "title", "no", "nr", "num", "number", "#", "label", "uid", "uuid", "titel"}
_PUZZLE = {
    *("puzzle", "puzzles", "quiz", "quizzes", "grid", "grids", "givens", "question", "board"),
    *("sudoku", "sudokus", "clues", "mission", "data", "problem", "table", "rows", "cells"),
    *("unsolved", "initial", "start", "task", "value", "rätsel", "grille", "link", "matrix"),
}
_SHAPE = re.compile(r"box(?:es)?(?: (?:size|shape|rows|cols|columns|height|width))?|n|size")
_KINDS = {"type", "kind", "mode", "style", "family", "genre", "variation", "variety"}
_COUNTS = {"count", "origin", "num", "number", "time", "unique", "steps", "n"}
_EMPTY = {"", "0", "false", "no", "n", "none", "null", "-", "n/a", "[]", "{}", "off"}
_PLAIN = {"classic", "standard", "normal", "regular", "plain", "vanilla", "default", "sudoku", "x"}
_LEVELS = {"very", "easy", "medium", "hard", "expert", "evil", "diabolical", "simple", "rows"}
_FLAGS = {"unique", "valid", "solved", "complete", "minimal", "symmetric", "solvable", "published"}
_CELL = re.compile(r"(?i)r[0-9]+c[0-9]+")


@lru_cache(1024)
def role_of(label: str) -> Role:
    """The role that a label suggests. The caller confirms which value is the puzzle."""
    words = words_of(plain(label))
    if _SHAPE.fullmatch(" ".join(words)):
        return Role.SHAPE
    if any(map(_SOLUTION.fullmatch, words)) or words == ["key"]:
        return Role.OTHER if _COUNTS.intersection(words) else Role.SOLUTION
    if rule_in(label) or {"boxes", "blocks", "areas", "groups", "sums"}.intersection(words):
        return Role.RULE
    if _KINDS.intersection(words):
        return Role.KIND
    if words and words[-1] in _NAME and _PUZZLE.union(_NAME, ["game"]).issuperset(words):
        return Role.NAME
    return Role.PUZZLE if _PUZZLE.intersection(words) else Role.OTHER


def is_empty(value: Any) -> bool:
    return not value or (isinstance(value, str) and value.strip().lower() in _EMPTY)


def stated_rule(label: str, role: Role, value: Any) -> str:
    """The name of the rule that a field states, if it does."""
    if role not in (Role.RULE, Role.KIND):
        return ""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = ", ".join(value)
    if isinstance(value, str):
        words = words_of(value)
        is_size = bool(re.search("[0-9] ?x ?[0-9]", value))
        if words and _PLAIN.issuperset(words) and ("x" not in words or is_size):
            return ""
        if role is Role.KIND and not (rule_in(value) or "x" in words):
            return ""
        return f"{label} {value[:40]}" if words else label
    return label if role is Role.RULE else ""


def may_state_rule(label: str, role: Role, value: Any) -> bool:
    """Whether a field that states no rule that we can name may yet state one."""
    if isinstance(value, list | dict):
        items = value.items() if isinstance(value, dict) else ((label, each) for each in value)
        return any(
            not is_empty(each)
            and (
                isinstance(each, list | dict)
                or (isinstance(value, list) and not isinstance(each, str))
                or role_of(key) is Role.RULE
                or may_state_rule(key, role_of(key), each)
            )
            for key, each in items
        )
    if value is True or (isinstance(value, str) and value.lower() in ("true", "yes")):
        return role is not Role.SOLUTION and not _FLAGS.intersection(words_of(label))
    if role in (Role.KIND, Role.RULE):
        words = words_of(str(value))
        return not words or not (_PLAIN | _LEVELS).issuperset(words)
    if not isinstance(value, str):
        return False
    return bool(rule_in(value) or _CELL.search(value) or re.search("[0-9.]{36}", value))


def words_of(key: str) -> list[str]:
    """The words of `quizString`, `Puzzle ID` or `box_rows`, in lower case."""
    return re.findall(r"[^\W\d_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", key).lower())


def rule_in(text: str) -> str:
    """The first word that names a variant or its rules, if there is one."""
    found = len(text) > 1 and (_RULE.search(text.lower()) or _RULE.search(" ".join(words_of(text))))
    return found[0] if found else ""


def rule_warning(what: str) -> str:
    return f"{what} may state a further rule; the verdict covers only the rules that were read"


def warn_of_rules(*titles: str) -> str:
    return next((rule_warning(repr(title[:60])) for title in titles if rule_in(title)), "")
