"""The boxes that a grid's borders draw, in text or in a workbook."""

from __future__ import annotations

from collections.abc import Sequence

from ..classic import BoxChoice

Cuts = Sequence[set[int]]
"""For each row (or each column), after how many of its cells a border crosses it."""


def drawn_box(size: int, across: Cuts, down: Cuts, asked: BoxChoice) -> tuple[BoxChoice, str]:
    """The box to use, and a warning. Raises ValueError if the borders make no boxes.

    Some borders may be missing, a few may be misplaced, and lines round every cell say nothing.
    """
    across, down = ([c for c in cuts if 0 < len(c) < size - 1] for cuts in (across, down))

    def fits(cuts: Cuts, step: int) -> bool:
        return sum(any(n % step for n in each) for each in cuts) <= size // 4

    def matches(box: tuple[int, int]) -> int:
        pairs = zip((down, across), box, strict=True)
        return sum(cuts.count(set(range(step, size, step))) for cuts, step in pairs)

    sides = [side for side in range(2, size) if size % side == 0]
    boxes = [(high, size // high) for high in sides]
    boxes.sort(key=lambda box: (max(box), box[0]))  # the usual one first
    fitting = [box for box in boxes if fits(down, box[0]) and fits(across, box[1])]
    if len(across) + len(down) <= size // 4:
        return asked, ""
    box = max(fitting, key=matches, default=None)
    if asked != "auto":
        return asked, "" if asked in fitting else "--box is used in place of its drawn borders"
    if box is None:
        raise ValueError(
            f"its borders do not cut it into equal boxes of {size} cells; give a jigsaw's regions "
            "in JSON, or say --box to ignore the borders"
        )
    return box, ""
