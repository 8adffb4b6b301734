"""An experiment file: the arguments of `compare`, in TOML."""

from __future__ import annotations

import os
import tomllib
from argparse import ArgumentError, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ..models import Entry, InputError, suites
from ..models.core.registry import all_options
from ..models.formats.text import decode
from ..solvers import External
from ..solvers.registry import resolve

_FORMAT = 1
_PLAIN = (
    *("task", "limit", "time_limit", "mem_limit", "runs", "warmup", "permute"),
    *("seed", "jobs", "family", "encoding", "cluster", "rate", "clock"),
)
_PROGRAMS = "external", "external_json"
_OPTIONS = {option.name: option for option in all_options()}
_KEYS = ["format", "inputs", "solvers", "generate", *_PROGRAMS, "out", *_PLAIN, *_OPTIONS]
_SHARED = "family", "seed"
"""The keys that [generate] has too."""
_SYNONYMS = {"solver": "solvers", "input": "inputs"}


def read_experiment(path: Path, parser: ArgumentParser) -> Namespace:
    """Parse the file's keys as arguments. Paths and commands start from the file's folder."""
    try:
        written = tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError:
        raise InputError(f"{path}: not UTF-8, as TOML must be; save it again as that") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not TOML: {error}") from None
    if not written:
        raise InputError(f"{path}: holds no keys; the keys: {', '.join(_KEYS)}")
    # The spellings of the command line do as well.
    values = {_SYNONYMS.get(key, key.replace("-", "_")): value for key, value in written.items()}
    if len(values) < len(written):
        raise InputError(f"{path}: a key is given twice, in two spellings")
    if unknown := [key for key in values if key not in _KEYS]:
        raise InputError(f"{path}: there is no key {unknown[0]!r}; the keys: {', '.join(_KEYS)}")
    if values.get("format", _FORMAT) != _FORMAT:
        raise InputError(f"{path}: format {values['format']!r} is not known; this reads {_FORMAT}")

    def texts(key: str) -> list[str]:
        value = values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise InputError(f"{path}: {key} must be a text in quotes, or a list of them")
        if key in values and not items and key != "solvers":
            raise InputError(f"{path}: {key} is empty")
        return items

    def located(name: str) -> str:
        beside = path.parent / name
        as_written = name == "-" or name in suites() or not any(map(str.isalpha, name))
        return name if as_written and not os.path.exists(beside) else str(beside)

    words: list[str] = []
    for key in filter(values.__contains__, [*_PLAIN, *_OPTIONS]):
        flag = f"--{key.replace('_', '-')}"
        if key in _PLAIN or _OPTIONS[key].parse:
            words.append(f"{flag}={values[key]}")
        elif not isinstance(values[key], bool):
            raise InputError(f"{path}: {key} must be true or false")
        elif values[key]:
            words.append(flag)
    try:
        arguments = parser.parse_args(words)
    except ArgumentError as error:
        key = (error.argument_name or "").lstrip("-").replace("-", "_")
        raise InputError(f"{path}: {key}: {error.message}") from None
    arguments.inputs = list(map(located, texts("inputs")))
    folder = None if path.parent.resolve() == Path.cwd() else str(path.parent.resolve())
    names = [name for name in texts("solvers") if name != "none"]
    try:
        solvers = [solver for name in names for solver in resolve(name, folder)]
    except InputError as error:
        raise InputError(f"{path}: solvers: {error}") from None
    arguments.solver = (solvers or ["none"]) if "solvers" in values else None
    arguments.external = [
        each for key in _PROGRAMS for each in _externals(path, key, values.get(key, {}), folder)
    ]
    arguments.out = path.parent / texts("out")[0] if texts("out") else None
    if "generate" in values:  # last, as it may take a while
        arguments.inputs += _generated(path, values["generate"], values)
    return arguments


def _generated(path: Path, written: Any, above: dict[str, Any]) -> list[Entry]:
    from ..workshop.generating.series import generate_series

    tables = written if isinstance(written, list) else [written]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{path}: [generate] must hold lines such as size = [4, 6, 9]")
    defaults = {key: above[key] for key in ("family", *_OPTIONS) if key in above}
    entries: list[Entry] = []
    for number, table in enumerate(tables, 1):
        if strays := [key for key in table if key in _KEYS and key not in (*_SHARED, *_OPTIONS)]:
            raise InputError(f"{path}: {strays[0]} is under [generate]; move it above that line")
        suite = {"suite": f"generated-{number}"} if len(tables) > 1 else {}
        try:
            entries += generate_series(defaults | suite | table)
        except InputError as error:
            raise InputError(f"{path}: generate: {error}") from None
    return entries


def _externals(path: Path, key: str, table: Any, folder: str | None) -> list[External]:
    if not isinstance(table, dict) or not all(isinstance(each, str) for each in table.values()):
        raise InputError(f'{path}: [{key}] must hold lines such as mine = "./solve"')
    if strays := [name for name in table if name.replace("-", "_") in _KEYS]:
        raise InputError(f"{path}: {strays[0]} is under [{key}]; move it above that line")
    try:
        return [
            External(name, command, folder=folder, json=key == "external_json")
            for name, command in table.items()
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
