"""Reads OpenSudoku's XML."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from ....core.entry import Entry, InputError, warned
from ....core.reader import Document, Reader
from .fields import Field, Role, role_of
from .record import record_entry
from .symbols import Options

MAX_DEPTH = 32
# What OpenSudoku itself writes of a collection or a game.
_ABOUT = {
    *("name", "author", "description", "comment", "created", "source", "level", "sourceurl"),
    *("version", "state", "time", "last_played", "note", "command_stack", "mistake_counter"),
    *("user_note", "hint_usage", "rating_level", "rating_value", "suid", "_id", "folder_id"),
    *("folder_name", "folder_created"),
}
_GRIDS = "original_values", "cells_data", "data"
_FIELDS_A_CELL = {1: 3, 2: 3, 3: 3, 4: 4, 5: 5}
"""By the version of the cells: its value, its notes, and whether it can be edited."""


@dataclass
class _Element:
    tag: str
    line: int
    attributes: dict[str, str]
    text: list[str] = field(default_factory=list)
    children: list[_Element] = field(default_factory=list)


class _Tree(ContentHandler):
    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element("", 0, {})]

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if len(self.open) > MAX_DEPTH:
            raise InputError(f"the XML is nested more than {MAX_DEPTH} deep")
        line = self._locator.getLineNumber()  # pyright: ignore
        element = _Element(name.lower(), line, {k.lower(): v for k, v in attrs.items()})
        self.open[-1].children.append(element)
        self.open.append(element)

    def endElement(self, name: str) -> None:
        self.open.pop()

    def characters(self, content: str) -> None:
        self.open[-1].text.append(content)


def _read(document: Document) -> list[Entry]:
    from defusedxml import DefusedXmlException, sax

    text, origin, options = document.text, document.origin, Options.of(document)
    tree, broken = _Tree(), list[Entry]()
    # It is decoded already, whatever it declares.
    body = re.sub(r"^(\s*)<\?xml[^>\n]*\?>", r"\1", text)
    try:
        sax.parseString(body.encode(errors="replace"), tree)
    except DefusedXmlException:
        raise InputError(f"{origin}: XML that declares entities is not read") from None
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    except SAXParseException as error:
        line = error.getLineNumber()
        cause = f"line {line} is not XML ({error.getMessage()}), so nothing after it is read"
        broken = [Entry(source=f"{origin}:{line}", error=cause)]
    roots = tree.open[0].children
    if roots and roots[0].tag != "opensudoku":
        raise InputError(f"{origin}: XML, but not OpenSudoku's: its root is <{roots[0].tag:.40}>")
    if not (entries := _games(roots[0], [], origin, options) if roots else []):
        raise InputError(f"{origin}: {broken[0].error if broken else 'holds no <game>'}")
    return entries + broken


def _games(element: _Element, outer: list[Field], origin: str, options: Options) -> list[Entry]:
    is_game = _is_game(element)
    labelled = [pair for pair in element.attributes.items() if pair[0] not in _GRIDS]
    inner = [child for child in element.children if _is_game(child) or child.tag == "folder"]
    for child in element.children:
        if not (_is_game(child) or child.tag == "folder"):
            is_plain = not (child.children or child.attributes)
            text = "".join(child.text).strip()
            labelled.append(
                (child.tag, text if is_plain and (text or child.tag in _ABOUT) else "?")
            )
    fields = outer + [Field(label, _role(label, is_game), value) for label, value in labelled]
    entries: list[Entry] = []
    if is_game:
        entries.append(_game(element, f"{origin}:{element.line}", fields, options))
    return entries + [entry for child in inner for entry in _games(child, fields, origin, options)]


def _game(element: _Element, source: str, fields: list[Field], options: Options) -> Entry:
    grids = [grid for key in _GRIDS if (grid := element.attributes.get(key))]
    grids = grids or ["".join(element.text)]
    try:
        first, *others = (record_entry(source, _givens(each), fields, options) for each in grids)
    except ValueError as error:
        return Entry(source=source, error=str(error), text=grids[0][:8000])
    differs = any(other.puzzle != first.puzzle for other in others)
    return warned(first, "it has two grids that differ; the original one is used" * differs)


def _is_game(element: _Element) -> bool:
    return element.tag == "game" or not element.attributes.keys().isdisjoint(_GRIDS)


def _role(label: str, of_a_game: bool) -> Role:
    role = role_of(label)
    if role in (Role.NAME, Role.SOLUTION) and of_a_game:
        return role
    if label in _ABOUT or ":" in label or label == "xmlns":
        return Role.OTHER
    return role if role in (Role.RULE, Role.SHAPE) else Role.KIND


def _givens(data: str) -> str:
    """The cells of a saved game that cannot be edited."""
    if not (saved := re.fullmatch(r"(?s)\s*version: ([0-9]{1,9})\s+(.*?)\s*", data)):
        return data
    if not (step := _FIELDS_A_CELL.get(int(saved[1]))):
        raise ValueError(f"its cells are of version {saved[1]}, and versions 1 to 5 can be read")
    parts = [part for part in saved[2].split("|") if part]
    values, flags = parts[::step], parts[step - 1 :: step]
    if len(parts) != 81 * step or not set(flags) <= {"0", "1"} or max(map(len, values)) > 1:
        raise ValueError(f"its cells are not 81 of version {saved[1]}, with {step} fields each")
    return "".join(value if flag == "0" else "." for value, flag in zip(values, flags, strict=True))


OPENSUDOKU = Reader(
    lambda document: bool(re.match(r"\s*<[?!A-Za-z]", document.text)), _read, is_sure=False
)
