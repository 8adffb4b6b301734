"""Reads FlatZinc, and MiniZinc models with their data files."""

from __future__ import annotations

import re
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from ....core.entry import Entry, InputError, warned
from ....core.reader import Document
from ....core.wording import printable
from ....read_limits import limited
from . import compiler
from .parser import FlatZincError
from .problem import FlatZinc
from .sources import Source, parameters, with_includes

_SYMMETRY = "its symmetry_breaking_constraint is kept, so the solutions it forbids are not counted"
_RANDOM = re.compile(
    r"\b(?:uniform|(?:log)?normal|bernoulli|binomial|poisson|exponential|gamma|weibull|cauchy"
    r"|chisquared|[ft]distribution|discrete_distribution)\s*\("
)


def read_flatzinc(document: Document) -> list[Entry]:
    source = f"{document.origin}:1"
    try:
        if len(document.text) > compiler.MOST_FLATZINC_MB * 2**20:
            raise ValueError(f"it is over {compiler.MOST_FLATZINC_MB} MB")
        (problem := FlatZinc(document.text)).full_model()
    except ValueError as error:
        return [Entry(source=source, error=printable(str(error)))]
    return [Entry(source=source, puzzle=problem)]


def read_unnamed(document: Document) -> list[Entry]:
    """A text whose name does not say which of the two languages it is in."""
    [entry] = read_flatzinc(document)
    if entry.puzzle is None:
        raise InputError(
            f"{document.origin}: it seems to be a model in MiniZinc, which is read only from a "
            f".mzn file that you name; as FlatZinc, {entry.error}"
        )
    return [entry]


def refuse_data(document: Document) -> list[Entry]:
    raise InputError(f"{document.origin}: name MiniZinc data after its model: MODEL.mzn DATA.dzn")


def read_model(document: Document) -> list[Entry]:
    """An entry for each data file, or one for the model alone."""
    origin, encoding = document.origin, document.options.get("encoding")
    if not shutil.which("minizinc"):
        raise InputError(
            f"{origin}: a MiniZinc model needs the minizinc program, which is not on the PATH: "
            "apt install minizinc. A FlatZinc file (.fzn) is read without it"
        )
    instances = [Source.read(path, encoding) for path in document.data_files]
    try:
        model = with_includes(Source(origin, document.text), compiler.library_files(), encoding)
        declared = compiler.declarations(model)
    except ValueError as error:
        return [
            replace(_entry(origin, x), error=printable(str(error))) for x in instances or [None]
        ]
    code = ";".join(item.text for source in model for item in source.items())
    symmetry = _SYMMETRY if re.search(r"\bsymmetry_breaking_constraint\s*\(", code) else ""

    def read(data: Source | None) -> list[Entry]:
        sources = [*model, *filter(None, [data])]
        # Flattened again, a model that draws random numbers would be another problem.
        is_random = any(_RANDOM.search(item.text) for each in sources for item in each.items())
        files = () if is_random else tuple((source.ending, source.text) for source in sources)
        entry = _entry(origin, data)
        try:
            text, warning = compiler.flatten(sources, declared)
            (problem := FlatZinc(text, files, tuple(x.values for x in declared))).full_model()
            entry = replace(entry, parameters=parameters(data) if data else {})
        except ValueError as error:
            cause = error.cause if isinstance(error, FlatZincError) else str(error)
            if not data and "must be defined" in cause:
                cause += "; name its .dzn files after the model"
            return [replace(entry, error=printable(cause))]
        return [warned(replace(entry, puzzle=problem, warning=printable(warning)), symmetry)]

    return [limited(partial(read, data), _entry(origin, data))[0] for data in instances or [None]]


def _entry(origin: str, data: Source | None) -> Entry:
    if data is None:
        return Entry(source=f"{origin}:1")
    return Entry(source=f"{data.path}:1", name=Path(data.path).stem, sha256=data.sha256)
