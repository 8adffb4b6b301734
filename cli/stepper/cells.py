"""The text of each cell of a position, with the latest steps marked."""

from __future__ import annotations

from collections import defaultdict

from ...workshop.explaining.steps import Story
from ..output import highlight, styled


def cell_texts(story: Story, done: int, candidates: bool, since: int | None = None) -> list[str]:
    """After `done` steps. Those from `since` on show as `[5]` placed, `-5` removed, `*` pattern."""
    position, width = story.positions[done], len(str(story.shape.digits[-1]))
    placed: set[int] = set()
    pattern: set[int] = set()
    struck: defaultdict[int, set[int]] = defaultdict(set)
    for index in range(done if since is None else since, done):
        placed.update(literal.variable for literal in story.steps[index].placements)
        pattern.update(story.pattern_cells(story.steps[index]))
        for cell, digit, _ in story.struck(index) if candidates else ():
            struck[cell].add(digit)

    def text(cell: int) -> str:
        if (value := position.value(cell)) is not None:
            digit = str(value) if candidates else str(value).rjust(width)
            if cell in placed:
                return highlight(f"[{value}]")
            given = story.grid.givens[cell] is not None
            body = styled(digit, "1") if candidates or given else digit
        elif marks := position.candidates(cell):
            joined = ("," if width > 1 else "").join(map(str, marks))
            body = joined if candidates else ".".rjust(width)
        else:
            body = highlight("!")
        if lost := struck.get(cell):
            body += highlight("".join(f"-{digit}" for digit in sorted(lost)))
        if cell in pattern:
            return styled("*", "1;36") + body
        # Room for a bracket keeps the digits in their columns from step to step.
        return body if candidates or since is None else f" {body}"

    return list(map(text, story.cells))
