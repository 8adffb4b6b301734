"""`puzzlebench explain`"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...models import Entry, InputError, read
from ...workshop import Explanation, explain
from ...workshop.explaining.steps import Walkthrough
from ..explanation.text import TextWriter, as_json
from ..options import add_analysis, limit_options, read_options
from ..output import Output, save

EXAMPLES = """\
  puzzlebench explain puzzle.txt
  puzzlebench explain puzzle.txt --step --view candidates
  puzzlebench explain marks.txt --all --techniques basic,fish
  puzzlebench explain puzzle.txt --guess --html solve.html

With --step: space goes forward, b back, p a whole pass; ? lists the other keys.
Keys may be piped: echo ppq | puzzlebench explain puzzle.txt --step"""

_PAGE_ENDINGS = ".html", ".htm"
_CLASHES = {
    "hint": ["all"],
    "all": ["guess"],
    "step": ["hint", "all", "json", "html", "out"],
    "json": ["html", "out", "view"],
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--step", action="store_true", help="draw each step, and wait for a key")
    add("--hint", action="store_true", help="give the next step only")
    add("--all", action="store_true", help="list every step available in the position")
    add("--guess", action="store_true", help="when stuck, go on by search and mark each guess")
    add(
        "--techniques",
        action="append",
        metavar="A,B",
        help="use only these, as `puzzlebench techniques` lists them (default: all)",
    )
    add("--view", choices=["values", "candidates"], help="how the grid is drawn")
    add(
        "--html",
        nargs="?",
        const="",
        metavar="FILE",
        help="write one web page, to a FILE that ends in .html (default: standard output)",
    )
    add("--out", type=Path, metavar="FILE", help="write the page here, whatever its ending")
    add_analysis(parser)


def disambiguate(words: list[str]) -> list[str]:
    """The word after `--html` is an INPUT, unless it is named like a page."""
    return [
        "--html=" if word == "--html" and not following.lower().endswith(_PAGE_ENDINGS) else word
        for word, following in zip(words, [*words[1:], ""], strict=False)
    ]


def run(arguments: Namespace) -> int:
    _check(arguments)
    as_page = arguments.html is not None or bool(arguments.out)
    path = Path(arguments.html) if arguments.html else arguments.out
    try:
        entries = read(arguments.inputs, **read_options(arguments))
    except InputError as error:
        if as_page and not path and "no such file" in str(error):
            raise InputError(f"{error}; to write the page there, say --out") from None
        raise
    if path:
        _protect_inputs(path, entries, arguments.techniques or [])
    extent = "hint" if arguments.hint else "all" if arguments.all else "solve"
    options: dict[str, Any] = limit_options(arguments)
    options |= {"techniques": arguments.techniques or "all", "extent": extent}
    if arguments.step:
        return _step(arguments, entries, options)
    writer, walkthroughs, failures = TextWriter(arguments.view), list[Walkthrough](), list[bool]()

    def show(explanation: Explanation) -> None:
        walkthrough = Walkthrough(explanation, extent)
        output.advance()
        if as_page:
            walkthroughs.append(walkthrough)
            output.caution(explanation.entry)
            if walkthrough.failed:
                output.warn(explanation.entry, explanation.message)
        elif arguments.json:
            output.print_json(explanation.entry, as_json(walkthrough))
        else:
            output.print("\n" * bool(failures) + "\n".join(writer.lines(walkthrough)))
        failures.append(walkthrough.failed)

    try:
        with Output(len(entries)) as output:
            explain(entries, guess=arguments.guess, on_explanation=show, **options)
    finally:
        if walkthroughs:  # after Ctrl-C, those that were finished
            from ..explanation.html import render

            save(render(walkthroughs, arguments.view), path)
    return int(any(failures))


def _step(arguments: Namespace, entries: Sequence[Entry], options: dict[str, Any]) -> int:
    from ..stepper.keyboard import keyboard
    from ..stepper.screen import Stepper

    def solve(entry: Entry, guess: bool) -> Walkthrough:
        with Output(1):
            return Walkthrough(
                explain(entry, guess=guess or arguments.guess, **options)[0], "solve"
            )

    with keyboard(not {"-", "/dev/stdin", "/dev/fd/0"}.isdisjoint(arguments.inputs)) as keys:
        return int(Stepper(keys, solve, arguments.view).walk(entries))


def _check(arguments: Namespace) -> None:
    given = {name for name, value in vars(arguments).items() if value not in (None, False)}
    for one, others in _CLASHES.items():
        for other in others:
            if {one, other} <= given:
                raise InputError(f"--{one} and --{other} do not go together; choose one")
    if out := arguments.out:
        if arguments.html:
            raise InputError("--html FILE and --out both name the page; choose one")
        if arguments.html is None and out.suffix.lower() not in _PAGE_ENDINGS:
            raise InputError(f"{out}: --out is for the page; add --html, or redirect the text")


def _protect_inputs(path: Path, entries: Sequence[Entry], techniques: Sequence[str]) -> None:
    """Refuse to overwrite any puzzles: in `--html *.html`, the first input looks like the page."""
    if not path.is_file():
        return
    names = {entry.source.rpartition(":")[0] for entry in entries}
    names.update(name.strip() for choice in techniques for name in choice.split(","))
    is_input = any(os.path.isfile(name) and path.samefile(name) for name in names)
    if not is_input and not path.read_bytes().lower().startswith(b"<!doctype html"):
        with suppress(InputError):
            is_input = any(entry.puzzle for entry in read(path))
    if is_input:
        raise InputError(f"{path}: the page would overwrite an input; name another file")
