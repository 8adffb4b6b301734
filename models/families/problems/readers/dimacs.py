"""DIMACS CNF, and WCNF for MaxSAT. A file with any fault is invalid, never a smaller formula."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ....core.entry import Entry
from ....core.reader import Document
from ....core.wording import plural
from ....formats.text import LINE_END, plain
from ..base import MOST_VARIABLES, Problem
from ..cnf import Cnf
from ..expressions import Expression
from ..stated import StatedProblem, Variable

_NUMBERS = re.compile(r"[-+0-9 \t]*")
_COMMENT = re.compile(r"[c#]", re.IGNORECASE)
_NOT_CLAUSES = {"x": "an XOR clause", "k": "a cardinality constraint"}
_NOT_CLAUSES |= dict.fromkeys("ae", "a quantifier")
_HARD = -1


@dataclass
class _Draft:
    """One formula. With weights, each clause starts with its own."""

    has_weights: bool
    line: int = 0
    variables: int | None = None
    promised: int | None = None
    top: int | None = None
    shown: list[int] | None = None
    clauses: list[tuple[int, ...]] = field(default_factory=list[tuple[int, ...]])
    open: list[int] = field(default_factory=list[int])
    is_closed: bool = False
    error: str = ""
    warning: str = ""

    def note(self, words: list[str]) -> None:
        if words[1:3] == ["p", "show"] and not self.has_weights:
            self.shown = [*(self.shown or []), *filter(None, _numbers(" ".join(words[3:])))]
        elif words[1:2] == ["ind"] and all(map(str.isdecimal, words[2:])):
            self.warning = "`c ind` is not used: all variables count, unless `c p show` lists some"
        elif words[1:3] == ["p", "weight"]:
            self.warning = "`c p weight` is not used: each solution counts as one"

    def start(self, words: list[str]) -> None:
        format, sizes = "wcnf" if self.has_weights else "cnf", _numbers(" ".join(words[2:]))
        if len(sizes) < 2 or words[1].lower() != format or min(sizes[:2]) < 0:
            raise ValueError(f"a formula starts with `p {format} VARIABLES CLAUSES`")
        self.variables, self.promised, *rest = sizes
        if self.variables > MOST_VARIABLES:
            raise ValueError(f"a formula can have at most {MOST_VARIABLES:,} variables")
        if self.has_weights and rest:
            self.top = rest.pop(0)
        self.add(rest)

    def take(self, line: str) -> None:
        if line == "%" or self.is_closed:  # SATLIB's files end with a % and a 0
            if line not in ("%", "0"):
                raise ValueError("it comes after the closing %")
            self.is_closed = True
        elif self.has_weights and line[0] == "h" and not self.open:
            self.open.append(_HARD)
            self.add(_numbers(line[1:]))
        elif re.match(r"[xkae][-0-9 ]+$", line):
            raise ValueError(f"it is {_NOT_CLAUSES[line[0]]}, which plain CNF does not have")
        elif self.variables is None and not self.has_weights:
            raise ValueError("`p cnf VARIABLES CLAUSES` must come first, or c if it is a comment")
        else:
            self.add(_numbers(line))

    def add(self, numbers: list[int]) -> None:
        most = MOST_VARIABLES if self.variables is None else self.variables
        for number in numbers:
            if self.has_weights and not self.open:
                if number < 0:
                    raise ValueError(f"a weight cannot be {number}")
                self.open.append(_HARD if self.top is not None and number >= self.top else number)
            elif not number:
                self.clauses.append(tuple(self.open))
                self.open.clear()
            elif -most <= number <= most:
                self.open.append(number)
            else:
                raise ValueError(f"there is no variable {abs(number)}: the last is {most}")

    def finish(self) -> None:
        if self.open:  # the format lets the last 0 be left out
            self.clauses.append(tuple(self.open))
            self.warning = "the last clause has no closing 0, so it may be cut short"
        if self.promised not in (None, found := len(self.clauses)):
            advice = "the file seems cut short, or lacks a 0"
            advice = advice if found < self.promised else "correct that line if they all belong"
            promise = f"line {self.line} promises {plural(self.promised, 'clause')}"
            raise ValueError(f"{promise}, but the formula has {found}: {advice}")


def _numbers(text: str) -> list[int]:
    try:
        if _NUMBERS.fullmatch(text):
            return list(map(int, text.split()))
    except ValueError:
        pass
    word = next((w for w in text.split() if not re.fullmatch(r"[-+]?[0-9]{1,99}", w)), text)
    raise ValueError(f"{word[:20]!r} is not a whole number")


def _drafts(text: str, has_weights: bool) -> Iterator[_Draft]:
    draft = _Draft(has_weights)
    for number, line in enumerate(map(str.strip, LINE_END.split(plain(text).rstrip("\x1a"))), 1):
        if line[:1] in ("p", "P") and draft.line:
            yield draft
            draft = _Draft(has_weights)
        try:
            if _COMMENT.match(line):
                draft.note(line.split())
            elif line and not draft.error:
                draft.line = draft.line or number
                draft.start(line.split()) if line[0] in "pP" else draft.take(line)
        except ValueError as error:
            draft.error = draft.error or f"line {number}, {line[:40]!r}: {error}"
    if draft.line:
        yield draft


def _entries(
    document: Document, has_weights: bool, make: Callable[[_Draft], Problem]
) -> Iterator[Entry]:
    for draft in _drafts(document.text, has_weights):
        source = f"{document.origin}:{draft.line}"
        try:
            if draft.error:
                raise ValueError(draft.error)
            draft.finish()
            yield Entry(source=source, puzzle=make(draft), warning=draft.warning)
        except ValueError as error:
            yield Entry(source=source, error=str(error))


def _formula(draft: _Draft) -> Cnf:
    variables, shown = draft.variables or 0, draft.shown
    if strays := [number for number in shown or () if not 0 < number <= variables]:
        raise ValueError(f"`c p show` lists {strays[0]}, which is no variable")
    return Cnf(variables, tuple(draft.clauses), None if shown is None else tuple(sorted({*shown})))


def _max_sat(draft: _Draft) -> StatedProblem:
    """The cost is the weight of the soft clauses that are false."""

    def holds(clause: tuple[int, ...]) -> Expression:
        return "or", *(("var", n - 1) if n > 0 else ("not", ("var", -n - 1)) for n in clause[1:])

    count = draft.variables or max((abs(n) for each in draft.clauses for n in each[1:]), default=0)
    soft = [clause for clause in draft.clauses if clause[0] != _HARD]
    return StatedProblem.translated(
        (Variable(f"x{number}", 0, 1) for number in range(1, count + 1)),
        (holds(clause) for clause in draft.clauses if clause[0] == _HARD),
        ("wsum", tuple(each[0] for each in soft), tuple(("not", holds(each)) for each in soft)),
    )


def read_cnf(document: Document) -> list[Entry]:
    return list(_entries(document, False, _formula))


def read_wcnf(document: Document) -> list[Entry]:
    return list(_entries(document, True, _max_sat))
