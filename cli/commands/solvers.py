"""`puzzlebench solvers`"""

from __future__ import annotations

import copy
import json
import textwrap
from argparse import ArgumentParser, Namespace
from typing import Any

from ...models import InputError
from ...solvers import Solver, get_solver, solver_names
from ...solvers.interface import option_text
from ...solvers.registry import choices_of, options_of
from ..options import add_json

EXAMPLES = """\
  puzzlebench solvers
  puzzlebench compare --solver sat:engine=cadical195:amo=seqcounter,cpsat:model=int"""


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser, "backend")


def run(arguments: Namespace) -> int:
    for backend in map(_describe, solver_names()):
        if arguments.json:
            print(json.dumps(backend, default=str))
            continue
        lines = [backend["description"]] if backend["description"] else []
        lines += [] if backend["available"] else [f"Unavailable: {backend['reason']}"]
        for name, option in backend["options"].items():
            values = dict.fromkeys(map(option_text, [option["default"], *option["choices"]]))
            lines.append(f"{name}={' | '.join(values)}")
            if backend["available"] and option["installed"] != option["choices"]:
                lines.append(f"Installed here: {', '.join(map(option_text, option['installed']))}")
        print(backend["name"])
        for line in lines:
            print(textwrap.fill(line, 80, initial_indent="  ", subsequent_indent="      "))
    if not arguments.json:
        print("\nThe first value is the default. Set options as in sat:engine=glucose3:amo=ladder")
    return 0


def _describe(name: str) -> dict[str, Any]:
    description, options = "", {}
    try:
        solver = get_solver(name)
    except InputError as error:
        reason = str(error)
    else:
        reason = solver.unavailable()
        description = (type(solver).__doc__ or "").strip().partition("\n")[0]
        options = {
            option: {"default": getattr(solver, option), "choices": list(choices_of(hint))}
            | {"installed": [x for x in choices_of(hint) if _is_installed(solver, option, x)]}
            for option, hint in options_of(type(solver)).items()
        }
    listed = {"name": name, "description": description, "available": not reason}
    return listed | {"reason": reason, "options": options}


def _is_installed(solver: Solver, option: str, value: object) -> bool:
    changed = copy.copy(solver)
    object.__setattr__(changed, option, value)
    return not changed.unavailable()
