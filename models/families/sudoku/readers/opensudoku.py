"""Reads OpenSudoku's XML."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from ....core.entry import Entry, InputError
from ....core.reader import Document, Reader
from .fields import Field, Role, role_of
from .record import record_entry
from .symbols import Options

MAX_DEPTH = 32
# What OpenSudoku itself writes of a collection or a game.
_ABOUT = {
    *("name", "author", "description", "comment", "created", "source", "level", "sourceurl"),
    *("version", "state", "time", "last_played", "note", "command_stack", "mistake_counter"),
}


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
    labelled = [pair for pair in element.attributes.items() if pair[0] != "data"]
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
        data = _givens(element.attributes.get("data") or "".join(element.text))
        entries.append(record_entry(f"{origin}:{element.line}", data, fields, options))
    return entries + [entry for child in inner for entry in _games(child, fields, origin, options)]


def _is_game(element: _Element) -> bool:
    return element.tag == "game" or "data" in element.attributes


def _role(label: str, of_a_game: bool) -> Role:
    role = role_of(label)
    if role in (Role.NAME, Role.SOLUTION) and of_a_game:
        return role
    if label in _ABOUT or ":" in label or label == "xmlns":
        return Role.OTHER
    return role if role in (Role.RULE, Role.SHAPE) else Role.KIND


def _givens(data: str) -> str:
    """A saved game has `value|notes|editable|` for each cell."""
    saved = re.fullmatch(r"\s*version: [0-9]+\s+((?:[0-9]\|[^|]*\|[01]\|){81})\s*", data)
    if not saved:
        return data
    parts = saved[1].split("|")
    return "".join(parts[n] if parts[n + 2] == "0" else "." for n in range(0, 243, 3))


OPENSUDOKU = Reader(
    lambda document: bool(re.match(r"\s*<[?!A-Za-z]", document.text)), _read, is_sure=False
)
