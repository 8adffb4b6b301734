"""Helpers for messages: plurals, lists, and text that is safe to print."""

from collections.abc import Iterable


def plural(count: int, one: str, several: str = "") -> str:
    return f"{count} {one if count == 1 else several or one + 's'}"


def listed(words: Iterable[str], last: str = "and") -> str:
    """One or more words, as "a, b and c"."""
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Escape control characters, so that a user's text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def abridged(words: list[str], most: int) -> str:
    """The words with spaces between them; or the first few, and how many more there are."""
    more = len(words) - most
    return " ".join(words[:most]) + (f" and {more:,} more" if more > 0 else "")
