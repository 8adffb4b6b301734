"""What each rule means, in words for someone who has only the printed page."""

from __future__ import annotations

import inspect
from collections.abc import Iterable

from ..built_in import is_built_in
from ..rule import Rule, Shape, UnknownRule

_LETTERS = {
    "slow-thermometer": "S",
    "renban": "R",
    "whisper": "W",
    "palindrome": "P",
    "region-sum-line": "RS",
    "entropic-line": "E",
    "zipper-line": "Z",
}
_SENTENCES = {
    "jigsaw": "Jigsaw: no digit repeats in an outlined region.",
    "extra-region": "Extra region: no digit repeats in cells with the same mark, such as A1.",
    "diagonal": "Diagonal: no digit repeats along a marked diagonal.",
    "windoku": "Windoku: no digit repeats in a shaded window.",
    "disjoint-groups": "Disjoint groups: no digit has the same place in two boxes.",
    "anti-knight": "Anti-knight: cells a knight's move apart differ.",
    "anti-king": "Anti-king: cells that touch, even at a corner, differ.",
    "odd": "Odd: a grey circle with no line holds an odd digit.",
    "even": "Even: a grey square holds an even digit.",
    "candidates": "Candidates: a cell with small digits holds one of them.",
    "cage": "Cage: the digits in a dashed cage differ, and add up to its number if it has one.",
    "sum": "Sum: the digits in a cage marked Σ add up to its number, and may repeat.",
    "little-killer": "Little killer: the digits on the diagonal that an outside arrow points along "
    "add up to its number, and may repeat.",
    "arrow": "Arrow: the digits along an arrow add up to the number in its circle or pill.",
    "non-consecutive": "Non-consecutive: cells that share a side never differ by 1.",
    "greater-than": "Greater than: a sign between two cells points at the smaller digit.",
    "minimum": "Minimum: a shaded cell is less than each neighbour that an arrowhead points from.",
    "maximum": "Maximum: a shaded cell is greater than each neighbour that an arrowhead points to.",
    "thermometer": "Thermometer: digits rise from the bulb.",
    "slow-thermometer": "Slow thermometer ({tag}): digits rise or stay the same from the bulb.",
    "renban": "Renban ({tag}): the line holds consecutive digits, in any order.",
    "whisper": "Whisper ({tag}): neighbours on the line differ by at least {difference}.",
    "palindrome": "Palindrome ({tag}): the line reads the same both ways.",
    "between-line": "Between line: its digits lie strictly between those in its two circles.",
    "region-sum-line": "Region sum line ({tag}): each stretch of the line within a box or region "
    "has the same total.",
    "entropic-line": "Entropic line ({tag}): of any three cells in a row on the line, no two are "
    "from the same group: {groups}.",
    "zipper-line": "Zipper line ({tag}): cells as far from either end have the same total, which "
    "is the middle digit if there is one.",
    "sandwich": "Sandwich: a plain number outside is the total of the digits between the {low} and "
    "the {high} of its row or column.",
    "x-sum": "X-sum: a number after x is the total of the first X digits from that side, X being "
    "the first.",
    "skyscraper": "Skyscraper: a number after s counts the digits, from that side, that are higher "
    "than all before them.",
    "quadruple": "Quadruple: the digits in a circle on a corner are in the four cells around it.",
    "clone": "Clone: two shapes such as C1 and C1\N{PRIME} have the same digits, cell for cell.",
}
_INDEXERS = {
    "column": "in column N, a digit D puts N in column D of the same row",
    "row": "in row N, a digit D puts N in row D of the same column",
    "box": "in the Nth cell of a box, a digit D puts N in that box's Dth cell",
}


def line_letter(rule: Rule) -> str:
    return _LETTERS.get(rule.kind, "")


def preamble(shape: Shape) -> list[str]:
    """A sentence on the digits and boxes, if they are not the usual ones."""
    low, high = shape.digits[0], shape.digits[-1]
    usual = shape.rows == shape.columns == high and low == 1
    houses = "row, column or box" if shape.box else "row or column"
    if usual and shape.regions:
        return []
    boxless = "" if shape.regions else " There are no boxes."
    return [f"Use the digits {low} to {high}. None repeats in a {houses}.{boxless}"]


def sentence(rule: Rule, shape: Shape, tag: str) -> str:
    kind, fields, digits = rule.kind, vars(rule), shape.digits
    if isinstance(rule, UnknownRule):
        return ""
    if not is_built_in(rule):
        return _from_docstring(rule)
    if kind in ("difference", "ratio"):
        usual = fields["value"] == (2 if kind == "ratio" else 1)
        if kind == "ratio":
            times = "twice" if usual else "that many times"
            return f"Black dot{'' if usual else ' with a number'}: one digit is {times} the other."
        gap = "1" if usual else "that number"
        return f"White dot{'' if usual else ' with a number'}: the two digits differ by {gap}."
    if kind == "xv":
        if sign := {5: "V", 10: "X"}.get(fields["total"]):
            return f"{sign}: the two digits add up to {fields['total']}."
        return "A bare number between two cells is their total."
    if kind == "cage" and any(other.kind == "sum" for other in shape.rules):
        return _SENTENCES[kind].replace("dashed cage", "cage with no Σ")
    if kind == "indexer":
        return f"Indexer ({tag}): {_INDEXERS[fields['by']]}."
    if kind in ("negative-kropki", "negative-xv"):
        return _negative(rule, shape)
    values: dict[str, object] = {"tag": tag, "low": digits[0], "high": digits[-1]}
    if kind == "whisper":
        least = fields["difference"]
        values["difference"] = (len(digits) + 1) // 2 if least is None else least
    elif kind == "entropic-line":
        third = len(digits) // 3
        groups = fields["groups"] or [digits[n * third : (n + 1) * third] for n in range(3)]
        values["groups"] = " / ".join(" ".join(map(str, group)) for group in groups)
    return _SENTENCES[kind].format(**values) if kind in _SENTENCES else _from_docstring(rule)


def _from_docstring(rule: Rule) -> str:
    doc = inspect.cleandoc(vars(type(rule)).get("__doc__") or "").partition("\n\n")[0]
    # A dataclass with no docstring is given its signature for one.
    is_prose = doc and not doc.startswith(f"{type(rule).__name__}(")
    return f"{_capital(rule.kind)}: {' '.join(doc.split())}" if is_prose else ""


def _negative(rule: Rule, shape: Shape) -> str:
    fields = vars(rule)
    if rule.kind == "negative-xv":
        name, sign, kinds = "Negative XV", "X, V or total", ("xv",)
        bans = {"add up to": fields["totals"]}
    else:
        name, sign, kinds = "Negative Kropki", "dot", ("difference", "ratio")
        bans = {"differ by": fields["differences"], "have the ratio": fields["ratios"]}
    never = ", nor ".join(f"{verb} {_either(each)}" for verb, each in bans.items() if each)
    marked = {frozenset(other._cells()) for other in shape.rules if other.kind in kinds}
    exempt = fields["exempt"]
    if not never:
        return f"{name}: nothing is ruled out."
    if exempt is None or set(map(frozenset, exempt)) == marked:
        return f"{name}: cells that share a side with no {sign} on it never {never}."
    pairs = ", ".join(f"{one}–{other}" for one, other in exempt)
    return f"{name}: cells that share a side never {never}{f', except {pairs}' * bool(pairs)}."


def _either(numbers: Iterable[int]) -> str:
    return " or ".join(map(str, numbers))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def rule_line(rule: Rule) -> str:
    """A rule with all its fields, as "cage: r1c1 r1c2; total 3"."""

    def words(value: object) -> str:
        if not isinstance(value, list):
            return str(value)
        grouped = any(isinstance(each, list) or " " in str(each) for each in value)
        return (", " if grouped else " ").join(map(words, value))

    if isinstance(rule, UnknownRule):
        return f"{rule.name} (not known)"
    fields = [(key, words(value)) for key, value in rule.to_dict().items() if key != "rule"]
    parts = [text if key in ("cell", "cells") else f"{key} {text}" for key, text in fields]
    return f"{rule.kind}: {'; '.join(parts)}" if parts else rule.kind


def spelled_out(rule: Rule, tag: str) -> str:
    """A rule with its cells, under the name that the legend uses for it."""
    fields, cells = vars(rule), " ".join(map(str, rule._cells()))
    if isinstance(rule, UnknownRule):
        return f"A further rule, which is not known: {rule.name}."
    if is_built_in(rule):
        if rule.kind in ("difference", "ratio"):
            dot = "White" if rule.kind == "difference" else "Black"
            return f"{dot} dot: {cells}; {rule.kind} {fields['value']}."
        if rule.kind == "greater-than":
            return f"{' is greater than '.join(cells.split())}."
        if rule.kind == "clone":
            pairs = zip(fields["cells"], fields["copies"], strict=True)
            return f"Clone: {', '.join(f'{one} = {other}' for one, other in pairs)}."
        if rule.kind in _LETTERS:
            return f"{_capital(rule.kind)} ({tag}): {cells}."
    return f"{_capital(rule_line(rule))}."
