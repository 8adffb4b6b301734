"""Helpers for messages: plurals, and text that is safe to print."""


def plural(count: int, one: str, several: str = "") -> str:
    return f"{count} {one if count == 1 else several or one + 's'}"


def printable(text: str) -> str:
    """Escape control characters, so that a user's text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def abridged(words: list[str], most: int) -> str:
    """The words with spaces between them; or the first few, and how many more there are."""
    more = len(words) - most
    return " ".join(words[:most]) + (f" and {more:,} more" if more > 0 else "")
