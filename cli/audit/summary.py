"""An audit in words, the same on the terminal and in its files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ...models.core.wording import plural
from ...solvers.backends.deduction.difficulty.rating import LEVELS
from ...workshop.auditing import Audit
from ..output import LACKS_DRAWINGS

_FAULTS = {
    "multiple": "with multiple solutions",
    "none": "with no solution",
    "drawings": LACKS_DRAWINGS,
    "unknown": "unknown",
    "invalid": "invalid",
    "wrong-key": "with a wrong answer key",
    "duplicate": "repeating an earlier one",
    "same-solution": "with the solution of an earlier one",
}


def facts(found: Audit) -> dict[str, str]:
    """What an audit adds to a verdict. Empty where it does not apply."""

    def shown(value: object, check: str = "") -> str:
        if value is None:
            return "unknown" if check in found.unsettled else ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:.1f}" if isinstance(value, float) else str(value)

    return {
        "faults": ", ".join(found.faults),
        "same_as": shown(found.same_as, "duplicates"),
        "same_solution_as": shown(found.same_solution_as),
        "clues": shown(found.clues),
        "symmetry": shown(found.symmetry),
        "minimal": shown(found.minimal, "minimal"),
        "rating": shown(found.rating, "rating"),
        "level": shown(found.level, "rating"),
        "hardest": shown(found.hardest),
        "effort": shown(found.effort),
        "notes": "; ".join(found.notes),
    }


def finding(found: Audit) -> str:
    """All a puzzle's faults, in one line."""
    verdict, message = found.verdict, found.answer.message
    leads = verdict in found.faults and not found.answer._lacks_drawings
    parts = [f"{verdict}: {message}" if leads else message]
    parts += [f"the same as {found.same_as}"] * (found.same_as is not None)
    parts += [f"the same solution as {found.same_solution_as}"] * ("same-solution" in found.faults)
    return "; ".join(filter(None, parts))


def headline(audits: Sequence[Audit]) -> str:
    faulty = sum(bool(each.faults) for each in audits)
    tally = f"{len(audits) - faulty} sound, {faulty} faulty" if faulty else "no faults"
    return f"{plural(len(audits), 'puzzle')}: {tally}"


def summary(audits: Sequence[Audit]) -> dict[str, str]:
    """The summary's lines by their labels, without the empty ones."""
    faults = Counter(
        "drawings" if fault == each.verdict and each.answer._lacks_drawings else fault
        for each in audits
        for fault in each.faults
    )
    levels = Counter(each.level for each in audits)
    keys = Counter(each.answer.answer_key or "absent" for each in audits if each.entry.puzzle)
    minimal = Counter(each.minimal for each in audits)
    symmetries = Counter(each.symmetry for each in audits if each.symmetry)
    unsettled = Counter(check for each in audits for check in each.unsettled)
    disguised = sum(each.isomorphic_solution_as is not None for each in audits)
    ratings = _span((each.rating for each in audits), ".1f")
    lines = {
        "Faults": _counts((words, faults[fault]) for fault, words in _FAULTS.items()),
        "Answer keys": _counts(
            (key.replace("fits", "right"), keys[key])
            for key in ("fits", "wrong", "unchecked", "absent")
        ),
        "Solutions": _counts([("isomorphic to an earlier one", disguised)]),
        "Clues": _span((each.clues for each in audits), "d"),
        "Symmetry": _counts(
            (n.replace("none", "with none"), c) for n, c in symmetries.most_common()
        ),
        "Minimal": _counts([("minimal", minimal[True]), ("with a clue to spare", minimal[False])]),
        "Levels": _counts((level, levels[level]) for level in LEVELS)
        + f"; rated {ratings}" * bool(ratings),
        "Unknown": ", ".join(f"{check} for {count}" for check, count in unsettled.items()),
        "Warnings": str(sum(bool(each.entry.warning) for each in audits) or ""),
    }
    return {label: text for label, text in lines.items() if text}


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count} {words}" for words, count in counts if count)


def _span(values: Iterable[float | None], form: str) -> str:
    known = [value for value in values if value is not None]
    ends = dict.fromkeys([min(known), max(known)] if known else [])
    return " to ".join(format(end, form) for end in ends)
