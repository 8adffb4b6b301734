"""The file formats of users' problems. A reader's module is imported when a text is its own.

Other packages use nothing in it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module

from ....core.entry import Entry
from ....core.reader import Document, Reader
from ....formats.text import model_ending

_COMMENTS = r"(?:\s*+(?:c(?![a-z])|[#*])[^\r\n]*+)*+\s*+"
_STARTS = {
    "cnf": _COMMENTS + r"p\s+cnf\b",
    "wcnf": _COMMENTS + r"(?:p\s+wcnf\b|(?:[0-9][-0-9\s]*+)?+h(?: ++-?[1-9][0-9]*+)*+ ++0\b)",
    "opb": rf"\s*\* *#variable=|{_COMMENTS}(?:m(?:in|ax): *)?[-+]? ?[0-9]+ +~?x[0-9]+\b",
    "xcsp3": r"(?s)\s*<.{0,9999}?format=.XCSP",
}
_ZINC = re.compile(
    r"(?m)^(?:solve +(?:satisfy|minimi|maximi|::)|array *\[|var [^;:\n]{1,99}:[^;]{1,999};"
    r"|constraint [^;]{0,999}?(?:[!<>]?=|\()[^;]{0,999};|predicate \w+ *\(|include \"[^\"]+zn\")"
)
_CLASSIC = re.compile(
    r"(?im)(?:^|\r)[ \t]*"
    r"(?:(?:queens|magic[- ]square|golomb|langford)[ \t]+-?[0-9]\S*+[ \t]*(?:[\r\n#]|$|\w+=)"
    r"|(?:knapsack[ \t]+-?[0-9]+|job[- ]shop)[ \t]+-?[0-9]+:)"
)
_SIZES = re.compile(r"(?:\s*+#[^\r\n]*+)*+\s*+[0-9]+[ \t]+([0-9]{1,4})[ \t]*[\r\n]+([^\r\n]*)")
_OR_LIBRARY = re.compile(r"(?m)^ *+instance \S++\s++\+{9}")


def _format_of(text: str) -> str | None:
    return next((name for name, start in _STARTS.items() if re.match(start, text, re.I)), None)


def recognises(head: str) -> bool:
    return bool(_format_of(head) or _CLASSIC.search(head) or _ZINC.search(head))


def _late(module: str, function: str = "read") -> Callable[[Document], list[Entry]]:
    return lambda document: getattr(import_module(f".{module}", __name__), function)(document)


def _format(document: Document) -> str | None:
    """By its start, which may come after any amount of comments, or else by the file's name."""
    if document.text and (language := model_ending(document.origin)).endswith("zn"):
        return language
    ending = re.search(r"\.(cnf|wcnf|opb)(?:\.(?:gz|xz|bz2|lzma))?$", document.origin.lower())
    named = ending[1] if ending and document.text else None
    return _format_of(document.text) or named or ("zinc" if _ZINC.search(document.head) else None)


def _is(format: str) -> Callable[[Document], bool]:
    return lambda document: document.cached(_format) == format


def _is_job_shop(document: Document) -> bool:
    """It says so, or has a line of two sizes and then a line of a machine and a time for each."""
    start = _SIZES.match(document.head)
    if not start:
        return bool(_OR_LIBRARY.search(document.head))
    numbers, count = start[2].split(), int(start[1])
    machines = ({str(n + first) for n in range(count)} for first in (0, 1))
    has_shape = len(numbers) == 2 * count > 2 and set(numbers[::2]) in machines
    return has_shape or bool(re.match(r"\s*#\++\s+# *instance ", document.head))


READERS = (
    Reader(_is("cnf"), _late("dimacs", "read_cnf")),
    Reader(_is("wcnf"), _late("dimacs", "read_wcnf")),
    Reader(_is("opb"), _late("opb")),
    Reader(_is("xcsp3"), _late("xcsp3"), starts_program=True),
    Reader(_is("fzn"), _late(".minizinc.reader", "read_flatzinc")),
    Reader(_is("zinc"), _late(".minizinc.reader", "read_unnamed")),
    Reader(_is("mzn"), _late(".minizinc.reader", "read_model"), starts_program=True),
    Reader(_is("dzn"), _late(".minizinc.reader", "refuse_data")),
    Reader(_is_job_shop, _late("classics", "read_jsplib")),
)
