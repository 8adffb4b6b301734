"""One screen of `explain --step`."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from ...models.formats.terminal import band_starts, column_widths, render_text
from ...models.formats.wrapping import width_of
from ...workshop.explaining.steps import Story
from ..explanation.text import position_cells, step_lines
from ..output import is_screen, place, small_print, wrap

_KEYS = "space next, b back, p pass, v view, e end, q quit, ? help"
_FEWEST_ROWS = 9


@dataclass(frozen=True)
class Frame:
    """The position after `done` steps, with those from `since` on marked."""

    story: Story
    candidates: bool
    done: int = 0
    since: int = 0
    shift: tuple[int, int] = (0, 0)
    """Rows and columns from the latest change to the middle of a grid that does not fit."""

    @property
    def at_end(self) -> bool:
        return self.done == len(self.story.steps)

    @property
    def focus(self) -> tuple[int, int]:
        steps = self.story.steps[self.since : self.done]
        changes = [*steps[-1].placements, *steps[-1].eliminations] if steps else []
        changes = self.story.on_grid(changes)
        return divmod(changes[0].variable if changes else 0, self.story.shape.columns)

    def lines(self, live: bool) -> list[str]:
        story, steps = self.story, self.story.steps[self.since : self.done]
        needed = any(step.eliminations for step in steps) or (self.at_end and story.fell_short)
        cells = position_cells(story, self.done, self.candidates or needed, self.since)
        head = wrap(f"{place(story.explanation.entry)}: {self._progress()}")
        if not self.done:
            head += [line for note in small_print(story.explanation.entry) for line in wrap(note)]
        foot = [
            line for n, step in enumerate(steps, self.since + 1) for line in step_lines(step, n)
        ]
        if self.at_end:
            offer = " Press g to go on by guessing." if live else " With --guess it goes on."
            foot += wrap(story.explanation.message + offer * story.is_stuck)
        if live:
            foot += wrap(_KEYS.replace("next", "leave") if self.at_end else _KEYS)
        return [*head, *self._grid(cells, len(head) + len(foot), live), *foot]

    def _progress(self) -> str:
        total = len(self.story.steps)
        if not self.done:
            return f"the start; {total} step{'' if total == 1 else 's'}"
        several = self.done - self.since > 1
        steps = f"steps {self.since + 1} to {self.done}" if several else f"step {self.done}"
        return f"{steps} of {total}   [5] placed  -5 removed  * pattern"

    def _grid(self, cells: Sequence[str], other_lines: int, live: bool) -> list[str]:
        shape, picture = self.story.shape, self.story.grid.to_picture()
        down, across, least = shape.rows, shape.columns, len(f"[{shape.digits[-1]}]")
        least = max(least, len(f"c{across}"))
        widths = [max(width, least) for width in column_widths(cells, across)]
        whole = render_text(picture, cells, widths, (range(down), range(across)))
        if not (live and is_screen()):
            return whole
        screen = shutil.get_terminal_size()
        room = screen.lines - other_lines - 1
        if width_of(whole[1]) <= screen.columns and (len(whole) <= room or down <= _FEWEST_ROWS):
            return whole
        row, column = (at + by for at, by in zip(self.focus, self.shift, strict=True))
        tops, lefts = band_starts(picture)
        # A band costs a border, and a stack a bar; the rest is labels and the note below.
        rows = _around(row, [1 + (n in tops) for n in range(down)], room - 4, _FEWEST_ROWS)
        widths = [
            max(least, *(width_of(cells[r * across + c]) for r in rows)) for c in range(across)
        ]
        costs = [width + 1 + 2 * (n in lefts) for n, width in enumerate(widths)]
        columns = _around(column, costs, screen.columns - 7, 1)
        note = wrap("Part of the grid; h j k l move it.")
        return [*render_text(picture, cells, widths, (rows, columns)), *note]


def _around(middle: int, costs: Sequence[int], budget: int, fewest: int) -> range:
    """The longest run about `middle` whose costs keep within the budget."""
    middle = min(max(middle, 0), len(costs) - 1)
    low, high = middle, middle + 1
    for index in sorted(range(len(costs)), key=lambda index: abs(index - middle)):
        wider = min(low, index), max(high, index + 1)
        if high - low >= fewest and sum(costs[slice(*wider)]) > budget:
            break
        low, high = wider
    return range(low, high)
