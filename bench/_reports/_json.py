"""The report for programs: one JSON object, with times in seconds."""

from __future__ import annotations

import json

from ...solvers import Judgement
from .._statistics import Summary
from . import _findings
from ._tables import BUILDERS

_FORMAT = 1


def render(summary: Summary, table: str | None) -> str:
    if table:
        return json.dumps(BUILDERS[table](summary).values, indent=2) + "\n"
    run = summary.run
    puzzles = {puzzle["id"]: puzzle for puzzle in run.puzzles}
    report = {
        "format": _FORMAT,
        "finding": _findings.headline(summary),
        "correctness": _findings.correctness(summary),
        "cautions": list(_findings.cautions(summary)),
        "ok": run.ok,
        "finished": len(run.records) == summary.planned,
        "puzzles": len(summary.times.puzzles),
        **{name: build(summary).values for name, build in BUILDERS.items()},
        "wrong": [
            {key: puzzles[record.puzzle][key] for key in ("source", "name")} | record.to_dict()
            for record in run.records
            if record.judgement is Judgement.WRONG or record.disputed
        ],
        "run": run.info,
    }
    return json.dumps(report, indent=2) + "\n"
