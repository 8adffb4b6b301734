"""Results on standard output; warnings and progress on standard error."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..models import Entry
from ..models.core.wording import printable
from ..models.formats import wrapping
from ..models.formats.atomic import write_file

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from ..models import Picture

_CLAIM = re.compile(
    r"(?:known|n|no|nr|num|number)?(?:of)?(?:count|sol(?:ution)?s?(?:count)?)"
    r"|(?:is|has)?(?:unique(?:ness|solution)?|solvable)"
)
_BAR_AFTER_S = 0.7
_ASCII = {"→": "->", "≠": "<>", "–": "-", "×": "x"}

LACKS_DRAWINGS = "not unique without the drawings that were not read"


class Output:
    """Prints results as they come. On a terminal, work that lasts gets a progress bar."""

    def __init__(self, puzzles: int | None) -> None:
        self._total = puzzles
        self._done = 0
        self._labels: set[str] = set()
        self._bar: tuple[Progress, TaskID] | None = None
        self._lock = threading.Lock()
        self._timer = threading.Timer(_BAR_AFTER_S, self._show_bar)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._timer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._bar:
            self._bar[0].stop()

    def advance(self, puzzles: int = 1) -> None:
        with self._lock:
            self._done += puzzles
            if self._bar:
                self._bar[0].advance(self._bar[1], puzzles)

    def print(self, text: str) -> None:
        self._write(text, to_stdout=True)

    def print_json(self, entry: Entry, values: dict[str, Any]) -> None:
        puzzle = entry.puzzle and str(entry.puzzle)
        head = {"source": entry.source, "name": entry.name, "puzzle": puzzle}
        unknown = entry.puzzle.unknown_rules if entry.puzzle else ()
        head |= {"rules": rule_names(entry), "unknown_rules": unknown, "warning": entry.warning}
        self.print(json.dumps(head | values))

    def caution(self, entry: Entry) -> None:
        """Print the entry's warning, if it has one."""
        if entry.warning:
            self.warn(entry, f"warning: {entry.warning}")

    def note_claims(self, entry: Entry) -> None:
        """Say, once for each, that a column about the number of solutions is not checked."""
        for label, value in entry._columns:
            if label not in self._labels and value != "":
                self._labels.add(label)
                if _CLAIM.fullmatch(re.sub("[^a-z]", "", label.lower())):
                    claim = f"{label!r} is {value!r:.20}, but such values are not checked"
                    self.warn(entry, f"warning: {claim}; a line puzzle:N gives a known count")

    def warn(self, entry: Entry, message: str) -> None:
        self._write(f"{place(entry)}: {printable(message)}", to_stdout=False)

    def _write(self, text: str, to_stdout: bool) -> None:
        with self._lock:
            stream = sys.stdout if to_stdout else sys.stderr
            if self._bar and stream.isatty():
                from rich.text import Text

                self._bar[0].console.print(Text.from_ansi(text), soft_wrap=True)
            else:
                print(text, file=stream, flush=True)

    def _show_bar(self) -> None:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            "puzzles",
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            refresh_per_second=4,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        with self._lock:
            self._bar = bar, bar.add_task("", total=self._total, completed=self._done)
            bar.start()


def save(text: str | Iterable[str], path: Path | None) -> None:
    """Write to a file, or else to standard output; always in UTF-8, which the text may declare."""
    parts = [text] if isinstance(text, str) else text
    data = (part.encode(errors="backslashreplace") for part in parts)
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(data)
        return
    write_file(path, data)


def place(entry: Entry) -> str:
    """An entry's source and name, as "book.txt:3 (Sunday)"."""
    return printable(f"{entry.source} ({entry.name})" if entry.name else entry.source)


def short_place(entry: Entry, longest_name: int = 24) -> str:
    name = entry.name if len(entry.name) <= longest_name else f"{entry.name[: longest_name - 3]}..."
    return readable(f"{entry.source} ({name})" if name else entry.source)


def rule_names(entry: Entry) -> list[str]:
    return entry.puzzle.rule_names() if entry.puzzle else []


def small_print(entry: Entry) -> list[str]:
    """Lines that say which rules were read, and what a verdict may not cover."""
    lines = {"Rules": ", ".join(rule_names(entry)), "Warning": entry.warning}
    return [readable(f"{label}: {text}") for label, text in lines.items() if text]


def highlight(text: str) -> str:
    """The text in bold red."""
    return styled(text, "1;31")


def styled(text: str, code: str) -> str:
    """The text in an ANSI style, if standard output is a terminal that wants colour."""
    return f"\x1b[{code}m{text}\x1b[0m" if is_screen() and not os.environ.get("NO_COLOR") else text


def is_screen() -> bool:
    """Whether standard output is a terminal that obeys escape sequences."""
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def readable(text: str) -> str:
    """The text without control characters, and with ASCII for signs that the output lacks."""
    text, encoding = printable(text), sys.stdout.encoding or "utf-8"
    for sign, plain in _ASCII.items():
        if not sign.encode(encoding, "ignore"):
            text = text.replace(sign, plain)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def wrap(text: str, first: str = "", rest: str = "") -> list[str]:
    """Indented lines that fit the terminal. A pipe gets one line, which grep can find."""
    if not sys.stdout.isatty():
        return [first + readable(text)]
    width = max(shutil.get_terminal_size().columns - 1, 20)
    return wrapping.wrap(readable(text), width, wrapping.width_of, first, rest)


def highlighted_cells(cells: Sequence[str], marked: Mapping[int, str]) -> list[str]:
    """A grid's texts, centred to one width, with the `marked` ones replaced and highlighted."""
    texts = [marked.get(cell, text) for cell, text in enumerate(cells)]
    shown = {text: readable(text) for text in set(texts)}
    widest = max(map(wrapping.width_of, shown.values()))
    shown = {key: t.center(len(t) + widest - wrapping.width_of(t)) for key, t in shown.items()}
    return [highlight(shown[t]) if cell in marked else shown[t] for cell, t in enumerate(texts)]


def drawn(*pictures: Picture, titles: Sequence[str] = (), label: bool = False) -> list[str]:
    """Pictures as lines of text: side by side if the terminal has room, or else one by one."""
    from .box_drawing import ASCII, draw

    blocks = [draw(picture, highlight, label) for picture in pictures]
    width = max(wrapping.width_of(block[0]) for block in blocks) + 4
    for block, title in zip(blocks, titles, strict=False):
        block.insert(0, title)
    if len(blocks) * width > shutil.get_terminal_size().columns:
        lines = [line for block in blocks for line in block]
    else:
        rows = zip_longest(*blocks, fillvalue="")
        lines = ["".join(wrapping.pad(part, width) for part in row) for row in rows]
    lacking = {ord(sign): plain for sign, plain in ASCII.items() if readable(sign) != sign}
    return [line.translate(lacking).rstrip() for line in lines]
