"""The drawing as SVG, with no script, style sheet or id, so that it can be put into any page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from unicodedata import combining, east_asian_width

from ...models import Puzzle, Solution
from ...models.core.picture import Disc, Label, Lines, Mark
from ...models.families.sudoku.drawing.figure import Figure, figure_of, look_of
from ...models.formats.wrapping import tidy, wrap

_PIXELS_A_UNIT = 0.5


def puzzle_svg(
    puzzle: Puzzle,
    *,
    title: str = "",
    solution: Solution | None = None,
    shaded: Iterable[int] = (),
    legend: bool = True,
) -> str:
    """The text of an SVG picture. Nothing is solved or checked.

    `solution` fills the blanks. `shaded` numbers cells from 0, row by row. Without `legend`, the
    rules are not stated under the grid, and those that have no marking do not show at all.
    """
    figure = figure_of(puzzle, solution, shaded=shaded)
    return svg_of(figure, title, "", figure.legend if legend else ())


def svg_of(figure: Figure, title: str, level: str, legend: Sequence[str]) -> str:
    size = max(figure.width / 40, 16)
    left, top, pad = -figure.margin, -figure.margin, size / 2
    right, bottom = left + figure.width, top + figure.height
    room = figure.width - _width(level) * size - size * bool(level)
    heading = wrap(tidy(title), room, lambda text: 1.15 * 1.4 * size * _width(text))
    marks = list(figure.marks)
    if heading or level:
        top -= 1.9 * size * max(len(heading), 1)
        marks += [Label("quiet", (right, top + 0.8 * size), level, size, "end")] * bool(level)
    for number, line in enumerate(heading):
        at = left, top + (0.7 + 1.9 * number) * size
        marks.append(Label("bold", at, line, 1.4 * size, "start"))
    bottom += pad * bool(legend)
    for each in legend:
        for line in wrap(tidy(each), figure.width, lambda text: size * _width(text)):
            marks.append(Label("clue", (left, bottom + 0.7 * size), line, size, "start"))
            bottom += 1.35 * size
    x, y, wide, high = left - pad, top - pad, figure.width + 2 * pad, bottom - top + 2 * pad
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x:g} {y:g} {wide:g} {high:g}" '
            f'width="{wide * _PIXELS_A_UNIT:.0f}" height="{high * _PIXELS_A_UNIT:.0f}" role="img" '
            'font-family="DejaVu Sans, Verdana, sans-serif" '
            'stroke-linecap="round" stroke-linejoin="round">',
            f"<title>{escape(tidy(title) or 'A puzzle')}</title>",
            f'<rect x="{x:g}" y="{y:g}" width="{wide:g}" height="{high:g}" fill="#fff"/>',
            *map(_element, marks),
            "</svg>\n",
        ]
    )


def _width(text: str) -> float:
    """In ems, and on the wide side: the viewer picks the font."""

    def one(letter: str) -> float:
        if east_asian_width(letter) in "WF" or letter in "MWmw@%":
            return 1
        if letter in " .,:;'()fijlrtI":
            return 0.4
        return 0.64 if letter.islower() or letter.isdigit() else 0.8

    return sum(one(letter) for letter in text if not combining(letter))


def path_data(lines: Lines) -> str:
    end = "Z" * lines.closed
    return "".join("M" + "L".join(f"{x:g} {y:g}" for x, y in path) + end for path in lines.paths)


def _element(mark: Mark) -> str:
    look = look_of(mark)
    paint = f'fill="{_grey(look.fill)}"'
    if look.stroke is not None:
        paint += f' stroke="{_grey(look.stroke)}" stroke-width="{look.width:g}"'
    if look.dash:
        paint += f' stroke-dasharray="{look.dash[0]:g} {look.dash[1]:g}"'
    if isinstance(mark, Lines):
        return f'<path d="{path_data(mark)}" {paint}/>'
    x, y = mark.at
    if isinstance(mark, Disc):
        return f'<circle cx="{x:g}" cy="{y:g}" r="{mark.radius:g}" {paint}/>'
    font = f'font-size="{mark.size:g}" text-anchor="{mark.anchor}"'
    font += ' font-weight="bold"' * look.bold
    return f'<text x="{x:g}" y="{mark.baseline:g}" {font} {paint}>{escape(mark.text)}</text>'


def _grey(level: int | None) -> str:
    return "none" if level is None else f"#{f'{level:02x}' * 3}"
