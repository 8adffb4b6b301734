"""Rebuilds a Model from its `repr`, which is what a run folder holds. The text is never run."""

from __future__ import annotations

import ast
import re
from typing import Any

from ..constraints.circuit import Circuit
from ..constraints.connected import Connected
from ..constraints.cumulative import Cumulative
from ..constraints.element import Element
from ..constraints.extremum import Maximum, Minimum
from ..constraints.no_overlap import NoOverlap
from ..constraints.product import Product
from ..constraints.regular import Regular
from ..constraints.single_loop import SingleLoop
from ..core.constraints import AllDifferent, Clause, Linear, Literal, Objective, Table
from ..core.model import Model

_GLOBALS = Circuit, Connected, Cumulative, Element, Maximum, Minimum, NoOverlap, Product, Regular
_OTHERS = SingleLoop, AllDifferent, Clause, Linear, Table, Literal, Objective, Model, range
_CLASSES: dict[str, Any] = {kind.__name__: kind for kind in (*_GLOBALS, *_OTHERS)}


def model_of(text: str) -> Model | None:
    """None if the text is no Model's, or names a class of the user's own."""
    try:
        model = _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, LookupError, RecursionError, OverflowError):
        return None
    return model if isinstance(model, Model) else None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Call(ast.Name(name), arguments, keywords):
            named = {each.arg or "": _value(each.value) for each in keywords}
            return _CLASSES[name](*map(_value, arguments), **named)
        case ast.Call(ast.Attribute(ast.Name("np"), name), [n]) if re.fullmatch(
            r"u?int\d\d?", name
        ):
            import numpy as np

            return np.dtype(name).type(_value(n))
        case _:
            return ast.literal_eval(node)
