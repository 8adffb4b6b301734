"""The screen of `explain --step`, and what each key does to it."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...models import Entry
from ...models.formats.terminal import band_starts, column_widths, render_text
from ...models.formats.wrapping import width_of
from ...workshop.explaining.steps import Walkthrough
from ..explanation.text import end_lines, position_cells, refusal, step_lines
from ..output import is_screen, place, small_print, wrap
from .keyboard import ESCAPE, Keys

_KEYS = "space next, b back, p pass, v view, e end, q quit, ? help"
_FEWEST_ROWS = 9
_HELP = {
    "space, Enter, n, right": "the next step; space leaves a finished puzzle",
    "b, Backspace, left": "the step before",
    "p, down": "a whole pass: what one technique does with what is already open",
    "P, up": "back to the end of the pass before",
    "s, Home; e, End": "the start; the end",
    "v, c": "values or candidates; a step that eliminates always shows candidates",
    "g": "when stuck, go on by guessing",
    "h, j, k, l": "move a grid that does not fit",
    "q": "quit",
}
_SEQUENCES = {"C": "right", "D": "b", "B": "p", "A": "P", "H": "s", "F": "e"}
_SEQUENCES |= {"1~": "s", "7~": "s", "4~": "e", "8~": "e", "6~": "p", "5~": "P"}
_SYNONYMS = {"\x7f": "b", "\b": "b", "c": "v", "\x04": "q", "Q": "q"}
_SHIFTS = {"h": (0, -1), "j": (1, 0), "k": (-1, 0), "l": (0, 1)}


@dataclass(frozen=True)
class Frame:
    """The position after `done` steps, with those from `since` on marked."""

    walkthrough: Walkthrough
    candidates: bool
    done: int = 0
    since: int = 0
    shift: tuple[int, int] = (0, 0)
    """Rows and columns from the latest change to the middle of a grid that does not fit."""

    @property
    def at_end(self) -> bool:
        return self.done == len(self.walkthrough.steps)

    @property
    def focus(self) -> tuple[int, int]:
        steps = self.walkthrough.steps[self.since : self.done]
        changes = [*steps[-1].placements, *steps[-1].eliminations] if steps else []
        changes = self.walkthrough.on_grid(changes)
        return divmod(changes[0].variable if changes else 0, self.walkthrough.shape.columns)

    def lines(self, live: bool) -> list[str]:
        walkthrough, steps = self.walkthrough, self.walkthrough.steps[self.since : self.done]
        needed = any(step.eliminations for step in steps) or (
            self.at_end and walkthrough.fell_short
        )
        cells = position_cells(walkthrough, self.done, self.candidates or needed, self.since)
        head = wrap(f"{place(walkthrough.explanation.entry)}: {self._progress()}")
        if not self.done:
            head += [
                line for note in small_print(walkthrough.explanation.entry) for line in wrap(note)
            ]
        foot = [
            line for n, step in enumerate(steps, self.since + 1) for line in step_lines(step, n)
        ]
        if self.at_end:
            offer = " Press g to go on by guessing." if live else " With --guess it goes on."
            foot += wrap(walkthrough.explanation.message + offer * walkthrough.is_stuck)
        if live:
            foot += wrap(_KEYS.replace("next", "leave") if self.at_end else _KEYS)
        return [*head, *self._grid(cells, len(head) + len(foot), live), *foot]

    def _progress(self) -> str:
        total = len(self.walkthrough.steps)
        if not self.done:
            return f"the start; {total} step{'' if total == 1 else 's'}"
        several = self.done - self.since > 1
        steps = f"steps {self.since + 1} to {self.done}" if several else f"step {self.done}"
        return f"{steps} of {total}   [5] placed  -5 removed  * pattern"

    def _grid(self, cells: Sequence[str], other_lines: int, live: bool) -> list[str]:
        shape, picture = self.walkthrough.shape, self.walkthrough.grid.to_picture()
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


class Stepper:
    """Steps through explanations. `solve` takes an entry, and whether guessing is allowed."""

    def __init__(
        self, keys: Keys, solve: Callable[[Entry, bool], Walkthrough], view: str | None
    ) -> None:
        self._keys = keys
        self._solve = solve
        self._view = view
        self._drawn = 0

    def walk(self, entries: Sequence[Entry]) -> bool:
        """Step through each entry until the user quits. Returns whether any failed."""
        failed = False
        for number, entry in enumerate(entries):
            print(end="\n" * bool(number))
            self._drawn = 0
            walkthrough = self._solve(entry, False)
            failed |= walkthrough.failed
            if not walkthrough.has_grid:
                print(*refusal(walkthrough), sep="\n")
                continue
            candidates = self._view == "candidates" if self._view else walkthrough.has_marks
            frame, wants_more = self._interact(Frame(walkthrough, candidates))
            failed |= frame.walkthrough.failed
            if frame.at_end and frame.walkthrough.fell_short:
                print("", *end_lines(frame.walkthrough), sep="\n")
            if not wants_more:
                break
        return failed or not all(entry.puzzle for entry in entries)

    def _interact(self, frame: Frame) -> tuple[Frame, bool]:
        """Obey keys. Returns the last frame, and whether to go on to the next puzzle."""
        self._show(frame.lines(self._keys.live))
        while True:
            key = _named(self._keys.next())
            if key == "q":
                return frame, False
            if key == "?":
                self._show(_help(frame.walkthrough))
                continue
            if key == "g" and frame.at_end and frame.walkthrough.is_stuck:
                walkthrough = self._solve(frame.walkthrough.explanation.entry, True)
                frame = _go(replace(frame, walkthrough=walkthrough), frame.done + 1)
            elif moved := _after(frame, key):
                frame = moved
            else:
                return frame, True
            self._show(frame.lines(self._keys.live))

    def _show(self, lines: list[str]) -> None:
        """Draw over the last frame. No alternate screen is used, so the final frame stays."""
        if self._drawn:
            print(f"\x1b[{self._drawn}F\x1b[J" if self._keys.live and is_screen() else "\n", end="")
        print("\n".join(lines), flush=True)
        columns = shutil.get_terminal_size().columns
        self._drawn = sum(max(1, -(-width_of(line) // columns)) for line in lines)


def _named(key: str | None) -> str:
    if key is None:  # no keys are left, so run on to the finish
        return " "
    if key.startswith(ESCAPE):
        return _SEQUENCES.get(key[2:], ESCAPE)
    return _SYNONYMS.get(key, key)


def _after(frame: Frame, key: str) -> Frame | None:
    """The frame after a key, or None past the end. A key with no other meaning goes forward."""
    walkthrough, done = frame.walkthrough, frame.done
    if key in _SHIFTS:
        sides = walkthrough.shape.rows, walkthrough.shape.columns
        row, column = (
            min(max(shift + 3 * by, -at), side - 1 - at)
            for at, shift, by, side in zip(
                frame.focus, frame.shift, _SHIFTS[key], sides, strict=True
            )
        )
        return replace(frame, shift=(row, column))
    match key:
        case "v":
            return replace(frame, candidates=not frame.candidates)
        case "b":
            return _go(frame, done - 1)
        case "s":
            return _go(frame, 0)
        case "e":
            return _go(frame, len(walkthrough.steps))
        case "p" if not frame.at_end:
            return _go(frame, min(end for end in walkthrough.pass_ends if end > done), since=done)
        case "P":
            ends = [0, 0, *(end for end in walkthrough.pass_ends if end < done)]
            return _go(frame, ends[-1], since=ends[-2])
        case "p" | "g" | "\x1b":
            return frame
    # An arrow that is held down must not run off the end.
    return None if frame.at_end and key != "right" else _go(frame, done + 1)


def _go(frame: Frame, done: int, since: int | None = None) -> Frame:
    done = min(max(done, 0), len(frame.walkthrough.steps))
    return Frame(
        frame.walkthrough, frame.candidates, done, max(done - 1, 0) if since is None else since
    )


def _help(walkthrough: Walkthrough) -> list[str]:
    lines = [line for keys, use in _HELP.items() for line in wrap(use, f"{keys:24}", " " * 24)]
    return [
        *lines,
        "",
        *(line for note in walkthrough.notation() for line in wrap(note, rest="  ")),
    ]
