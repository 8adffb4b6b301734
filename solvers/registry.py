"""Backends by name: `engine` or `engine:option=value:option=value`."""

from __future__ import annotations

import dataclasses
import importlib
import itertools
import re
import typing
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..models import InputError
from .interface import Solver, option_text

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_BUILT_IN = {
    "deduction": (".deduction.backend", "Deduction"),
    "backtrack": (".backtrack", "Backtrack"),
    "cpsat": (".cpsat", "CpSat"),
    "sat": (".sat", "Sat"),
    "colouring": (".colouring", "Colouring"),
    "fast": (".fast", "Fast"),
    "bfs": (".paths.bfs", "Bfs"),
    "astar": (".paths.astar", "AStar"),
    "idastar": (".sliding.idastar", "IdaStar"),
    "minimax": (".minimax", "Minimax"),
    "alphabeta": (".alphabeta.backend", "AlphaBeta"),
    "dlx": (".dlx", "Dlx"),
    "mip": (".mip", "Mip"),
    "dimacs": (".dimacs", "Dimacs"),
    "minizinc": (".minizinc", "MiniZinc"),
}

ENGINES = ("ortools", "python-sat", "networkx")
"""The packages whose versions a run records."""

_Choice = str | Solver | type[Solver]
Solvers = _Choice | Iterable[_Choice]
"""Names (with commas between them, and `|` between values to sweep), Solvers or their classes."""


def solver_names() -> list[str]:
    """The built-in backends, then those of the entry point group `puzzlebench.solvers`."""
    return list(dict.fromkeys([*_BUILT_IN, *sorted(_plugins().names)]))


def get_solver(name: str) -> Solver:
    """The backend that a name such as `sat:engine=cadical195` stands for.

    `label=sat:engine=cadical195` also gives it a name of its own.
    """
    label, (engine, *settings) = _split(name)
    kind = _solver_class(engine)
    known = options_of(kind)
    options: dict[str, Any] = {}
    for setting in settings:
        option, equals, text = (part.strip() for part in setting.partition("="))
        if option not in known:
            offered = ", ".join(known) or "none"
            raise InputError(f"{engine} has no option {option!r}; its options: {offered}")
        if not equals or option in options:
            raise InputError(f"{name}: give {option} once, as {option}=VALUE")
        options[option] = _parse(text, known[option], f"{engine}:{option}")
    try:
        solver = kind(**options)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None
    # Not plain assignment: the class may be a frozen dataclass.
    object.__setattr__(solver, "_spec", ":".join([engine, *settings]))
    object.__setattr__(solver, "name", label or solver._spec)
    return solver


def _split(name: str) -> tuple[str, list[str]]:
    """The label, if any; then the engine and its settings."""
    labelled = re.fullmatch(r"([^:]+)=([^:=]+(?::.*)?)", name.strip(), re.DOTALL)
    label, rest = labelled.groups() if labelled else ("", name)
    return label.strip(), [part.strip() for part in rest.split(":")]


def _sweep(name: str) -> list[str]:
    """A name for each combination of the values in `sat:engine=a|b:amo=c|d`."""
    label, (engine, *settings) = _split(name)
    choices = [
        [f"{option}{equals}{value.strip()}" for value in values.split("|")]
        for option, equals, values in (setting.partition("=") for setting in settings)
    ]
    names = [":".join([engine, *each]) for each in itertools.product(*choices)]
    if label and len(names) > 1:
        raise InputError(f"{name}: a sweep is several solvers, so it cannot have one name")
    return [name] if label else names


def resolve(choices: Solvers) -> list[Solver]:
    """Solver objects with distinct names."""
    solvers: list[Solver] = []
    several = isinstance(choices, Iterable) and not isinstance(choices, str)
    for choice in choices if several else [choices]:  # pyright: ignore
        if isinstance(choice, str):
            names = [each for name in choice.split(",") if name.strip() for each in _sweep(name)]
            solvers += map(get_solver, names)
        else:
            solvers.append(choice() if isinstance(choice, type) else choice)
            if not isinstance(solvers[-1], Solver):
                raise InputError(f"{choice!r} is not a Solver")
    names = [str(solver) for solver in solvers]
    if not names:
        raise InputError("name at least one solver; `puzzlebench solvers` lists them")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the solver {twice[0]} is named twice; give one a name, as in b=sat")
    return solvers


def options_of(kind: type[Solver]) -> dict[str, Any]:
    """The type of each option."""
    if not dataclasses.is_dataclass(kind):
        return {}
    hints = typing.get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind) if field.init}


def choices_of(hint: Any) -> Sequence[Any]:
    """The values that an option of this type can have; empty if they cannot be listed."""
    if typing.get_origin(hint) is typing.Literal:
        return typing.get_args(hint)
    return (False, True) if hint is bool else ()


def _parse(text: str, hint: Any, option: str) -> Any:
    if choices := choices_of(hint):
        for choice in choices:
            if option_text(choice).lower() == text.lower():
                return choice
        offered = ", ".join(map(option_text, choices))
        raise InputError(f"{option} cannot be {text!r}; choose from {offered}")
    number = next((kind for kind in (hint, *typing.get_args(hint)) if kind in (int, float)), str)
    try:
        return number(text)
    except ValueError:
        raise InputError(f"{option} must be a number, not {text!r}") from None


def _solver_class(engine: str) -> type[Solver]:
    if engine in _BUILT_IN:
        module, name = _BUILT_IN[engine]
        return getattr(importlib.import_module(f".backends{module}", __package__), name)
    plugins = _plugins()
    if engine not in plugins.names:
        raise InputError(f"no solver is named {engine!r}; choose from {', '.join(solver_names())}")
    try:
        kind = plugins[engine].load()
    except Exception as error:
        raise InputError(f"{engine}: cannot load {plugins[engine].value}: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, Solver)):
        raise InputError(f"{engine}: {plugins[engine].value} is not a Solver class")
    return kind


def _plugins() -> EntryPoints:
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    return entry_points(group="puzzlebench.solvers")
