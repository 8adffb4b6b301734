"""The text of MiniZinc models and data: what they include, declare and assign."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from ....core.entry import InputError
from ....formats.text import LINE_END, decode, is_packed, model_ending, unpack

_COMMENT = r"%[^\r\n]*+|/\*.*?\*/"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_NAME = r"\w+|'[^'\n]*'"
_NOT_CODE = re.compile(rf"(?s){_COMMENT}|({_STRING}|'[^'\n]*')")
_MARKS = re.compile(rf"{_STRING}|'[^'\n]*'|::|[][(){{}}:;]")
_SCALAR = re.compile(rf"(\w+)\s*=\s*(-?[0-9]+(?:\.[0-9]+)?|true|false|{_STRING})\s*")
_NOT_THE_USERS = re.compile(
    r"^(?:constraint|solve|output|function|predicate|test)\b|::\s*var_is_introduced\b"
)


class Source(NamedTuple):
    path: str
    text: str
    sha256: str = ""

    @classmethod
    def read(cls, path: str, encoding: str | None) -> Source:
        try:
            data = Path(path).read_bytes()
            text = decode(unpack(data, path) if is_packed(data) else data, encoding)
            return cls(path, LINE_END.sub("\n", text), hashlib.sha256(data).hexdigest())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None

    @property
    def ending(self) -> str:
        return ending if (ending := model_ending(self.path)) in ("dzn", "json") else "mzn"

    def items(self) -> Iterator[Item]:
        """Its top-level items, without their comments."""
        code = _NOT_CODE.sub(lambda found: found[1] or _blank(found[0]), self.text) + ";"
        start, colon, depth = 0, 0, 0
        for mark in _MARKS.finditer(code):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if mark[0] == ":" and not depth:
                colon = colon or mark.end()
            elif mark[0] == ";" and not depth:
                text = code[start : mark.start()].lstrip()
                start = mark.start() - len(text)
                yield Item(text, start, max(colon - start, 0))
                start, colon = mark.end(), 0


class Item(NamedTuple):
    text: str
    start: int
    type_length: int
    """How much of it stands before the name, if it is a declaration."""


def _blank(text: str) -> str:
    """Spaces in its place, so that errors keep their lines and columns."""
    return re.sub(r"[^\r\n]", " ", text)


def with_includes(model: Source, library: Container[str], encoding: str | None) -> list[Source]:
    """The model and the user's files that it includes, less the items that include those.

    They can then be compiled in any folder. As in MiniZinc, a name in the library comes first.
    """
    sources, seen = (
        [model._replace(text=LINE_END.sub("\n", model.text))],
        {os.path.realpath(model.path)},
    )
    for number, source in enumerate(sources):
        text = source.text
        for item in source.items():
            found = re.fullmatch(r'include\s*"(.*)"\s*', item.text)
            if not found or found[1] in library:
                continue
            if os.path.isfile(path := os.path.join(os.path.dirname(source.path), found[1])):
                end = item.start + len(item.text) + 1
                text = text[: item.start] + _blank(text[item.start : end]) + text[end:]
                if os.path.realpath(path) not in seen:
                    seen.add(os.path.realpath(path))
                    sources.append(Source.read(path, encoding))
        sources[number] = source._replace(text=text)
    return sources


def declared_variables(sources: list[Source]) -> dict[str, str]:
    """The name of each top-level decision variable, with its file and line.

    One that is marked var_is_introduced is auxiliary, and is left out.
    """
    items = [(source, item) for source in sources for item in source.items()]
    aliases = (re.match(r"type\s+(\w+)\s*=", item.text) for _, item in items)
    keywords = "|".join(["var", "any", *(alias[1] for alias in aliases if alias)])
    declared: dict[str, str] = {}
    for source, (text, start, length) in items:
        name = re.match(rf"\s*((?>{_NAME}))(?!\s*\()", text[length:])
        is_variable = re.search(rf"\b(?:{keywords})\b", text[:length])
        if name and is_variable and not _NOT_THE_USERS.search(text):
            line = source.text.count("\n", 0, start) + 1
            declared[name[1].strip("'")] = f"{source.path}:{line}"
    return declared


def parameters(data: Source) -> dict[str, int | float | str]:
    """The numbers, truth values and texts that a data file assigns to single parameters."""
    if data.ending == "json":
        assigned = json.loads(data.text)
        return {key: each for key, each in assigned.items() if isinstance(each, int | float | str)}
    found = filter(None, (_SCALAR.fullmatch(item.text) for item in data.items()))
    return {each[1]: _scalar(each[2]) for each in found}


def _scalar(text: str) -> int | float | str:
    if text in ("true", "false"):
        return text == "true"
    return text[1:-1] if text[0] == '"' else float(text) if "." in text else int(text)
