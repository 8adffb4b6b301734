"""The verdict, count, rating, diagnosis and repair of a puzzle, as JSON. Cells count from 0."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...solvers import Find, Stop
from ...solvers.backends.auto import FewPuzzles
from ...solvers.runner.limits import Limits
from ...workshop import Answer, Clue, count, rate, repair, why
from ...workshop.solving.answers import answer_each
from ..puzzles.findings import answer_json, count_json
from ..wording import for_the_page
from .texts import entry_in, puzzle_in, text_of


def verdict(text: str, seconds: float) -> dict[str, Any]:
    # Not `verify`, which would start a worker of its own for all but the plainest grids.
    answers: list[Answer] = []
    limits = Limits(time_limit=seconds)
    solvers = [FewPuzzles()]
    answer_each([entry_in(text)], solvers, Find(2), limits, answers.append, in_process=True)
    return answer_json(answers[0])


def solution_count(text: str, seconds: float) -> dict[str, Any]:
    [answer] = count(entry_in(text), time_limit=seconds)
    return count_json(answer, seconds)


def rating(text: str, seconds: float) -> dict[str, Any]:
    [rated] = rate(entry_in(text), time_limit=seconds)
    return {
        "level": rated.level,
        "rating": rated.rating,
        "hardest": rated.hardest,
        "message": for_the_page(rated.message),
    }


def diagnosis(text: str, seconds: float) -> dict[str, Any]:
    [found] = why(entry_in(text), time_limit=seconds)
    shape = puzzle_in(text).as_variant().shape
    return {
        "verdict": found.verdict.value,
        "complete": found.stop is Stop.COMPLETE,
        "conflict": _clues(text, found.conflict),
        "varying": [(shape.index(cell), digits) for cell, digits in found.cells.items()],
        "message": for_the_page(found.message),
    }


def repairs(text: str, seconds: float) -> dict[str, Any]:
    [found] = repair(entry_in(text), time_limit=seconds)
    shape, best = puzzle_in(text).as_variant().shape, found.correction
    return {
        "text": found.puzzle and text_of(found.puzzle),
        "minimum": found.minimum,
        "remove": _clues(text, found.remove),
        "add": _clues(text, found.add),
        "typos": [
            {"label": str(each), "cell": shape.index(each.clue.cells[0]), "meant": each.meant}
            for each in found.corrections
            if each.clue.kind == "given"
        ],
        "correction": best and {"label": str(best), "text": text_of(best.puzzle)},
        "message": for_the_page(found.message),
    }


def _clues(text: str, clues: Iterable[Clue]) -> list[dict[str, Any]]:
    index = puzzle_in(text).as_variant().shape.index
    return [
        {"label": c.label, "kind": c.kind, "cells": list(map(index, c.cells)), "digit": c.digit}
        for c in clues
    ]
