"""The Reader record: how one file format is recognised, read and streamed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeVar

from .entry import Entry

_T = TypeVar("_T")
HEAD = 2**17
"""The number of leading characters by which a text is recognised."""
NAMED_FILE = "named file"
"""A key of `Document.options` that only `inputs` sets. It is no keyword of `read`."""
DATA_FILES = "data files"
"""Another such key."""


@dataclass(frozen=True)
class Document:
    """A file's content or a typed text, with the keywords of `read`."""

    origin: str
    text: str
    options: Mapping[str, Any]
    binary: bytes = b""
    """The content of a file that is not text. Its `text` is empty."""
    _cache: dict[object, Any] = field(default_factory=dict[object, Any], init=False)

    @property
    def head(self) -> str:
        return self.text[:HEAD]

    @property
    def path(self) -> str:
        """The file, if the user named this very file. Empty for a folder's, or any other text."""
        return self.options.get(NAMED_FILE, "")

    @property
    def data_files(self) -> Sequence[str]:
        """The files that the user named after this model, as its instances."""
        return self.options.get(DATA_FILES, ())

    def cached(self, compute: Callable[[Document], _T]) -> _T:
        """Call `compute` once, so that recognising and reading can share their work."""
        if compute not in self._cache:
            self._cache[compute] = compute(self)
        return self._cache[compute]


@dataclass(frozen=True)
class Stream:
    """Reads a long file in blocks of whole lines."""

    family: str
    read: Callable[[str, int], Iterator[Entry]]
    """Takes a block and the number of its first line."""
    can_end: Callable[[bytes], bool]
    """Whether a block may end after this line: the text on each side must read the same alone."""
    _: KW_ONLY
    first: Sequence[Entry] = ()
    """A table's first entries, which show its columns: bulk work makes none for most rows."""


@dataclass(frozen=True)
class Reader:
    """One file format: a row of the table in `models/formats/readers.py`."""

    recognises: Callable[[Document], bool]
    read: Callable[[Document], list[Entry]]
    """A faulty puzzle is an Entry with an `error`. An unreadable document raises InputError."""
    _: KW_ONLY
    is_sure: bool = True
    """False if other families use the format too, as with CSV: the family is then chosen first."""
    starts_program: bool = False
    """If so, it is given only a Document with a `path`: none from a folder, a page or a paste."""
    stream: Callable[[Document], Stream | None] = lambda document: None
    """Given only the start of a long file. With None, the file is read whole."""
    is_typed: Callable[[Document], bool] = lambda document: True
    """Whether an argument that it recognises is a puzzle, and not the name of a missing file."""
