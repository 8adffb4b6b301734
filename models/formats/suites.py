"""The families' bundled suites: text files whose first line says what they hold."""

from __future__ import annotations

from pathlib import Path

from ..core.family import Family
from ..core.registry import all_families

_LONGEST_NAME = 40


def suites() -> dict[str, str]:
    """The name and description of each bundled suite. `read(name)` gives its puzzles."""
    return {
        name: path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for family in all_families()
        for name, path in family.suites.items()
    }


def suite_owner(name: str) -> Family | None:
    if len(name) > _LONGEST_NAME:  # a typed puzzle, which need not load every family
        return None
    return next((family for family in all_families() if name in family.suites), None)


def suite_path(name: str) -> Path:
    family = suite_owner(name)
    assert family, name
    return family.suites[name]
