"""The backends by name, and where each is a default.

A name is `engine` or `engine:option=value:option=value`. A backend is imported when it is used.
The engine may be a user's class, as `file.py:Class`.
"""

from __future__ import annotations

import dataclasses
import enum
import importlib
import itertools
import os
import re
import typing
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from ..models import InputError
from ..models.python.files import PythonFile, split_reference
from .interface import Solver, option_text

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints


class View(enum.Enum):
    """How backends take a puzzle. `defaults` finds one for each puzzle."""

    MODEL = enum.auto()
    LARGE = enum.auto()  # a LargeModel, or a Model for each bound
    FINITE_PATH = enum.auto()
    SHORTEST_PATH = enum.auto()
    GAME = enum.auto()
    OBJECTIVE = enum.auto()


class Backend(NamedTuple):
    """A built-in backend's class, and the Views and the names of families where it is a default."""

    location: str
    compared: Sequence[View | str] = ()
    """Where it takes part in a comparison that names no solver."""
    with_options: Mapping[str, View | str] = {}
    """Other settings of it that take part, and where."""
    preferred: Mapping[View | str, int] = {}
    """Where it is the first (1) or second (2) choice. A family's choices come before a View's."""
    last_resort: Sequence[View | str] = ()
    """Where it finds some solution at once, if the first choice finds none in time."""
    last: bool = False
    """Whether a comparison lists it after the other backends."""
    if_takes_all: Sequence[str] = ()
    """The families where it joins such a comparison, if it refuses none of the puzzles."""
    tried: Mapping[View | str, str | None] = {}
    """Where `auto` tries it before the first choice, and its setting there; None is not to."""
    if_small: Sequence[str] = ()
    """The families where `auto` tries it only on a small puzzle."""


MODEL, LARGE, FINITE_PATH, SHORTEST_PATH, GAME, OBJECTIVE = View
_MODELS = MODEL, LARGE, FINITE_PATH
_ENCODED = *_MODELS, SHORTEST_PATH, OBJECTIVE
_LEARNING_PAYS = [
    *("akari", "heyawake", "masyu", "nurikabe", "shikaku", "skyscrapers", "slitherlink"),
    *("star-battle", "tents", "yajilin"),
]
"""Where `sat` beats `cp` on all but small grids, by tests/benchmarks/peers.py --beside."""
_SHORT_TRY: dict[View | str, str | None] = {
    **dict.fromkeys([MODEL, OBJECTIVE], "conflicts=2000"),
    "colouring": "conflicts=50000",
    "fillomino": None,
}

BUILT_IN = {
    "deduction": Backend(
        "deduction.backend:Deduction",
        [MODEL, "sliding"],
        {"guess=true": MODEL},
        last_resort=["sliding"],
    ),
    "backtrack": Backend("backtrack:Backtrack", [*_MODELS, OBJECTIVE]),
    "cpsat": Backend(
        "cpsat:CpSat", _ENCODED, preferred={**dict.fromkeys(_MODELS, 2), OBJECTIVE: 1}, last=True
    ),
    "sat": Backend(
        "sat:Sat", _ENCODED, preferred={**dict.fromkeys(_MODELS, 1), OBJECTIVE: 2}, last=True
    ),
    "colouring": Backend(
        "colouring:Colouring", [MODEL, "colouring"], {"greedy=DSATUR": "colouring"}, last=True
    ),
    "fast": Backend("fast:Fast", if_takes_all=["sudoku"], tried={"sudoku": ""}),
    "bfs": Backend("paths:Bfs", [SHORTEST_PATH], preferred={SHORTEST_PATH: 2}),
    "astar": Backend("sliding.astar:AStar", [SHORTEST_PATH], preferred={SHORTEST_PATH: 1}),
    "idastar": Backend("sliding.idastar:IdaStar", ["sliding"], preferred={"sliding": 1}),
    "minimax": Backend("minimax:Minimax", [GAME], preferred={GAME: 1}),
    "alphabeta": Backend("alphabeta.backend:AlphaBeta", ["othello"], preferred={"othello": 1}),
    "cp": Backend("cp.backend:Cp", tried=_SHORT_TRY, if_small=_LEARNING_PAYS),
    "auto": Backend("auto:Auto"),
    "dlx": Backend("dlx:Dlx"),
    "mip": Backend("mip:Mip"),
    "dimacs": Backend("dimacs:Dimacs"),
    "minizinc": Backend("minizinc:MiniZinc"),
    "cpmpy": Backend("cpmpy:Cpmpy"),
}

ENGINES = ("ortools", "python-sat", "networkx")
"""The packages whose versions a run records."""

_Choice = str | Solver | type[Solver]
Solvers = _Choice | Iterable[_Choice]
"""Names (with commas between them, and `|` between values to sweep), Solvers or their classes."""


def solver_names() -> list[str]:
    """The built-in backends, then those of the entry point group `puzzlebench.solvers`."""
    return list(dict.fromkeys([*BUILT_IN, *sorted(_plugins().names)]))


def get_solver(name: str) -> Solver:
    """The backend that a name such as `sat:engine=cadical195` stands for.

    `label=sat:engine=cadical195` also gives it a name of its own. `file.py:Class` runs that file.
    """
    return _named(name, None)


def _named(name: str, folder: str | None) -> Solver:
    label, (engine, *settings) = _split(name)
    kind, file = _users_class(engine, folder) if is_file(name) else (_solver_class(engine), None)
    known = options_of(kind)
    options: dict[str, Any] = {}
    others: dict[str, str] = {}
    for setting in settings:
        option, equals, text = (part.strip() for part in setting.partition("="))
        if option not in known and not kind._other_options:
            offered = ", ".join(known) or "none"
            raise InputError(f"{engine} has no option {option!r}; its options: {offered}")
        if not equals or option in options | others:
            raise InputError(f"{name}: give {option} once, as {option}=VALUE")
        if option in known:
            options[option] = _parse(text, known[option], f"{engine}:{option}")
        else:
            others[option] = text
    if others:
        options[kind._other_options] = tuple(others.items())
    try:
        with file.running() if file else nullcontext():
            solver = kind(**options)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None
    # Not plain assignment: the class may be a frozen dataclass.
    object.__setattr__(solver, "_spec", ":".join([engine, *settings]))
    object.__setattr__(solver, "name", label or solver._spec)
    if file:
        beside = os.path.dirname(engine)
        sources = {os.path.join(beside, each): sha[:12] for each, sha in file.hashes.items()}
        object.__setattr__(solver, "_sources", sources)
        object.__setattr__(solver, "_folder", folder)
    return solver


def is_file(name: str) -> bool:
    """Whether it names a Python file. Only the user may do that, never a stored run."""
    return any(
        _split(each)[1][0].partition(":")[0].lower().endswith(".py") for each in name.split(",")
    )


def _split(name: str) -> tuple[str, list[str]]:
    """A name's label, if any, and then its engine and settings."""
    labelled = re.fullmatch(r"([^:]+)=([^:=]+(?::.*)?)", name.strip(), re.DOTALL)
    label, rest = labelled.groups() if labelled else ("", name)
    parts = [part.strip() for part in rest.split(":")]
    if parts[0].lower().endswith(".py"):
        parts[:2] = [":".join(parts[:2])]
    return label.strip(), parts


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


def resolve(choices: Solvers, folder: str | None = None) -> list[Solver]:
    """The Solvers that a user chose. Their names must differ. Paths start from `folder`."""
    solvers: list[Solver] = []
    several = isinstance(choices, Iterable) and not isinstance(choices, str)
    for choice in choices if several else [choices]:  # pyright: ignore
        if isinstance(choice, str):
            names = [each for name in choice.split(",") if name.strip() for each in _sweep(name)]
            solvers += (_named(name, folder) for name in names)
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
    names = [field.name for field in dataclasses.fields(kind) if field.init]
    return {name: hints[name] for name in names if name != kind._other_options}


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
    if engine in BUILT_IN:
        module, name = BUILT_IN[engine].location.split(":")
        return getattr(importlib.import_module(f".backends.{module}", __package__), name)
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


def _users_class(engine: str, folder: str | None) -> tuple[type[Solver], PythonFile]:
    if not (reference := split_reference(engine)):
        raise InputError(f"{engine}: name the file's Solver, as {engine.partition(':')[0]}:Class")
    path, name = reference
    file = PythonFile(os.path.join(folder or "", os.path.expanduser(path)))
    kind = file.get(name)
    if not (isinstance(kind, type) and issubclass(kind, Solver)):
        raise InputError(f"{engine} is not a subclass of Solver or SimpleSolver")
    with file.running():
        options_of(kind)  # its annotations are evaluated
    return kind, file


def _plugins() -> EntryPoints:
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    return entry_points(group="puzzlebench.solvers")
