"""CP-SAT's own parameters: our presets, and the user's, checked against `SatParameters`."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable
from typing import Any

Settings = tuple[tuple[str, str], ...]
"""Each parameter's name, and its value as typed. The items of a list are joined by `+`."""

# On small Boolean models, these cost more than they save.
LIGHT = """cp_model_presolve: false  cp_model_probing_level: 0  use_sat_inprocessing: false
symmetry_level: 0  linearization_level: 0"""
SHUFFLED = """preferred_variable_order: IN_RANDOM_ORDER  permute_variable_randomly: true
permute_presolve_constraint_order: true"""

_PORTFOLIO = "interleave_search: true", "subsolvers:", "use_ls_only: true"
_WORK_LIMITS = "max_number_of_conflicts:", "max_deterministic_time:", "max_num_deterministic_"

_REFUSED = {
    "use threads=N": ("num_workers", "num_search_workers"),
    "use --time-limit": ("max_time_in_seconds",),
    "use --mem-limit": ("max_memory_in_mb",),
    "it could make a count or a verdict wrong": (
        *("enumerate_all_solutions", "keep_all_feasible_solutions_in_presolve"),
        *("instantiate_all_variables", "use_optional_variables", "disable_constraint_expansion"),
        *("stop_after_", "fix_variables_to_their_hinted_value", "subsolver_params", "debug_"),
        "fill_tightened_domains_in_response",  # presolve then drops solutions
    ),
    "a solution that is not the best would be called optimal": (
        "absolute_gap_limit",
        "relative_gap_limit",
    ),
    "CP-SAT can hang or crash with it": ("use_probing_search",),
    "it would take over Ctrl-C": ("catch_sigint_signal",),
    "its output would be timed, and mixed with ours": ("log_", "output_", "check_"),
}
"""By reason, how the names begin."""


def text_format(settings: Iterable[tuple[str, str]]) -> str:
    """The settings in protobuf's text format. Raises ValueError for one that cannot be used."""
    from ortools.sat.python import cp_model

    text = "\n".join(line for name, value in settings for line in _lines(name, value))
    # Only the engine knows the range of each.
    solver = cp_model.CpSolver()
    solver.parameters.merge_text_format(f"{text}\nnum_workers: 1 catch_sigint_signal: false")
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise ValueError(f"CP-SAT rejects it: {solver.solution_info()}")
    return text


def is_portfolio(text: str) -> bool:
    """Whether CP-SAT will run as it does with several workers, and so must not enumerate."""
    return any(map(text.__contains__, _PORTFOLIO))


def limits_work(text: str) -> bool:
    """Whether CP-SAT may give up with time to spare."""
    return any(map(text.__contains__, _WORK_LIMITS))


def _lines(name: str, value: str) -> list[str]:
    from ortools.sat.sat_parameters_pb2 import SatParameters

    fields: Any = SatParameters.DESCRIPTOR.fields_by_name
    if name not in fields:
        close = " or ".join(difflib.get_close_matches(name, list(fields), 2))
        hint = f"; did you mean {close}?" if close else "; `puzzlebench solvers` lists ours"
        raise ValueError(f"cpsat has no option {name!r}, and CP-SAT no such parameter{hint}")
    for reason, names in _REFUSED.items():
        if name.startswith(names):
            raise ValueError(f"{name} cannot be set: {reason}")
    field = fields[name]
    items = value.split("+") if isinstance(field.default_value, list) else [value]
    return [f"{name}: {_literal(field, item.strip())}" for item in items]


def _literal(field: Any, text: str) -> str:
    if field.type == field.TYPE_STRING:
        return json.dumps(text)
    if field.enum_type or field.type == field.TYPE_BOOL:
        choices = list(field.enum_type.values_by_name) if field.enum_type else ["false", "true"]
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise ValueError(f"{field.name} cannot be {text!r}; choose from {', '.join(choices)}")
    is_whole = field.type != field.TYPE_DOUBLE
    try:
        number = int(text) if is_whole else float(text)
    except ValueError:
        kind = "a whole number" if is_whole else "a number"
        raise ValueError(f"{field.name} must be {kind}, not {text!r}") from None
    if is_whole and abs(number) >= 2 ** (31 if field.type == field.TYPE_INT32 else 63):
        raise ValueError(f"{field.name} cannot be as large as {text}")
    if field.name == "max_presolve_iterations" and number < 1:
        raise ValueError(f"with {field.name}={text} CP-SAT loses solutions; use cp_model_presolve")
    return str(number)
