"""Parses FlatZinc. Names are replaced by what they stand for; nothing is given a meaning yet."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....read_limits import check

_COMMENT, _STRING = r"%[^\r\n]*+", r'"(?:[^"\\\n]|\\.)*+"'
_ITEM = re.compile(rf'(?:\s++|{_COMMENT})*+((?:[^;"%]++|{_STRING}|{_COMMENT})*+)(;?)')
_NUMBER = r"[-+]?(?:0x[0-9A-Fa-f]+|0o[0-7]+|[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)"
_TOKEN = re.compile(rf"{_COMMENT}|([A-Za-z_]\w*|{_NUMBER}|{_STRING}|'[^'\n]*'|::|\.\.|\S)")
_MOST_VARIABLES = 2_000_000

IntSet = range | frozenset[int]


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    domain: IntSet | None
    """None if it was declared with no bounds."""
    is_bool: bool = False


Term = int | Variable
"""A truth value is 0 or 1."""


class Call(NamedTuple):
    """A constraint or an annotation. An array is a tuple."""

    name: str
    arguments: tuple[Any, ...]
    line: int = 0


class Shown(NamedTuple):
    """A variable or an array of the user's."""

    name: str
    terms: tuple[Term, ...]
    indices: tuple[range, ...] = ()
    labels: tuple[tuple[str, ...], ...] = ()
    """The members of the enum of its values, and then of each index; empty where there is none."""
    is_bool: bool = False


@dataclass
class Flat:
    """A flat model."""

    variables: list[Variable] = field(default_factory=list[Variable])
    constraints: list[Call] = field(default_factory=list[Call])
    shown: list[Shown] = field(default_factory=list[Shown])
    objective: Term | None = None
    maximise: bool = False


def variables_in(arguments: Sequence[Any]) -> list[Variable]:
    """Each once, in order."""
    terms = (x for each in arguments for x in (each if type(each) is tuple else (each,)))  # pyright: ignore
    return list(dict.fromkeys(x for x in terms if type(x) is Variable))


class FlatZincError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


def parse(text: str) -> Flat:
    """Raises FlatZincError."""
    parser, line, counted = _Parser(), 1, 0
    for item in _ITEM.finditer(text):
        check()
        line, counted = line + text.count("\n", counted, item.start(1)), item.start(1)
        try:
            if item[2]:
                parser.item([each for each in _TOKEN.findall(item[1]) if each], line)
            elif item[1] or item.end() < len(text):
                raise ValueError("this item has no closing ;")
        except (ValueError, RecursionError) as error:
            raise FlatZincError(line, str(error)) from None
    if not parser.is_ended:
        raise FlatZincError(line, "it has no solve item, so it may be cut short")
    return parser.finished()


class _Parser:
    def __init__(self) -> None:
        self.flat, self.is_ended = Flat(), False
        self._names: dict[str, Any] = {"false": 0, "true": 1}
        self._enums: dict[str, tuple[str, ...]] = {}
        self._listed: list[Call] = []
        """The compiler's calls that name the user's variables."""
        self._unprinted: list[Shown] = []
        self._waiting: list[str] = []
        self._line = 0

    def item(self, tokens: list[str], line: int) -> None:
        self._waiting, self._line = [";", *reversed(tokens)], line
        if self.is_ended:
            raise ValueError("nothing may follow the solve item")
        if self._takes("predicate"):
            return
        if self._takes("constraint"):
            name = self._next()
            self._expect("(")
            self._constraint(Call(name, self._list(")"), line))
            self._annotations()
        elif self._takes("solve"):
            self._annotations()
            if not self._takes("satisfy"):
                self.flat.maximise = self._expect("minimize", "maximize") == "maximize"
                self.flat.objective = _term(self._value())
            self.is_ended = True
        else:
            self._declaration()
        self._expect(";")

    def finished(self) -> Flat:
        flat = self.flat
        if self._listed:
            flat.shown = list(map(self._shown, self._listed))
            return flat
        seen = {term for each in flat.shown for term in each.terms}
        for each in sorted(self._unprinted, key=lambda each: not each.indices):
            if any(isinstance(term, Variable) and term not in seen for term in each.terms):
                flat.shown.append(each)
                seen.update(each.terms)
        return flat

    def _constraint(self, call: Call) -> None:
        match call.name, call.arguments:
            case "puzzlebench_enum", (str(name), tuple(labels)):
                self._enums[name] = tuple(map(str, labels))
            case "puzzlebench_int" | "puzzlebench_bool", (str(), tuple(), tuple(), tuple()):
                self._listed.append(call)
            case _:
                self.flat.constraints.append(call)

    def _shown(self, call: Call) -> Shown:
        name, ends, enums, terms = call.arguments
        labels = tuple(self._enums.get(each, ()) for each in enums)
        try:
            indices = tuple(map(range, ends[::2], (end + 1 for end in ends[1::2])))
            shown = Shown(name, tuple(map(_term, terms)), indices, labels, "bool" in call.name)
            return _of_right_size(shown)
        except (TypeError, ValueError) as error:
            raise FlatZincError(call.line, str(error)) from None

    def _declaration(self) -> None:
        size = None
        if self._takes("array"):
            self._expect("[")
            size = self._list("]")
            if len(size) != 1 or not isinstance(size := size[0], range) or size.start != 1:
                raise ValueError("an array of FlatZinc has one index, from 1")
            self._expect("of")
        is_variable, is_set = self._takes("var"), self._takes("set") and self._expect("of")
        kind = self._next() if self._waiting[-1] in ("int", "bool", "float", "string") else ""
        domain = range(2) if kind == "bool" else None if kind else self._value()
        self._expect(":")
        name, notes = self._next(), self._annotations()
        if name in self._names:
            raise ValueError(f"{name} is declared twice")
        if is_variable and (is_set or kind == "float" or isinstance(domain, float)):
            kind = "set" if is_set else "float"
            name = "the value of one of its expressions" if "X_INTRODUCED" in name else name
            raise ValueError(f"{name} is a {kind} variable; only int and bool are supported")
        value = self._value() if self._takes("=") else None
        length = len(value) if isinstance(value, tuple) else None
        if size is not None and value is not None and length != size.stop - 1:
            raise ValueError(f"{name} is not given {size.stop - 1} values")
        if is_variable:
            if kind == "string" or not isinstance(domain, range | frozenset | None):
                raise ValueError(f"{name} has no proper domain")
            value = self._variables(Variable(name, domain, kind == "bool"), size, value, notes)
        elif value is None:
            raise ValueError(f"the parameter {name} has no value")
        self._names[name] = value

    def _variables(
        self, like: Variable, size: range | None, value: Any, notes: dict[str, Any]
    ) -> Any:
        """What a declaration's name stands for. It may be another name for earlier variables."""
        if value is not None:
            terms = tuple(map(_term, (value,) if size is None else value))
            for term in terms if like.domain is not None else ():
                if not (isinstance(term, Variable) and term.domain == like.domain):
                    self.flat.constraints.append(Call("set_in", (term, like.domain), self._line))
        elif len(self.flat.variables) + (1 if size is None else size.stop) > _MOST_VARIABLES:
            raise ValueError(f"it has over {_MOST_VARIABLES:,} variables")
        else:
            names = [like.name] if size is None else (f"{like.name}[{n}]" for n in size)
            terms = tuple(Variable(name, like.domain, like.is_bool) for name in names)
            self.flat.variables += terms
        [indices] = notes.get("output_array") or [() if size is None else (size,)]
        shown = Shown(like.name.strip("'"), terms, indices, (), like.is_bool)
        if "output_array" in notes or "output_var" in notes:
            self.flat.shown += [_of_right_size(shown)] if terms else []
        elif "var_is_introduced" not in notes and not like.name.startswith("X_INTRODUCED"):
            self._unprinted.append(shown)
        elif value is None and not notes.keys() & {"var_is_introduced", "is_defined_var"}:
            self._unprinted.append(shown)  # MiniZinc's name for an element of the user's array
        return terms[0] if size is None else terms

    def _annotations(self) -> dict[str, Any]:
        """Their names, and the arguments of output_array. The others only guide a search."""
        notes: dict[str, Any] = {}
        while self._takes("::"):
            notes[name := self._next()] = ()
            if self._takes("("):
                if name == "output_array":
                    notes[name] = self._list(")")[:1]
                    continue
                depth = 1
                while depth:
                    depth += {"(": 1, ")": -1}.get(self._next(), 0)
        return notes

    def _value(self) -> Any:
        token = self._next()
        if (known := self._names.get(token)) is not None:
            if not self._takes("["):
                return known
            match known, self._list("]"):
                case tuple(items), (int(index),) if 0 < index <= len(items):
                    return items[index - 1]
                case _:
                    raise ValueError(f"{token} has no such element")
        if token == "[":
            return self._list("]")
        if token == "{":
            members = self._list("}")
            return frozenset(members) if all(type(x) is int for x in members) else math.nan
        if token[0] == '"' and token[1:]:
            return re.sub(r"\\(.)", r"\1", token[1:-1])
        number = _number(token)
        if not self._takes(".."):
            return number
        last = _number(self._next())
        # A set of floats is only ever refused, so any float can stand for it.
        return range(number, last + 1) if type(number) is type(last) is int else math.nan  # pyright: ignore

    def _list(self, end: str) -> tuple[Any, ...]:
        return tuple(self._items(end))

    def _items(self, end: str) -> Iterator[Any]:
        while not self._takes(end):
            yield self._value()
            if self._expect(",", end) == end:
                return

    def _next(self) -> str:
        if not self._waiting:
            raise ValueError("this item ends too soon")
        return self._waiting.pop()

    def _takes(self, token: str) -> bool:
        return bool(self._waiting and self._waiting[-1] == token and self._waiting.pop())

    def _expect(self, *tokens: str) -> str:
        if (token := self._next()) not in tokens:
            raise ValueError(f"expected {' or '.join(tokens)} but found {token[:40]}")
        return token


def _number(token: str) -> int | float:
    if token.lstrip("+-").isdecimal() or token.lstrip("+-").startswith(("0x", "0o")):
        return int(token, 10 if token.lstrip("+-").isdecimal() else 0)
    if re.fullmatch(_NUMBER, token):
        return float(token)
    is_name = token[0].isalpha() or token[0] in "_'"
    raise ValueError(f"{token[:40]} is not declared" if is_name else f"unexpected {token[:40]}")


def _term(value: object) -> Term:
    if not isinstance(value, Term):
        raise ValueError("an integer or a Boolean is expected here")
    return value


def _of_right_size(shown: Shown) -> Shown:
    indices = shown.indices
    is_sound = type(indices) is tuple and all(type(each) is range for each in indices)
    if not is_sound or math.prod(x.stop - x.start for x in indices) != len(shown.terms):
        raise ValueError(f"the index sets of {shown.name} do not fit its size")
    return shown
