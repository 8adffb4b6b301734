"""Runs the minizinc program to flatten a model, under limits of time, memory and size."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ....read_limits import run_program
from .sources import Source, declared_variables

MOST_FLATZINC_MB = 50
_LIBRARY = Path(__file__).with_name("library")
_FLAT = "flat.fzn"
"""Standard output will not do, as a model can trace to it."""
_SHOWING = """
predicate puzzlebench_enum(string: name, array[int] of string: labels);
predicate puzzlebench_int(string: name, array[int] of int: ends, array[int] of string: enums,
                          array[int] of var int: x);
predicate puzzlebench_bool(string: name, array[int] of int: ends, array[int] of string: enums,
                           array[int] of var bool: x);
"""


class Declared(NamedTuple):
    """A variable or an array that the user declared."""

    name: str
    kind: str
    values: str
    """An expression for its values, as an array of one dimension."""
    ends: str
    """An expression for the first and last index of each dimension."""
    enums: list[str]
    """The type of its values, and then of each index."""


class Printed(NamedTuple):
    text: str
    warning: str


def library_files() -> set[str]:
    """The names that `include` finds in MiniZinc's own library."""
    folder = json.loads(_run([], "--config-dirs").text).get("mznStdlibDir", "")
    return {path.name for path in Path(folder, "std").glob("*.mzn")}


def declarations(model: Sequence[Source]) -> list[Declared]:
    """Raises ValueError for an error in the model, or a variable that is no integer or Boolean."""
    types = json.loads(_run(model, "--model-types-only").text)["var_types"]["vars"]
    places = declared_variables(list(model))
    found = (_declared(name, types[name], place) for name, place in places.items() if name in types)
    return [each for parts in found for each in parts]


def _declared(name: str, facts: Mapping[str, Any], place: str) -> Iterator[Declared]:
    kind = "set" if facts.get("set") else facts["type"]
    if kind not in ("int", "bool"):
        raise ValueError(f"{place}: {name} is a {kind} variable; only int and bool are supported")
    quoted, count = f"'{name}'", facts.get("dim", 0)
    values = f"array1d({quoted})" if count else f"[{quoted}]"
    indices = [f"index_set{f'_{n + 1}of{count}' * (count > 1)}({quoted})" for n in range(count)]
    ends = f"[{', '.join(f'min({each}) + 0, max({each}) + 0' for each in indices)}]"
    enums = [facts.get("enum_type", "int"), *facts.get("dims", [])]
    if facts.get("optional"):
        occurs = f"[occurs(each_) | each_ in {values}]"
        yield Declared(f"occurs({name})", "bool", occurs, ends, ["int", *enums[1:]])
        value = "each_ default false" if kind == "bool" else "(each_ default 0) + 0"
        values = f"[{value} | each_ in {values}]"
    yield Declared(name, kind, values, ends, enums)


def flatten(sources: Sequence[Source], declared: Sequence[Declared]) -> Printed:
    """FlatZinc in which calls of our own name all that the user declared.

    Its output annotations would lack the variables that are fixed, unused or not printed.
    """
    lines = [_SHOWING]
    for enum in sorted({enum for each in declared for enum in each.enums} - {"int", "bool"}):
        lines.append(f"constraint puzzlebench_enum(\"{enum}\", [show(e) | e in '{enum}']);")
    for name, kind, values, ends, enums in declared:
        arguments = f"{_string(name)}, {ends}, [{', '.join(map(_string, enums))}], {values}"
        call = f"puzzlebench_{kind}({arguments})"
        lines.append(f"constraint if length({values}) > 0 then {call} else true endif;")
    showing = Source("(the list of its variables)", "\n".join(lines))
    # In MiniZinc 2.6, chain compression can drop both of x <= y and y <= x.
    options = "-c", "--no-chain-compression", "--no-output-ozn", "--fzn", _FLAT
    return _run([*sources, showing], *options)


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _run(sources: Sequence[Source], *options: str) -> Printed:
    """What minizinc prints or compiles, given copies of the sources. Raises ValueError."""
    paths = {f"source{n}.{each.ending}": each.path for n, each in enumerate(sources)}
    solver = {"id": "puzzlebench", "name": "puzzlebench", "version": "1", "mznlib": str(_LIBRARY)}
    solver["executable"] = "minizinc"  # a solver must name one; it is never run as such
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, source in zip(paths, sources, strict=True):
            (folder / file).write_bytes(source.text.encode())
        (settings := folder / "solver.msc").write_text(json.dumps(solver))
        command = ["minizinc", *options, *["--solver", str(settings)] * bool(paths), *paths]
        output, errors, flat = folder / "output", folder / "errors", folder / _FLAT
        flat.touch()
        status = run_program(
            command, output, errors, watch=lambda: _check_size(output, errors, flat)
        )
        said = errors.read_text("utf-8", errors="replace")
        if status:
            cause = _message(said, r"\b[Ee]rror\b", paths) or said.strip().rpartition("\n")[2][:300]
            raise ValueError(cause or f"minizinc ended with status {status}")
        # An index out of range makes a constraint false, and is more often a slip than meant.
        warning = _message(said, "undefined result becomes false", paths)
        result = flat if _FLAT in options else output
        return Printed(result.read_text("utf-8", errors="replace"), warning)


def _check_size(*files: Path) -> None:
    if max(map(os.path.getsize, files)) > MOST_FLATZINC_MB * 2**20:
        raise ValueError(f"flattening writes over {MOST_FLATZINC_MB} MB")


def _message(said: str, pattern: str, paths: Mapping[str, str]) -> str:
    """The first such message in one line, after the innermost place in the user's own files."""
    start = re.search(rf"(?m)^.*{pattern}.*", said)
    if not start:
        return ""
    before, after = said[: start.start()].rpartition("\n\n")[2], said[start.end() :]
    files = rf"[^\s`'\"]*({'|'.join(map(re.escape, paths))})"
    context = before + start[0] + re.split(r"\n(?:Error|Warning)", after)[0]
    places = re.findall(rf"{files}(?::| on line )([0-9]+)", context) if paths else []
    cause = re.sub(r"^(?:Error|Warning|MiniZinc): *", "", start[0])[:300]
    cause = re.sub(files, lambda found: paths[found[1]], cause) if paths else cause
    return f"{paths[places[-1][0]]}:{places[-1][1]}: {cause}" if places else cause
