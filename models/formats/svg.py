"""Draws a Picture as SVG, with no script, style sheet or id, so that it fits into any page."""

from __future__ import annotations

from html import escape
from typing import NamedTuple

from ..core.marks import Disc, Label, Lines, Mark, style_of
from ..core.picture import Picture, lay_out
from .wrapping import tidy, width_of, wrap

_PIXELS_A_UNIT = 0.5


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str | float]
    text: str = ""

    def __str__(self) -> str:
        values = (f"{v}" if isinstance(v, str) else f"{v:g}" for v in self.attributes.values())
        start = " ".join([self.tag, *map('{}="{}"'.format, self.attributes, values)])
        return f"<{start}>{escape(tidy(self.text))}</{self.tag}>" if self.text else f"<{start}/>"


def element(mark: Mark, css_class: str = "") -> Element:
    """A mark in its own style; or in a CSS class, which must paint it and centre its text."""
    style = style_of(mark)
    paint: dict[str, str | float] = {"font-weight": "bold"} if style.bold else {}
    paint["fill"] = _colour(style.fill)
    if style.stroke is not None:
        paint |= {"stroke": _colour(style.stroke), "stroke-width": style.width}
    if style.dash:
        paint["stroke-dasharray"] = f"{style.dash[0]:g} {style.dash[1]:g}"
    if css_class:
        paint = {"class": css_class}
    if isinstance(mark, Lines):
        paths = ("L".join(f"{x:g} {y:g}" for x, y in path) for path in mark.paths)
        return Element("path", {"d": "".join(f"M{p}{'Z' * mark.closed}" for p in paths), **paint})
    x, y = mark.at
    if isinstance(mark, Disc):
        return Element("circle", {"cx": x, "cy": y, "r": mark.radius, **paint})
    place = {"x": x, "y": y if css_class else mark.baseline, "font-size": mark.size}
    return Element("text", {**place, "text-anchor": mark.anchor, **paint}, mark.text)


def render_svg(picture: Picture, title: str = "", level: str = "") -> str:
    """The picture with its legend below, and above it a title and a level of difficulty."""
    figure, legend = lay_out(picture), picture.legend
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
            *(str(element(mark)) for mark in marks),
            "</svg>\n",
        ]
    )


def _width(text: str) -> float:
    """A generous estimate in ems, since the viewer picks the font."""

    def one(letter: str) -> float:
        if width_of(letter) > 1 or letter in "MWmw@%":
            return 1
        if letter in " .,:;'()fijlrtI":
            return 0.4
        return 0.64 if letter.islower() or letter.isdigit() else 0.8

    return sum(one(letter) for letter in text if width_of(letter))


def _colour(colour: int | str | None) -> str:
    return f"#{f'{colour:02x}' * 3}" if isinstance(colour, int) else colour or "none"
