"""Generates the inputs of a study: some puzzles for each combination of parameters."""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from random import Random
from typing import Any

from ...models import Entry, Family, InputError, Puzzle, get_family
from ...models.core.registry import all_families, default_family
from .generate import generate
from .sliding import generate_sliding

MOST_PUZZLES = 1_000_000
_GENERATORS: dict[str, Callable[..., Iterable[Any]]] = {
    "sudoku": generate,
    "sliding": generate_sliding,
}


def generate_series(settings: Mapping[str, Any]) -> list[Entry]:
    """`count` puzzles for each combination of the settings that are lists or ranges.

    A range is `{"from": 1, "to": 9, "step": 2}`, with both ends. Each Entry has its combination as
    `parameters`. Its puzzle does not depend on the other combinations or on a larger `count`.
    """
    settings = dict(settings)
    family = get_family(str(settings.pop("family", default_family().name)))
    suite = str(settings.pop("suite", "generated"))
    count, seed = settings.pop("count", 1), settings.pop("seed", 0)
    if type(count) is not int or count < 1 or type(seed) is not int:
        raise InputError("count must be a whole number from 1 up, and seed a whole number")
    choices = {name: _values(name, value) for name, value in settings.items()}
    if count * math.prod(map(len, choices.values())) > MOST_PUZZLES:
        raise InputError(f"it asks for more than {MOST_PUZZLES:,} puzzles")
    varied = [name for name, value in settings.items() if isinstance(value, list | dict)]
    entries: list[Entry] = []
    for values in itertools.product(*choices.values()):
        point = dict(zip(choices, values, strict=True))
        place = " ".join([suite, *(f"{name}={point[name]}" for name in varied)])
        own_seed = Random(f"{seed} {sorted(point.items())}").getrandbits(63)
        try:
            entries += (
                Entry(source=f"{place}:{number}", puzzle=puzzle, suite=suite, parameters=point)
                for number, puzzle in enumerate(_puzzles(family, count, own_seed, point), 1)
            )
        except (ValueError, TimeoutError) as error:
            cause = str(error).partition(", or try a longer")[0]  # that limit is not the user's
            raise InputError(f"{place}: {cause}" if varied else cause) from None
    return entries


def _values(name: str, written: Any) -> list[Any]:
    if not isinstance(written, dict):
        values = written if isinstance(written, list) else [written]
        if not values or not all(isinstance(each, int | float | str) for each in values):
            raise InputError(f"{name} must be a number or a text, or a list of them")
        return list(dict.fromkeys(values))
    ends = [written.get("from"), written.get("to"), written.get("step", 1)]
    are_numbers = all(type(each) in (int, float) and math.isfinite(each) for each in ends)
    if not are_numbers or written.keys() - {"from", "to", "step"}:
        raise InputError(f"{name}: write a range as {{ from = 10, to = 40, step = 5 }}")
    first, last, step = map(Decimal, map(str, ends))  # so that 0.1 + 0.2 is 0.3
    if step <= 0 or not 0 <= (last - first) / step < MOST_PUZZLES:
        raise InputError(f"{name}: the range must rise, in fewer than {MOST_PUZZLES:,} steps")
    kind = float if float in map(type, ends) else int
    return [kind(first + n * step) for n in range(int((last - first) / step) + 1)]


def _puzzles(family: Family, count: int, seed: int, point: Mapping[str, Any]) -> Iterator[Puzzle]:
    parsers = {each.name: each.parse for each in family.options if each.parse}
    options = {k: parsers[k](str(v)) if k in parsers else v for k, v in point.items()}
    generator, draw = _GENERATORS.get(family.name), family.random
    if draw and (options.get("method") == "random" or not generator):
        options = {k: v for k, v in options.items() if (k, v) != ("method", "random")}
        _check(draw, options)
        return (draw(Random(f"{seed} {number}"), **options) for number in range(count))
    if not generator:
        able = [each.name for each in all_families() if each.random or each.name in _GENERATORS]
        raise InputError(f"{family.name} cannot be generated; these can: {', '.join(able)}")
    _check(generator, options, '; method = "random" takes others' * bool(draw))
    return (getattr(made, "puzzle", made) for made in generator(count, seed=seed, **options))


def _check(function: Callable[..., Any], options: Mapping[str, Any], advice: str = "") -> None:
    """Refuse an option that is not one of its keywords, or a value of another type."""
    signature = inspect.signature(function, eval_str=True)
    known = {k: p for k, p in signature.parameters.items() if p.kind is p.KEYWORD_ONLY}
    for name, value in options.items():
        if name not in known:
            raise InputError(f"there is no key {name!r} among {', '.join(known)}{advice}")
        hint = known[name].annotation
        kinds = {hint, *getattr(hint, "__args__", ())} & {bool, int, float, str}
        if kinds and type(value) not in kinds and not (type(value) is int and float in kinds):
            raise InputError(f"{name} cannot be {value!r}")
    if lacking := [k for k, p in known.items() if p.default is p.empty and k not in options]:
        raise InputError(f"it needs {lacking[0]}")
