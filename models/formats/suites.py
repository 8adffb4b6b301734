"""The bundled suites: text files whose first line says what they hold."""

from __future__ import annotations

from pathlib import Path

FAMILY_SUITES: dict[str | None, tuple[str, ...]] = {
    "sudoku": (
        *("easy", "hard", "adversarial", "multiple", "unsolvable"),
        *("4x4", "6x6", "8x8", "12x12", "16x16"),
    ),
    "sliding": ("8-puzzle", "15-puzzle"),
    "othello": ("endgames", "openings"),
    "colouring": ("graphs",),
}
NAMES = tuple(name for names in FAMILY_SUITES.values() for name in names)


def suites() -> dict[str, str]:
    """The name and description of each bundled suite. `read(name)` gives its puzzles."""
    return {
        name: suite_path(name).read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for name in NAMES
    }


def suite_path(name: str) -> Path:
    family = next(family for family, names in FAMILY_SUITES.items() if name in names)
    return Path(__file__).parents[1] / f"families/{family}/suites/{name}.txt"
