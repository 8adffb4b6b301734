"""XCSP3, through CPMpy's loader in a process of its own.

Importing pycsp3 changes Python's built-in types, reads `sys.argv` and writes files at exit.
"""

from __future__ import annotations

import json
import math
import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from defusedxml.ElementTree import ParseError, fromstring

from ....core.entry import Entry, InputError
from ....core.reader import Document
from ....core.wording import abridged
from ....read_limits import run_program
from ..expressions import Expression, variables_in
from ..stated import StatedProblem

_MOST_VARIABLES = 1_000_000
_PARTS = {"variables", "constraints", "objectives", "annotations"}
_CONNECTIVES = {"not", "and", "or", "xor", "iff", "ifThen", "ifThenElse"}
_ATTRIBUTES = {"id", "class", "note", "format", "size", "as", "for", "closed", "covered"}
_ATTRIBUTES |= {"circular", "offset", "collect", "startIndex", "zeroIgnored", "order"}
_TYPES = {"CSP", "COP", "integer", "expression", "sum", "minimum", "maximum", "nValues"}


def read(document: Document) -> list[Entry]:
    if not (find_spec("cpmpy") and find_spec("pycsp3")):
        raise InputError(f"{document.origin}: XCSP3 needs the extra cp: pip install '.[cp]'")
    source = f"{document.origin}:1"
    try:
        root = fromstring(document.text.lstrip())
        _check(root)
        problem = StatedProblem.from_dict(_loaded(root))
        problem.full_model()
    except ParseError as error:
        return [Entry(source=source, error=f"its XML is damaged: {error}")]
    except ValueError as error:
        return [Entry(source=source, error=str(error))]
    return [Entry(source=source, puzzle=problem, warning=_unused(problem))]


def _unused(problem: StatedProblem) -> str:
    """Arrays often have cells that nothing uses, which XCSP3's own solvers do not count."""
    rules = (x for x in problem.constraints if not _is_domain(x))
    used = variables_in((*rules, problem.objective))
    free = [v.name for n, v in enumerate(problem.variables) if n not in used and v.low < v.high]
    effect = "so each of their values counts as another solution"
    return f"only their domains restrict {abridged(free, 3)}, {effect}" if free else ""


def _is_domain(constraint: Expression) -> bool:
    match constraint:
        case ("in", ("var", _), _):  # as a domain with gaps is held
            return True
        case _:
            return False


def _check(root: Element) -> None:
    """Refuse what the loader would pass over in silence, such as `reifiedBy`."""
    if odd := [part.tag for part in root if part.tag not in _PARTS]:
        raise ValueError(f"<{odd[0]}> cannot be modelled")
    for element in root.iter():
        if element.tag in _CONNECTIVES:
            raise ValueError(f"<{element.tag}> around constraints cannot be modelled")
        if element.tag in ("minimize", "maximize") and [part.tag for part in element] == ["list"]:
            element.text = element[0].text  # the loader takes a <list> only beside <coeffs>
            del element[0]
        for name, value in element.attrib.items():
            if value not in _TYPES if name == "type" else name not in _ATTRIBUTES:
                raise ValueError(f'<{element.tag} {name}="{value[:40]}"> cannot be modelled')
    sizes = (re.findall("[0-9]+", array.get("size", "")) for array in root.iter("array"))
    if sum(math.prod(map(int, each)) for each in sizes) > _MOST_VARIABLES:
        raise ValueError(f"it has over {_MOST_VARIABLES:,} variables")


def _loaded(root: Element) -> dict[str, object]:
    code = (
        "import sys; sys.path[:], sys.argv[:] = sys.argv[1:], ['-nocompile'];"
        f"from {__package__}.xcsp3_loader import main; main()"
    )
    command = [sys.executable, "-P", "-c", code, *(each for each in sys.path if each)]
    with tempfile.TemporaryDirectory() as folder:
        given, output, errors = (Path(folder, name) for name in ("given", "output", "errors"))
        given.write_bytes(tostring(root))
        with given.open("rb") as xml:
            status = run_program(command, output, errors, xml)
        if status:
            cause = errors.read_text("utf-8", errors="replace").strip().rpartition("\n")[2]
            raise ValueError(cause or f"the XCSP3 loader ended with status {status}")
        return json.loads(output.read_bytes())
