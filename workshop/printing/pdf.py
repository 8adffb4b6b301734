"""Draws marks and text into a PDF file. Lengths are in points."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fpdf import FPDF

from ...models import InputError
from ...models.core.marks import STYLES, Disc, Label, Lines, Mark, Point, Style, style_of

_WEIGHTS = {STYLES["thin"]: (0.3, 0.6), STYLES["thick"]: (1.5, 2.4)}
"""The least and greatest line widths, so that boxes stand out in cells of any size."""
# Hebrew and Arabic to Tibetan and Myanmar; Khmer; and the presentation forms.
_NEEDS_SHAPING = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Pdf:
    def __init__(self, size: tuple[float, float], title: str, fonts: Sequence[Path]) -> None:
        self._pdf: Any = FPDF(unit="pt", format=size)
        pdf = self._pdf
        pdf.set_auto_page_break(False)
        pdf.set_creator("puzzlebench")
        pdf.c_margin = 0
        if title:
            pdf.set_title(title)
        # Importing matplotlib only to ask where it keeps its fonts would take half a second.
        package = find_spec("matplotlib")
        folder = Path((package and package.origin) or "").parent / "mpl-data/fonts/ttf"
        pdf.add_font("main", "", folder / "DejaVuSans.ttf")
        pdf.add_font("main", "B", folder / "DejaVuSans-Bold.ttf")
        fallbacks = [f"fallback{number}" for number in range(len(fonts))]
        for name, path in zip(fallbacks, fonts, strict=True):
            try:
                pdf.add_font(name, "", path)
            except Exception as error:  # fontTools has no one exception for a bad file
                raise InputError(f"{path}: cannot be used as a font: {error}") from None
        if fallbacks:
            pdf.set_fallback_fonts(fallbacks, exact_match=False)
        self._known = set(pdf.fonts["main"].cmap).intersection(pdf.fonts["mainB"].cmap)
        self._known.update(code for name in fallbacks for code in pdf.fonts[name].cmap)
        self._shapes = find_spec("uharfbuzz") is not None
        self._style: tuple[Style, float] | None = None

    def font_warnings(self, text: str) -> list[str]:
        """Warnings about letters that the fonts lack or cannot shape."""
        found = []
        if lacking := [c for c in dict.fromkeys(text) if self._substitute(c) == "\ufffd" != c]:
            some = " ".join(f"{c} (U+{ord(c):04X})" for c in lacking[:4])
            more = f" and {len(lacking) - 4} more" * (len(lacking) > 4)
            found.append(
                f"the font lacks {some}{more}, printed as \ufffd; name another with --font"
            )
        if not self._shapes and _NEEDS_SHAPING.search(self._printable(text)):
            found.append("its letters are not joined or ordered correctly; pip install uharfbuzz")
        return found

    def _substitute(self, letter: str) -> str:
        if ord(letter) in self._known:
            return letter
        return "" if unicodedata.category(letter) == "Cf" else "\ufffd"

    def _printable(self, text: str) -> str:
        return text if text.isascii() else "".join(map(self._substitute, text))

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        fonts = self._pdf.fonts
        order = [fonts["mainB" if bold else "main"], *list(fonts.values())[2:]]
        codes = map(ord, self._printable(text))
        return sum(next(f.cw[c] for f in order if c in f.cmap) for c in codes) * size / 1000

    def add_page(self) -> None:
        self._pdf.add_page()
        self._pdf._out("1 J 1 j")  # round ends and corners
        self._style = None

    def bookmark(self, title: str, y: float) -> None:
        self._pdf.set_y(y)
        self._pdf.start_section(title)

    def draw(self, marks: Iterable[Mark], origin: Point = (0, 0), scale: float = 1) -> None:
        pdf, (left, top) = self._pdf, origin
        for mark in marks:
            style = style_of(mark)
            self._use(style, scale)
            if isinstance(mark, Label):
                at = left + mark.at[0] * scale, top + mark.at[1] * scale
                self._write(mark._replace(at=at, size=mark.size * scale), style)
            elif isinstance(mark, Disc):
                x, y = left + mark.at[0] * scale, top + mark.at[1] * scale
                radius = mark.radius * scale
                paint = "D" * (style.stroke is not None) + "F" * (style.fill is not None)
                pdf.ellipse(x - radius, y - radius, 2 * radius, 2 * radius, paint)
            else:
                self._trace(mark, style, left, pdf.h - top, scale)

    def _trace(self, lines: Lines, style: Style, left: float, top: float, scale: float) -> None:
        """Draw all as one path, or a viewer would show seams between shaded cells."""
        steps = []
        for path in lines.paths:
            for number, (x, y) in enumerate(path):
                steps.append(
                    f"{left + x * scale:.2f} {top - y * scale:.2f} {'l' if number else 'm'}"
                )
            steps += "h" * lines.closed
        steps.append("S" if style.fill is None else "f" if style.stroke is None else "B")
        self._pdf._out(" ".join(steps))

    def _use(self, style: Style, scale: float) -> None:
        if self._style == (style, scale):
            return
        self._style, pdf = (style, scale), self._pdf
        if style.fill is not None:
            pdf.set_fill_color(style.fill)
            pdf.set_text_color(style.fill)
        if style.stroke is not None:
            pdf.set_draw_color(style.stroke)
            least, most = _WEIGHTS.get(style, (0.3, 99))
            pdf.set_line_width(min(max(style.width * scale, least), most))
            pdf.set_dash_pattern(*(length * scale for length in style.dash or ()))

    def _write(self, label: Label, style: Style) -> None:
        pdf, text = self._pdf, self._printable(label.text)
        pdf.set_font("main", "B" * style.bold, label.size)
        shaped = self._shapes and bool(_NEEDS_SHAPING.search(text))
        if shaped:
            pdf.set_text_shaping(True)
        width = pdf.get_string_width(text) if shaped else self.measure(text, label.size, style.bold)
        x = label.at[0] - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
        if text.isascii():
            pdf.text(x, label.baseline, text)
            return
        # Only a cell falls back on other fonts. It puts the baseline 0.8 of the way down.
        pdf.set_xy(x, label.baseline - 0.8 * label.size)
        pdf.cell(width, label.size, text)
        pdf.set_text_shaping(False)

    def output(self) -> bytes:
        return bytes(self._pdf.output())
