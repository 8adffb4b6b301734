"""CPMpy's XCSP3 loader, corrected. Only the process that `xcsp3` starts may import this.

Each method replaces one that departs from the XCSP3 specification, or that adds variables.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import redirect_stdout
from functools import partial
from itertools import combinations
from typing import Any

import cpmpy as cp
from cpmpy.expressions.core import Expression
from cpmpy.expressions.variables import _ignore_strict_variable_name_check
from cpmpy.tools.xcsp3.parser_callbacks import CallbacksCPMPy
from pycsp3.classes.auxiliary.conditions import ConditionInterval, ConditionSet
from pycsp3.classes.auxiliary.enums import TypeCtr
from pycsp3.classes.nodes import Node, TypeNode
from pycsp3.parser.xentries import XSlide
from pycsp3.parser.xparser import CallbackerXCSP3, ParserXCSP3

from ..cpmpy_models import problem_of
from .xcsp3_operators import NUMBERS, TRUTHS

_MEANINGS: dict[str, Any] = {
    "SubCircuitWithStart": lambda *items: ("circuit", items[:-1], 1),  # it may start anywhere
    "NotInDomain": lambda x, values: ("not", ("in", x, ("data", values))),
    "SafeOnlyInverse": lambda there, back: ("inverse", there, back),
    "InverseOne": lambda items: ("inverse", items, items),
    **{f"xcsp3 {name}": meaning for name, meaning in (NUMBERS | TRUTHS).items()},
}
_NOT_MODELLED = "this form of it is not modelled"
_AGGREGATES = {"SUM": "add", "MINIMUM": "min", "MAXIMUM": "max"}


class _Call(Expression):
    """An operator as it was written. Python's own would round and negate constants otherwise."""

    def __init__(self, name: str, *operands: Any) -> None:
        super().__init__(f"xcsp3 {name}", operands)

    def is_bool(self) -> bool:
        return self.name.removeprefix("xcsp3 ") in TRUTHS


def _correct_the_parser() -> None:
    def with_offsets(
        lists: Any, offsets: Any, *rest: Any, scopes: Any = XSlide.build_scopes
    ) -> Any:
        return scopes(lists, [max(int(n), 1) for n in offsets], *rest)

    for kind, name, method in [
        (XSlide, "build_scopes", staticmethod(with_offsets)),  # it leaves these three as text
        (ConditionInterval, "right_operand", lambda it: range(it.min, it.max + 1)),
        (ConditionSet, "right_operand", lambda it: tuple(it.t)),
        (Node, "canonization", lambda tree: tree),  # the check is of what was written
    ]:
        setattr(kind, name, method)


def main() -> None:
    """From XCSP3 on standard input to a stored problem, or to a reason on standard error."""
    callbacks, status = _Callbacks(), 1
    _correct_the_parser()
    try:
        with redirect_stdout(sys.stderr), _ignore_strict_variable_name_check():
            CallbackerXCSP3(ParserXCSP3(sys.stdin.buffer), callbacks).load_instance()
        declared = callbacks.cpm_variables.values()
        print(
            json.dumps(problem_of(callbacks.cpm_model, declared, _MEANINGS).to_dict()), flush=True
        )
        status = 0
    except (Exception, SystemExit) as error:
        cause = " ".join(str(error).split())[:200] or _NOT_MODELLED
        print(f"\n{callbacks.place} cannot be read: {cause}", file=sys.stderr, flush=True)
    os._exit(status)  # pycsp3 would compile a model at exit


class _Callbacks(CallbacksCPMPy):
    cpm_model: Any

    def __init__(self) -> None:
        super().__init__()
        self.place, self._with_holes = "its XCSP3", set[str]()
        for name in vars(self):
            if name.startswith("recognize_"):  # some of these short cuts change the meaning
                setattr(self, name, False)
        self.funcmap = {name: (-1, partial(_Call, name)) for name in NUMBERS | TRUTHS}

    def _unimplemented(self, *args: Any, general_method: bool = False) -> None:
        if not general_method:
            raise ValueError(_NOT_MODELLED)

    def load_ctr(self, c: Any) -> None:
        self.place = f"<{c.type}>"
        if c.type == TypeCtr.CLAUSE:  # pycsp3 fails on one with no negation
            items = c.ctr_args[0]
            items.value = [x if isinstance(x, Node) else Node(TypeNode.VAR, x) for x in items.value]

    def load_objective(self, objective: Any) -> None:
        self.place = "the objective"

    def _terms(self, items: Any) -> list[Any]:
        return [self.get_cpm_var(self.intentionfromtree(item)) for item in items]

    def eval_cpm_comp(self, lhs: Any, op: Any, rhs: Any) -> Any:
        return _Call(op.name.lower(), lhs, rhs)

    def _holds(self, total: Any, condition: Any) -> Any:
        right = self.get_cpm_var(condition.right_operand())
        return self.eval_cpm_comp(total, condition.operator, right)

    def _aggregate(self, kind: Any, terms: Any, coefficients: Any) -> Any:
        items = self._terms(terms)
        if coefficients:
            pairs = zip(self._terms(coefficients), items, strict=True)
            items = [_Call("mul", *pair) for pair in pairs]
        if kind.name == "NVALUES":
            return _Call("nvalues", items, [])
        return _Call(_AGGREGATES[kind.name], *items)

    def obj_minimize_special(self, obj_type: Any, terms: Any, coefficients: Any) -> None:
        self.cpm_model.minimize(self._aggregate(obj_type, terms, coefficients))

    def obj_maximize_special(self, obj_type: Any, terms: Any, coefficients: Any) -> None:
        self.cpm_model.maximize(self._aggregate(obj_type, terms, coefficients))

    def var_integer_range(self, x: Any, min_value: int, max_value: int) -> None:
        # Never a Boolean, which CPMpy takes as no index or time.
        self.cpm_variables[x] = cp.intvar(min_value, max_value, name=x.id)

    def var_integer(self, x: Any, values: Any) -> None:
        self.var_integer_range(x, min(values), max(values))
        if len(values) <= max(values) - min(values):
            self._with_holes.add(x.id)
            self.cpm_model += cp.InDomain(self.cpm_variables[x], values)

    def ctr_false(self, scope: Any) -> Any:
        self.cpm_model += False

    def ctr_intension(self, scope: Any, tree: Any) -> None:
        self.cpm_model += _Call("holds", self.intentionfromtree(tree))

    def ctr_count(self, lst: Any, values: Any, condition: Any) -> None:
        counted = self._terms(self.unroll(values))
        hits = (_Call("in", x, counted) for x in self._terms(lst))
        self.cpm_model += self._holds(_Call("add", *hits), condition)

    def ctr_nvalues(self, lst: Any, excepting: Any, condition: Any) -> None:
        distinct = _Call("nvalues", self._terms(lst), self.unroll(excepting or []))
        self.cpm_model += self._holds(distinct, condition)

    def ctr_clause(self, pos: Any, neg: Any) -> None:
        self.cpm_model += cp.any(
            [*(x != 0 for x in self._terms(pos)), *(x == 0 for x in self._terms(neg))]
        )

    def ctr_extension(self, scope: Any, tuples: Any, positive: bool, flags: Any) -> None:
        rows: Any = [["*" if str(x) == "*" else x for x in row] for row in tuples]
        table = cp.ShortTable(self._terms(scope), rows)
        self.cpm_model += table if positive else ~table

    def ctr_mdd(self, scope: Any, transitions: Any) -> None:
        tails, heads = ({arc[end] for arc in transitions} for end in (0, 2))
        [root] = tails - heads
        self.ctr_regular(scope, transitions, root, sorted(heads - tails))

    def ctr_precedence(self, lst: Any, values: Any, covered: Any) -> None:
        if values is None and any(x.id in self._with_holes for x in lst):
            raise ValueError("over domains with gaps, it needs <values>")
        super().ctr_precedence(lst, values, covered)

    def ctr_cardinality(self, lst: Any, values: Any, occurs: Any, closed: bool) -> None:
        items, values = self._terms(lst), self._terms(self.unroll(values))
        for value, times in zip(values, occurs, strict=True):
            count = cp.Count(items, value)
            if isinstance(times, range):
                self.cpm_model += [count >= times.start, count < times.stop]
            else:
                self.cpm_model += count == self.get_cpm_var(times)
        self.cpm_model += [cp.any([x == value for value in values]) for x in items if closed]

    def ctr_element(self, lst: Any, i: Any, condition: Any) -> None:
        self.cpm_model += self._holds(cp.Element(self._terms(lst), self.get_cpm_var(i)), condition)

    def ctr_element_matrix(self, matrix: Any, i: Any, j: Any, condition: Any) -> None:
        rows: Any = list(map(self._terms, matrix))
        entry = cp.NDElement(rows, self._terms([i, j]))
        self.cpm_model += self._holds(entry, condition)

    def ctr_channel_value(self, lst: Any, value: Any) -> None:
        items, place = self._terms(lst), self.get_cpm_var(value)
        self.cpm_model += [(x == 1) == (place == i) for i, x in enumerate(items)]
        self.cpm_model += [place >= 0, place < len(items)]

    def ctr_nooverlap(self, origins: Any, lengths: Any, zero_ignored: bool) -> None:
        if zero_ignored:
            self.cpm_model += cp.NoOverlap(self._terms(origins), self._terms(lengths))
        else:
            self.ctr_nooverlap_multi([[x] for x in origins], [[x] for x in lengths], False)

    def ctr_nooverlap_mixed(self, xs: Any, ys: Any, lx: Any, ly: Any, zero_ignored: bool) -> None:
        self.ctr_nooverlap_multi(zip(xs, ys, strict=True), zip(lx, ly, strict=True), zero_ignored)

    def ctr_nooverlap_multi(self, origins: Any, lengths: Any, zero_ignored: bool) -> None:
        boxes = zip(map(self._terms, origins), map(self._terms, lengths), strict=True)
        for (here, sides), (there, others) in combinations(boxes, 2):
            axes = zip(here + there, sides + others, there + here, strict=True)
            empty = [side == 0 for side in sides + others if zero_ignored]
            self.cpm_model += cp.any([*(x + side <= y for x, side, y in axes), *empty])

    def ctr_cumulative(self, origins: Any, lengths: Any, heights: Any, condition: Any) -> None:
        if condition.operator.name not in ("LE", "LT"):
            raise ValueError("its condition must be le or lt")
        most = self.get_cpm_var(condition.right_operand()) - int(condition.operator.name == "LT")
        starts, durations, demands = map(self._terms, (origins, lengths, heights))
        self.cpm_model += cp.Cumulative(starts, durations, None, demands, most)

    def ctr_binpacking(self, lst: Any, sizes: Any, condition: Any) -> None:
        items = list(zip(self._terms(lst), sizes, strict=True))
        for bin, _ in items:
            self.cpm_model += self._holds(cp.sum([n * (x == bin) for x, n in items]), condition)

    def ctr_circuit(self, lst: Any, size: Any) -> None:
        super().ctr_circuit(lst, size)
        if size is not None:
            visited = cp.sum([x != node for node, x in enumerate(self._terms(lst))])
            self.cpm_model += visited == self.get_cpm_var(size)
