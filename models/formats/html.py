"""Renders an HTML page that needs no network, from a folder of templates.

The folder has `page.html`, `page.css` and perhaps `page.js`. The template gets the last two as
`style` and `script`, and their Content-Security-Policy as `policy`.
"""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..core.wording import printable


def render_page(folder: Path, clean: Callable[[str], str] = printable, **values: object) -> str:
    """Every text that is not Markup goes through `clean`, and is then escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: clean(value) if type(value) is str else value,
    )
    style = (folder / "page.css").read_text(encoding="utf-8")
    own = {"style": style, "script": _script(folder), "policy": content_policy(folder)}
    page = environment.get_template("page.html")
    return page.render(values, **{name: Markup(text) for name, text in own.items()})


def content_policy(folder: Path) -> str:
    """A policy that allows the page's own styles and script, and nothing else."""
    digest = base64.b64encode(hashlib.sha256(_script(folder).encode()).digest()).decode()
    return f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"


def _script(folder: Path) -> str:
    return "".join(path.read_text(encoding="utf-8") for path in folder.glob("page.js"))
